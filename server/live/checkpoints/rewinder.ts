import { within } from "../../common/delay.ts";
import { Failure } from "../../common/failure.ts";
import type { Checkpoint, Rewound } from "../../common/rewound.ts";
import type { Action } from "../../history/record.ts";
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

  constructor(sync: NotebookSync, freshness: Freshness, hibernation: Hibernation) {
    this.#sync = sync;
    this.#freshness = freshness;
    this.#hibernation = hibernation;
  }

  /** The latest first. A reader is not shown what scratch code was run. */
  async list({ grant: { readOnly } }: Caller): Promise<Checkpoint[]> {
    const log = this.#freshness.tracker?.log;
    if (log && log.keeps !== "nothing") {
      await within(LISTING_PATIENCE_MS, log.ask({ lists: true }).then(() => log.absorbed()));
    }
    const marks = log && log.keeps !== "nothing" ? log.timeline.listed().reverse() : [];
    const first = new Map(marks.map((mark) => [mark.run, mark]));
    const live = marks.map((mark): Checkpoint => {
      const lacks = log!.timeline.lacking(mark).map(this.#freshness.tracker!.label);
      return {
        id: mark.id,
        ...momentOf(mark, this.#sync.known),
        time: new Date(mark.time).toISOString(),
        entry: first.get(mark.run) === mark ? this.#sync.history.entryOf(mark.run as Action) : undefined,
        lacks: lacks.length > 0 ? lacks : undefined,
      };
    });
    const offered = this.#hibernation.offered();
    return (offered ? [...live, offered] : live).map((one) => readOnly ? { ...one, code: undefined } : one);
  }

  async rewind(target: RewindTarget): Promise<Rewound> {
    const { before, checkpoint } = target;
    const tracker = this.#freshness.tracker;
    await tracker?.log.absorbed();
    const mark = tracker?.canPrepare && tracker.log.keeps !== "nothing" ? await this.#find(target, tracker) : undefined;
    const offered = mark ? undefined : await this.#hibernation.settled().then(() => this.#hibernation.offered());
    const isMeant = checkpoint === undefined
      ? [undefined, offered?.cellId].includes(before)
      : checkpoint === offered?.id;
    if (offered && isMeant) return await this.#hibernation.load();
    this.#requireCheckpoints();
    if (!mark) throw noCheckpoint(target);
    const rewound = await this.#goTo(mark, { isFinal: false });
    if (rewound) return rewound;
    throw new Failure("not_found", `That checkpoint has been dropped to make room. Nothing was changed. ${SEE_LIST}`);
  }

  /** For code that is to leave no trace. The function that it gives puts the variables back. */
  async protect(code: string): Promise<() => Promise<Rewound | undefined>> {
    const tracker = this.#requireCheckpoints();
    const { number, exposed } = await tracker.log.call((observer, kernel) => observer.protect(kernel));
    const { reads, isOpaque } = tracker.scanOf(code);
    const reached = new Set(reads);
    for (const name of reached) for (const used of tracker.kernel.values.get(name)?.uses ?? []) reached.add(used);
    const atRisk = exposed.filter((name) => isOpaque || reached.has(name) || tracker.scanOf(code).binds.has(name));
    const putBack = (): Promise<Rewound | undefined> => this.#goTo({ kind: "discarded", number }, { isFinal: true });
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

  #requireCheckpoints(): Tracker {
    const { tracker } = this.#freshness;
    if (tracker?.canPrepare && tracker.log.keeps !== "nothing") return tracker;
    const cause = tracker?.canPrepare
      ? "NOTEBENCH_CHECKPOINTS is 0"
      : "it is not an IPython kernel that can be watched";
    throw new Failure(
      "kernel_unavailable",
      `This kernel has no checkpoints, since ${cause}. Nothing was done. Run the cells that make the variables.`,
      { forPerson: { en: "This kernel has no checkpoints.", zh: "此内核没有检查点。" } },
    );
  }

  async #find({ before, checkpoint }: RewindTarget, { log }: Tracker): Promise<Mark | undefined> {
    if (before !== undefined) return this.#freshness.origins.runsOf(before)?.latest.mark;
    if (checkpoint !== undefined) return log.timeline.marks.find(({ id }) => id === checkpoint);
    const runs = log.timeline.runs();
    const spans = runs.map((marks) => [marks[0].number!, marks.at(-1)!.number!] as const);
    const number = await log.call((observer, kernel) => observer.latestChange(kernel, spans));
    return runs.find(([first]) => first.number === number)?.[0];
  }

  async #goTo(
    mark: Pick<Mark, "kind" | "number" | "cellId" | "code">,
    { isFinal }: { isFinal: boolean },
  ): Promise<Rewound | undefined> {
    const [tracker, { number }] = [this.#freshness.tracker, mark];
    if (!tracker || number === undefined) return undefined;
    const { log } = tracker;
    const restored = await log.call((observer, kernel) => observer.rewind(kernel, number, isFinal));
    if (!restored) return undefined;
    const undo = isFinal ? undefined : log.timeline.add("rewind", { number: restored.number }).id;
    await tracker.noteRestoration();
    const writerOf = (key: string): string | undefined => tracker.kernel.values.before(number, key)?.by?.cellId;
    return { to: momentOf(mark, this.#sync.known), ...outcomeOf(restored, tracker, this.#sync.known, writerOf), undo };
  }
}

export function noCheckpoint({ before, checkpoint }: RewindTarget): Failure {
  const cause = before !== undefined
    ? `Cell id=${before} has not run on this kernel`
    : checkpoint === undefined
    ? "No run has changed a variable on this kernel"
    : `There is no checkpoint ${checkpoint}`;
  return new Failure("not_found", `${cause}, so there is nothing to rewind to. ${SEE_LIST}`, {
    forPerson: { en: "There is no checkpoint to go back to.", zh: "没有可回退的检查点。" },
  });
}
