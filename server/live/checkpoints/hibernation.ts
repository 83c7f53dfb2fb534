import { delay, within } from "../../common/delay.ts";
import { Failure } from "../../common/failure.ts";
import type { Cell } from "../../common/notebook/cell.ts";
import type { Checkpoint, Moment, Restoration, Rewound } from "../../common/rewound.ts";
import { secretsIn } from "../../common/secrets/mask.ts";
import { Turns } from "../../common/turns.ts";
import { attempt } from "../../files/lenient.ts";
import * as States from "../../history/saved_states.ts";
import { PipeKernel } from "../../kernels/pipe_kernel.ts";
import { INITIAL, type Key, kindOf } from "../../staleness/keys.ts";
import type { Restored } from "../../staleness/report.ts";
import { newMarkId } from "../../staleness/timeline.ts";
import type { Tracker } from "../../staleness/tracker.ts";
import { isRunning } from "../../system/processes.ts";
import type { Caller } from "../caller.ts";
import type { Freshness } from "../freshness.ts";
import type { NotebookSync } from "../notebook_sync.ts";
import type { CellRuns, SavedCell } from "../origins.ts";
import type { KernelSlot } from "../runs/kernel_slot.ts";
import { momentOf, outcomeOf } from "./outcome.ts";
import { decodeRecord, encodeRecord, STATE_FORMAT, type StateRecord } from "./state_record.ts";

/** An open notebook. */
interface Sleeper {
  readonly path: string;
  readonly sync: NotebookSync;
  readonly slot: KernelSlot;
  readonly queue: { readonly active: readonly unknown[]; readonly runningStep?: unknown };
  readonly freshness: Freshness;
  notify(): void;
}

interface Saved {
  readonly id: number;
  readonly time: Date;
  readonly isOffered: boolean;
  /** Or why it cannot be loaded, completing "The saved variables ...". */
  readonly record: StateRecord | string;
}

interface Resumed {
  readonly generation: number;
  readonly time: string;
  outcome?: Rewound | string;
}

/** How long a fork that has outlived its kernel may take to show itself. */
const RESCUER_PATIENCE_MS = 2_000;
const RESCUE_POLL_MS = 10;
/** Enough for the most that may be saved, on a slow disk. */
const SAVING_PATIENCE_MS = 600_000;

/** Saves a kernel's variables when it is put to sleep or crashes, and brings them back in the next one. */
export class Hibernation {
  /** Whether the kernel that has just died left its variables behind. */
  hasRescuer: Promise<boolean> = Promise.resolve(false);
  readonly #notebook: Sleeper;
  readonly #turns = new Turns();
  #saved?: Saved;
  #resumed?: Resumed;
  /** Counts the clean starts, each of which voids a saving that is under way. */
  #discards = 0;
  #refusedAt = -1;
  #isRescuing = false;

  constructor(notebook: Sleeper) {
    this.#notebook = notebook;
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
    return this.#turns.take(() => Promise.resolve());
  }

  /** Saved state that is loaded only on request. */
  offered(): Checkpoint | undefined {
    const saved = this.#look();
    if (!saved?.isOffered || typeof saved.record === "string") return undefined;
    return {
      id: saved.id,
      ...momentOf(saved.record.moment, this.#notebook.sync.known),
      time: saved.time.toISOString(),
    };
  }

  /** The record of the variables that the next run will have back. */
  get asleep(): StateRecord | undefined {
    const saved = this.#notebook.slot.isUnused ? this.#look() : undefined;
    return saved?.isOffered === false && typeof saved.record !== "string" ? saved.record : undefined;
  }

  /** Tells, as of this instant, whether a cell's outputs are from the kernel that is asleep. */
  sleepingCells(): (cell: Cell) => boolean {
    const outputs = new Map(this.asleep?.cells.map(({ cellId, outputs }) => [cellId, outputs]));
    return ({ id, rev, executionCount }) =>
      outputs.get(id)?.rev === rev && outputs.get(id)!.executionCount === executionCount;
  }

  /** Says whether anything was saved. */
  discard(): boolean {
    this.#discards++;
    return States.discardState(this.#notebook.path);
  }

  /**
   * Saves the variables of an idle kernel and ends it, and says whether it did. `reason` completes "The kernel ...".
   * Unless it `isForced`, a kernel stays that has anything which cannot be saved.
   */
  sleep(reason: string, { isForced }: { isForced: boolean }): Promise<boolean> {
    return this.#turns.take(async () => {
      const { slot, queue, freshness } = this.#notebook;
      const [{ kernel }, { tracker, executions }] = [slot, freshness];
      const isIdle = (): boolean => slot.kernel === kernel && queue.active.length === 0;
      if (!tracker?.canPrepare || !this.#isOwnKernel || slot.isUnused || !isIdle()) return false;
      if (!isForced && this.#refusedAt === executions) return false;
      const folder = States.newUnsealedFolder();
      try {
        const saving = tracker.log.call((observer, kernel) => observer.sleep(kernel, States.makeStateFolder(folder)));
        const { hasThreads } = await within(SAVING_PATIENCE_MS, saving) ?? {};
        await tracker.noteRestoration();
        const sealing = await this.#prepareSeal(
          folder,
          tracker,
          freshness.origins.allRuns(this.#notebook.sync.known),
          reason,
        );
        if (!isForced && (hasThreads || !sealing.isWhole)) this.#refusedAt = executions;
        else if (isIdle()) {
          sealing.seal({ kind: "sleep" });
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

  /** Hears that a kernel has died. Its newest fork saves what it had, once the folder is there. */
  rescue(tracker: Tracker, runs: CellRuns[]): void {
    const { log } = tracker;
    const running = log.timeline.marks.at(-1);
    const isAtWork = this.#notebook.queue.runningStep !== undefined;
    const mayHaveVariables = log.state.values.size > 0 || log.awaited.size > Number(isAtWork);
    this.hasRescuer = Promise.resolve(false);
    if (log.keeps !== "forks" || !mayHaveVariables || !attempt(() => States.makeStateFolder(log.rescueFolder))) return;
    const reason = this.#notebook.slot.lastExit ?? "died";
    const deadline = performance.now() + RESCUER_PATIENCE_MS;
    const writer = until(() => States.writerIn(log.rescueFolder) ?? (performance.now() > deadline ? 0 : undefined));
    const discards = this.#discards;
    this.hasRescuer = writer.then(Boolean);
    this.#isRescuing = true;
    this.#turns.take(async () => {
      try {
        const pid = await writer;
        await until(() =>
          !pid || !isRunning(pid) || States.isWritten(log.rescueFolder) || discards !== this.#discards || undefined
        );
        if (!States.isWritten(log.rescueFolder)) return;
        await log.absorbed();
        log.giveUp();
        const { seal } = await this.#prepareSeal(log.rescueFolder, tracker, runs, reason);
        const { cellId, code } = isAtWork ? running ?? {} : {} as Moment;
        if (discards === this.#discards) seal({ kind: "crash", cellId, code });
      } catch (error) {
        console.error("Failed to save a dead kernel's variables:", error);
      } finally {
        this.#isRescuing = false;
        States.removeFolder(log.rescueFolder);
        this.#notebook.notify();
      }
    });
  }

  /** Starts a kernel and gives it the variables, if some are asleep. */
  async wake(client: Caller, onProgress?: (message: string) => void): Promise<void> {
    const { slot, freshness } = this.#notebook;
    // A rescue may take a while, and concerns only a rewind.
    if (!this.#isRescuing) await this.settled();
    if (!slot.isUnused || client.grant.readOnly || this.#look()?.isOffered !== false || !freshness.isTracking) return;
    await slot.ensure(client, onProgress);
    await freshness.beforeRun();
    await this.#turns.take(async () => {
      if (!slot.isUnused || this.#look()?.isOffered !== false) return;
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

  get #isOwnKernel(): boolean {
    const { kernel } = this.#notebook.slot;
    return kernel instanceof PipeKernel;
  }

  async #load(): Promise<Rewound> {
    const { path, sync, slot, freshness } = this.#notebook;
    const [{ record, time }, { tracker }] = [this.#look()!, freshness];
    // Whatever goes wrong from here on, a crash included, is not tried again unasked.
    States.onlyOfferState(path);
    if (typeof record === "string") {
      throw new Failure("not_found", `The saved variables ${record}, and were not loaded.`);
    }
    if (!tracker?.canPrepare || !this.#isOwnKernel) {
      throw new Failure(
        "kernel_unavailable",
        "The saved variables were not loaded, since this kernel is of another kind.",
      );
    }
    const wasUnused = slot.isUnused;
    slot.isUnused = false;
    tracker.kernel.takeSaved(record.values);
    const count = Math.max(0, ...sync.known?.cells.map(({ executionCount }) => executionCount ?? 0) ?? []);
    const loaded = await tracker.log.call((observer, kernel) =>
      observer.wake(kernel, States.stateFolderFor(path), count)
    );
    const isLoaded = new Set([...loaded.restored, ...Object.keys(loaded.lost)]);
    const unread = record.saved.filter((key) => !isLoaded.has(key)).map((key) => [key, "its saved copy is damaged"]);
    const refused: Restored["lost"] = { ...Object.fromEntries(unread), ...loaded.lost };
    const undo = wasUnused ? undefined : tracker.log.timeline.add("rewind", { number: loaded.number }).id;
    freshness.origins.adopt(record.cells, sync.known);
    await tracker.noteRestoration();
    const lost = Object.entries({ ...refused, ...record.lost }).filter(([key]) => matters(key, record));
    // Another kernel may have the packages or the memory that this one lacks.
    if (!Object.keys(loaded.lost).some((key) => kindOf(key) === "variable" && !(key in record.lost))) {
      States.discardState(path);
    }
    const writerOf = (key: Key): string | undefined => record.values.get(key)?.by?.cellId;
    return {
      to: momentOf(record.moment, sync.known),
      saved: { time: time.toISOString(), reason: record.reason },
      ...outcomeOf({ ...loaded, lost: Object.fromEntries(lost) }, tracker, sync.known, writerOf),
      undo,
    };
  }

  async #prepareSeal(
    folder: string,
    tracker: Tracker,
    runs: readonly CellRuns[],
    reason: string,
  ): Promise<{ isWhole: boolean; seal(moment: Moment): void }> {
    const { number, parcels, lost } = await States.omitSecrets(folder);
    const values = tracker.kernel.values.allBefore(number);
    const cells: SavedCell[] = [];
    for (const { cellId, latest, traced, outputs } of runs) {
      const { source, trace, outcome } = latest.trace ? latest : traced ?? latest;
      if (!trace || (await secretsIn(source)).length > 0) continue;
      cells.push({ cellId, source, trace, hasFailed: outcome === "failed", outputs: latest.trace && outputs });
    }
    const secrets = Object.keys(lost).filter((key) => lost[key] === States.SECRET_REASON);
    const hidden = new Set(secrets.flatMap((key) => [values.get(key)?.version, values.get(key)?.digest]));
    const saved = parcels.flatMap(({ names }) => names).filter((key) => !(key in lost));
    const record = { format: STATE_FORMAT, reason, saved, lost, values, cells };
    return {
      isWhole: !Object.keys(lost).some((key) => kindOf(key) !== "setting" && matters(key, record)),
      seal: (moment) => {
        if (saved.length + Object.keys(lost).length === 0) return;
        const text = encodeRecord({ ...record, moment }, new Set([...hidden].filter(Boolean) as string[]));
        States.seal(folder, this.#notebook.path, text, moment.kind === "crash");
        States.sweepStates();
      },
    };
  }

  #look(): Saved | undefined {
    const { path, sync } = this.#notebook;
    const state = States.savedStateOf(path);
    if (!state || !sync.known) return this.#saved = undefined;
    const { time, isOffered } = state;
    const known = this.#saved?.time.getTime() === time.getTime() ? this.#saved : undefined;
    const record = known?.record ?? attempt(() => {
      const text = state.readRecord();
      const { format } = JSON.parse(text);
      return format === STATE_FORMAT
        ? decodeRecord(text, sync.known!.cells)
        : `are in format ${format}, which this version of notebench does not read`;
    }) ?? "are damaged";
    return this.#saved = { id: known?.id ?? newMarkId(), time, isOffered, record };
  }
}

/** A module that is as it was imported has lost nothing. */
function matters(key: Key, { values }: Pick<StateRecord, "values">): boolean {
  return kindOf(key) !== "module" || (values.get(key)?.version ?? INITIAL) !== INITIAL;
}

async function until<Found>(look: () => Found | undefined): Promise<Found> {
  for (;; await delay(RESCUE_POLL_MS)) {
    const found = look();
    if (found !== undefined) return found;
  }
}
