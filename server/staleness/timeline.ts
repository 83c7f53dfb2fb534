import type { Key } from "./keys.ts";
import type { KeptCheckpoint, Span } from "./report.ts";

/** A moment at which code began to run, or earlier values were brought back. */
export interface Mark {
  /** Unlike its number, this is never used again for another kernel. */
  readonly id: number;
  readonly kind: "cell" | "scratch" | "discarded" | "restore" | "rewind";
  readonly cellId?: string;
  /** How scratch code begins. */
  readonly code?: string;
  readonly time: number;
  /** The same for all the marks of one run. */
  readonly run: object;
  /** That of its report, once the kernel has told it. */
  number?: number;
}

const MAX_MARKS = 300;
let lastId = 0;

export function newMarkId(): number {
  return ++lastId;
}

/** What has run on one kernel, and which of those moments its checkpoints have. */
export class Timeline {
  marks: Mark[] = [];
  /** The run under way, and whether its code is to be discarded. Another program's code has none. */
  current?: { readonly run: object; readonly discards?: boolean };
  /** As the kernel last listed them. It is taken to have all later ones. */
  #kept: readonly KeptCheckpoint[] = [];

  get listedUntil(): number {
    return this.#kept.at(-1)?.last ?? -1;
  }

  add(kind: Mark["kind"], details: Pick<Mark, "cellId" | "code" | "number"> = {}): Mark {
    const { run = {}, discards } = this.current ?? {};
    const mark = { ...details, id: newMarkId(), kind: discards ? "discarded" : kind, time: Date.now(), run };
    if (this.marks.push(mark) > 2 * MAX_MARKS) {
      const newest = this.marks.length - MAX_MARKS;
      const listed = new Set(this.listed());
      this.marks = this.marks.filter((mark, at) => at >= newest || listed.has(mark));
    }
    return mark;
  }

  take(kept: readonly KeptCheckpoint[]): void {
    this.#kept = kept;
  }

  /** Whether a run in this span began with a checkpoint, and one that still has `key`. */
  has([first, last]: Span, key?: Key): boolean {
    return last > this.listedUntil ||
      this.#kept.some((one) => one.first <= last && first <= one.last && !(key && one.lacks.includes(key)));
  }

  /** Whether a listed mark has the values with which its run began. A run's earlier checkpoints may have been dropped. */
  beginsRun(mark: Mark): boolean {
    const first = this.marks.find(({ run }) => run === mark.run)!;
    return first === mark || this.#kept.some((one) => one.last === mark.number && one.first <= first.number!);
  }

  lacking({ number }: Mark): readonly Key[] {
    return this.#kept.find(({ last }) => last === number)?.lacks ?? [];
  }

  /** One for each checkpoint: the last moment before its values changed. */
  listed(): Mark[] {
    const ends = new Set(this.#kept.map(({ last }) => last));
    const isListed = ({ number, kind }: Mark): boolean =>
      number !== undefined && kind !== "discarded" && (ends.has(number) || number > this.listedUntil);
    return this.marks.filter(isListed);
  }

  /** The marks of each run that a rewind may take back, the latest run first. */
  runs(): Mark[][] {
    const counted = this.marks.filter(({ kind, number }) =>
      number !== undefined && kind !== "rewind" && kind !== "discarded"
    );
    return [...Map.groupBy(counted, ({ run }) => run).values()].reverse();
  }
}
