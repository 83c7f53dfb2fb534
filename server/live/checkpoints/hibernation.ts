import { within } from "../../common/delay.ts";
import { Failure } from "../../common/failure.ts";
import type { Cell } from "../../common/notebook/cell.ts";
import type { Checkpoint, Restoration, Rewound } from "../../common/rewound.ts";
import { Turns } from "../../common/turns.ts";
import * as States from "../../history/saved_states.ts";
import type { Tracker } from "../../staleness/tracker.ts";
import type { Caller } from "../caller.ts";
import type { CellRuns } from "../origins.ts";
import { loadSaved } from "./loading.ts";
import { beginRescue } from "./rescue.ts";
import { SavedVariables } from "./saved_variables.ts";
import { prepareSeal } from "./sealing.ts";
import { savableKernel, type Sleeper } from "./sleeper.ts";
import type { StateRecord } from "./state_record.ts";

interface Resumed {
  readonly generation: number;
  readonly time: string;
  outcome?: Rewound | string;
}

/** Enough for the most that may be saved, on a slow disk. */
const SAVING_PATIENCE_MS = 600_000;

/** Decides when a kernel's variables are saved and loaded, and has these take turns. */
export class Hibernation {
  /** Whether the kernel that has just died left its variables behind. */
  hasRescuer: Promise<boolean> = Promise.resolve(false);
  readonly #notebook: Sleeper;
  readonly #turns = new Turns();
  readonly #saved: SavedVariables;
  #resumed?: Resumed;
  #refusedAt = -1;
  #isRescuing = false;

  constructor(notebook: Sleeper) {
    this.#notebook = notebook;
    this.#saved = new SavedVariables(notebook);
  }

  /** What came back on the present kernel without being asked for, or why nothing did. */
  get resumed(): Rewound | string | undefined {
    return this.#resumed?.generation === this.#notebook.slot.generation ? this.#resumed.outcome : undefined;
  }

  get resumption(): Restoration | undefined {
    const outcome = this.resumed;
    return outcome ? { time: this.#resumed!.time, outcome } : undefined;
  }

  /** Whether variables are still to come back on the present kernel. */
  get isWaking(): boolean {
    const isLoading = this.#resumed?.generation === this.#notebook.slot.generation && !this.#resumed.outcome;
    return isLoading || (this.#notebook.queue.active.length > 0 && this.asleep !== undefined);
  }

  /** Resolves when nothing is being saved or loaded. */
  settled(): Promise<void> {
    return this.#turns.settled();
  }

  offered(): Checkpoint | undefined {
    return this.#saved.offered();
  }

  get asleep(): StateRecord | undefined {
    return this.#saved.asleep;
  }

  sleepingCells(): (cell: Cell) => boolean {
    return this.#saved.sleepingCells();
  }

  savedCells(): (cell: Cell) => boolean {
    return this.#saved.savedCells();
  }

  discard(): boolean {
    return this.#saved.discard();
  }

  /**
   * Saves the variables of an idle kernel and ends it, and says whether it did. `reason` completes "The kernel ...".
   * Unless it `isForced`, a kernel stays that has anything which cannot be saved.
   */
  sleep(reason: string, { isForced }: { isForced: boolean }): Promise<boolean> {
    return this.#turns.take(async () => {
      const { path, sync, slot, queue, freshness } = this.#notebook;
      const [{ kernel }, { executions }, tracker] = [slot, freshness, savableKernel(this.#notebook)];
      const isIdle = (): boolean => slot.kernel === kernel && queue.active.length === 0;
      if (!tracker || slot.isUnused || !isIdle()) return false;
      if (!isForced && this.#refusedAt === executions) return false;
      const [folder, isVoid] = [States.newUnsealedFolder(), this.#saved.watchForDiscard()];
      try {
        const saving = tracker.log.call((observer, kernel) => observer.sleep(kernel, States.makeStateFolder(folder)));
        const { hasThreads } = await within(SAVING_PATIENCE_MS, saving) ?? {};
        await tracker.noteRestoration();
        const sealing = await prepareSeal(folder, tracker, freshness.origins.allRuns(sync.known), reason);
        if (!isForced && (hasThreads || !sealing.isWhole)) this.#refusedAt = executions;
        else if (isIdle() && !isVoid()) {
          sealing.seal(path, { kind: "sleep" });
          await slot.stop(reason);
          return true;
        }
      } catch {
        // A full disk, most likely. The kernel is no worse off than before.
        this.#refusedAt = executions;
      } finally {
        States.removeFolder(folder);
      }
      return false;
    });
  }

  /** Hears that a kernel has died. */
  rescue(tracker: Tracker, runs: CellRuns[]): void {
    const [rescue, isVoid] = [beginRescue(this.#notebook, tracker, runs), this.#saved.watchForDiscard()];
    this.hasRescuer = rescue?.hasRescuer ?? Promise.resolve(false);
    if (!rescue) return;
    this.#isRescuing = true;
    this.#turns.take(async () => {
      await rescue.finish(isVoid);
      this.#isRescuing = false;
      this.#notebook.notify();
    });
  }

  /** Starts a kernel and gives it the variables, if some are asleep. */
  async wake(client: Caller, onProgress?: (message: string) => void): Promise<void> {
    const { slot, freshness } = this.#notebook;
    const isDue = (): boolean => slot.isUnused && this.#saved.look()?.isOffered === false;
    // A rescue may take a while, and concerns only a rewind.
    if (!this.#isRescuing) await this.settled();
    if (!isDue() || client.grant.readOnly || !freshness.isTracking) return;
    await slot.ensure(client, onProgress);
    await freshness.beforeRun();
    await this.#turns.take(async () => {
      if (!isDue()) return;
      onProgress?.("Loading the saved variables");
      const resumed: Resumed = this.#resumed = { generation: slot.generation, time: new Date().toISOString() };
      resumed.outcome = await this.#load().catch((error) =>
        error instanceof Failure ? error.message : `The saved variables are damaged, and were not loaded. ${error}`
      );
      this.#notebook.notify();
    });
  }

  load(): Promise<Rewound> {
    return this.#turns.take(() => this.#load());
  }

  async #load(): Promise<Rewound> {
    const saved = this.#saved.look();
    if (!saved) throw new Failure("not_found", "The saved variables have been removed, and were not loaded.");
    return await loadSaved(this.#notebook, saved);
  }
}
