import { within } from "../../common/delay.ts";
import { Failure } from "../../common/failure.ts";
import type { Checkpoint, CheckpointLimit, Moment, Restoration, Rewound, WayBack } from "../../common/rewound.ts";
import type { Action } from "../../history/record.ts";
import type { Restored } from "../../staleness/report.ts";
import type { Mark } from "../../staleness/timeline.ts";
import type { Tracker } from "../../staleness/tracker.ts";
import type { Caller } from "../caller.ts";
import type { Freshness } from "../freshness.ts";
import type { NotebookSync } from "../notebook_sync.ts";
import type { Hibernation } from "./hibernation.ts";
import { momentOf, outcomeOf } from "./outcome.ts";

/** With neither, the last run that changed anything. */
export interface RewindTarget {
  readonly before?: string;
  readonly checkpoint?: number;
}

const LISTING_PATIENCE_MS = 1_000;
const SEE_LIST = "kernel_status lists the checkpoints.";

/** Takes a kernel's variables back to a checkpoint. All but `list` is for use in a run's turn. */
export class Rewinder {
  readonly #sync: NotebookSync;
  readonly #freshness: Freshness;
  readonly #hibernation: Hibernation;
  #latest?: { readonly told: Restoration; readonly tracker?: Tracker; readonly lastCellRun?: Mark };

  constructor(sync: NotebookSync, freshness: Freshness, hibernation: Hibernation) {
    this.#sync = sync;
    this.#freshness = freshness;
    this.#hibernation = hibernation;
  }

  /** Undefined too while that is not known yet. */
  get limit(): CheckpointLimit | undefined {
    const { tracker } = this.#freshness;
    if (!tracker?.canPrepare) return undefined;
    return ({ forks: undefined, pickles: "no forks", nothing: "none kept" } as const)[tracker.log.keeps];
  }

  /** The last rewind, until a cell runs. Where there has been none, the resume with which the kernel began. */
  restoration(client: Caller): Restoration | undefined {
    if (this.latest && this.#latest!.lastCellRun !== this.#lastCellRun) return undefined;
    const told = this.latest ?? this.#hibernation.resumption;
    if (!told || typeof told.outcome === "string") return told;
    return { ...told, outcome: { ...told.outcome, to: shownTo(client, told.outcome.to) } };
  }

  /** The last one on the present kernel. */
  get latest(): Restoration | undefined {
    return this.#latest?.tracker === this.#freshness.tracker ? this.#latest?.told : undefined;
  }

  /** The saved state that is loaded only on request. */
  rescued(client: Caller): Checkpoint | undefined {
    const offered = this.#hibernation.offered();
    return offered && shownTo(client, offered);
  }

  /** To before the first of the cells' runs that `isUndone` holds for, if they changed anything and that is kept. */
  async wayBack(isUndone: (entry: number | undefined, cellId: string) => boolean): Promise<WayBack | undefined> {
    const timeline = this.#freshness.tracker?.log.timeline;
    const undone = new Set(timeline?.marks.filter((mark) => mark.cellId && isUndone(this.#entryOf(mark), mark.cellId)));
    if (undone.size === 0) return undefined;
    const listed = await this.#listed();
    const [{ id, number }] = undone;
    if (number === undefined || !timeline!.has([number, number]) || !listed.some((mark) => undone.has(mark))) return;
    const later = timeline!.marks.filter((mark) => mark.id > id && !undone.has(mark) && mark.kind !== "restore");
    return { checkpoint: id, laterRuns: later.filter((mark) => mark.cellId || listed.includes(mark)).length };
  }

  /** The latest first. */
  async list(client: Caller): Promise<Checkpoint[]> {
    // After a crash, the variables take a moment to be saved.
    await within(LISTING_PATIENCE_MS, this.#hibernation.settled());
    // The kernel may end while its checkpoints are listed.
    const { tracker } = this.#freshness;
    const log = tracker?.log;
    const live = (await this.#listed()).reverse().map((mark): Checkpoint => {
      const lacks = log!.timeline.lacking(mark).map(tracker!.label);
      return {
        id: mark.id,
        ...momentOf(mark, this.#sync.known),
        time: new Date(mark.time).toISOString(),
        entry: log!.timeline.beginsRun(mark) ? this.#entryOf(mark) : undefined,
        lacks: lacks.length > 0 ? lacks : undefined,
      };
    });
    const offered = this.#hibernation.offered();
    return (offered ? [...live, offered] : live).map((one) => shownTo(client, one));
  }

  async rewind(target: RewindTarget, { name }: Caller): Promise<Rewound> {
    const outcome = await this.#rewind(target);
    const told = { time: new Date().toISOString(), by: name, outcome };
    this.#latest = { told, tracker: this.#freshness.tracker, lastCellRun: this.#lastCellRun };
    return outcome;
  }

  async #rewind(target: RewindTarget): Promise<Rewound> {
    const { before, checkpoint } = target;
    await this.#freshness.tracker?.log.absorbed();
    const mark = this.#keeper && await this.#find(target, this.#keeper);
    if (mark && before === undefined && checkpoint === undefined && await this.#followsCrash(mark)) {
      return await this.#hibernation.load();
    }
    const offered = mark ? undefined : await this.#offered();
    const isMeant = checkpoint === undefined
      ? [undefined, offered?.cellId].includes(before)
      : checkpoint === offered?.id;
    if (offered && isMeant) return await this.#hibernation.load();
    const observed = this.#requireCheckpoints();
    if (!mark && before !== undefined) this.#sync.known?.require(before);
    if (!mark) throw noCheckpoint(target);
    const rewound = await this.#goTo(mark, observed);
    if (rewound) return rewound;
    throw new Failure("not_found", `That checkpoint has been dropped to make room. Nothing was changed. ${SEE_LIST}`, {
      forPerson: { en: "That checkpoint has been dropped to make room.", zh: "该检查点已因空间不足被丢弃。" },
    });
  }

  #offered(): Promise<Checkpoint | undefined> {
    return this.#hibernation.settled().then(() => this.#hibernation.offered());
  }

  /** Before a kernel's first change it had nothing, and the variables were those that a crash has left. */
  async #followsCrash({ number }: Mark): Promise<boolean> {
    const earlier = await this.#keeper?.log.call((observer, kernel) =>
      observer.latestChange(kernel, [[0, number! - 1]])
    );
    return earlier === null && (await this.#offered())?.kind === "crash";
  }

  /** For code that is to leave no trace. The function that it gives puts the variables back. */
  async protect(code: string): Promise<() => Promise<Rewound | undefined>> {
    const tracker = this.#requireCheckpoints();
    const { exposed } = await tracker.log.call((observer, kernel) => observer.protect(kernel, code));
    const { reads, isOpaque } = tracker.scanOf(code);
    const reached = new Set(reads);
    for (const name of reached) for (const used of tracker.kernel.values.get(name)?.uses ?? []) reached.add(used);
    const atRisk = exposed.filter((name) => isOpaque || reached.has(name) || tracker.scanOf(code).binds.has(name));
    const putBack = async (): Promise<Rewound | undefined> => {
      const restored = await tracker.log.call((observer, kernel) => observer.putBack(kernel));
      if (restored) return await this.#describe({ kind: "discarded" }, restored.since, restored, tracker);
      throw new Failure(
        "not_found",
        "The code was not discarded: its checkpoint was dropped to make room. Its changes stand.",
      );
    };
    if (atRisk.length === 0) return putBack;
    await putBack();
    throw new Failure(
      "kernel_unavailable",
      `There is not enough free memory to keep a copy of ${atRisk.slice(0, 10).join(", ")}, so nothing was run. ` +
        "Try the code on a small sample, without discard.",
    );
  }

  /** Drops every checkpoint, and any saved state. A kernel that is busy does so once it is free. */
  async forget(): Promise<void> {
    this.#hibernation.discard();
    const { tracker } = this.#freshness;
    if (!tracker?.canPrepare) return;
    tracker.log.timeline.marks = [];
    await within(
      LISTING_PATIENCE_MS,
      tracker.log.call((observer, kernel) => observer.forgetCheckpoints(kernel)).catch(() => {}),
    );
  }

  /** The tracker of the present kernel, if that has checkpoints. */
  get #keeper(): Tracker | undefined {
    const { tracker } = this.#freshness;
    return tracker?.canPrepare && tracker.log.keeps !== "nothing" ? tracker : undefined;
  }

  get #lastCellRun(): Mark | undefined {
    return this.#freshness.tracker?.log.timeline.marks.findLast(({ cellId }) => cellId);
  }

  #entryOf({ run }: Mark): number | undefined {
    return this.#sync.history.entryOf(run as Action);
  }

  async #listed(): Promise<Mark[]> {
    const log = this.#keeper?.log;
    if (!log) return [];
    await within(LISTING_PATIENCE_MS, log.ask({ lists: true }).then(() => log.absorbed()));
    return log.timeline.listed();
  }

  #requireCheckpoints(): Tracker {
    if (this.#keeper) return this.#keeper;
    const cause = this.#freshness.tracker?.canPrepare
      ? "NOTEBENCH_CHECKPOINTS is 0"
      : "it is not an IPython kernel that can be watched";
    throw new Failure(
      "kernel_unavailable",
      `This kernel has no checkpoints, since ${cause}. Nothing was done. Run the cells that make the variables.`,
      { forPerson: { en: "This kernel has no checkpoints.", zh: "此内核没有检查点。" } },
    );
  }

  async #find({ before, checkpoint }: RewindTarget, { log }: Tracker): Promise<Mark | undefined> {
    if (before !== undefined) {
      // Only the timeline still knows a cell that has been deleted.
      return this.#freshness.origins.runsOf(before)?.latest.mark ??
        log.timeline.marks.findLast(({ cellId }) => cellId === before);
    }
    if (checkpoint !== undefined) return log.timeline.marks.find(({ id }) => id === checkpoint);
    const runs = log.timeline.runs();
    const spans = runs.map((marks) => [marks[0].number!, marks.at(-1)!.number!] as const);
    const number = await log.call((observer, kernel) => observer.latestChange(kernel, spans));
    return runs.find(([first]) => first.number === number)?.[0];
  }

  async #goTo(mark: Mark, tracker: Tracker): Promise<Rewound | undefined> {
    const [{ log }, { number }] = [tracker, mark];
    if (number === undefined) return undefined;
    const restored = await log.call((observer, kernel) => observer.rewind(kernel, number));
    if (!restored) return undefined;
    const undo = log.timeline.add("rewind", { number: restored.number }).id;
    return { ...await this.#describe(mark, number, restored, tracker), undo };
  }

  async #describe(to: Moment, number: number, restored: Restored, tracker: Tracker): Promise<Rewound> {
    tracker.log.lastRestoration = restored.number;
    await tracker.noteRestoration();
    const writerOf = (key: string): string | undefined => tracker.kernel.values.before(number, key)?.by?.cellId;
    return { to: momentOf(to, this.#sync.known), ...outcomeOf(restored, tracker, this.#sync.known, writerOf) };
  }
}

/** A reader is not shown what scratch code was run. */
function shownTo<Shown extends Moment>({ grant }: Caller, moment: Shown): Shown {
  return grant.readOnly ? { ...moment, code: undefined } : moment;
}

export function noCheckpoint({ before, checkpoint }: RewindTarget): Failure {
  const cause = before !== undefined
    ? `Cell id=${before} has not run on this kernel (checkpoints end with their kernel, even one that is resumed)`
    : checkpoint === undefined
    ? "No run has changed a variable on this kernel, and nothing is saved of an earlier one"
    : `There is no checkpoint ${checkpoint}`;
  return new Failure("not_found", `${cause}, so there is nothing to rewind to. ${SEE_LIST}`, {
    forPerson: { en: "There is no checkpoint to go back to.", zh: "没有可回退的检查点。" },
  });
}
