import { Failure } from "../common/failure.ts";
import type { Cell } from "../common/notebook/cell.ts";
import type { CellDelta } from "../common/notebook/delta.ts";
import type { EditGuard } from "../common/notebook/edit.ts";
import type { SeenOutputs } from "../common/outputs/likeness.ts";
import type { Restoration } from "../common/rewound.ts";
import type { Action } from "../history/record.ts";
import type { Run, RunCursor } from "../live/runs/run.ts";

const CONFLICT_TEXT_LIMIT = 12_000;

/** What one client knows of one notebook. */
export class View {
  /** Which of the notebook's kernels it was last told about; 0 for none. */
  kernelGeneration = 0;
  /** How that kernel was described to it. */
  kernelName?: string;
  /** The last rewind that it was told about. */
  rewind?: Restoration;
  /** The runs it is following, and how much of each it has been shown. */
  readonly runs = new Map<Run, RunCursor>();
  readonly outputs: SeenOutputs = new Map();
  /** The burst of typing that its last save belonged to. */
  typing?: { readonly action: Action; readonly cellId: string; readonly since: number };
  readonly #revisions = new Map<string, string>();

  saw(cell: Cell): void {
    this.#revisions.set(cell.id, cell.rev);
  }

  /** Whether it saw another source of this cell than the present one. */
  isBehindOn(cell: Cell): boolean {
    return (this.#revisions.get(cell.id) ?? cell.rev) !== cell.rev;
  }

  /** Takes in a change of its own. It knows a result only if it knew what it changed, or named its revision. */
  made(deltas: readonly CellDelta[], named: ReadonlySet<string> = new Set()): void {
    for (const { id, before, after } of deltas) {
      if (after && (!before || named.has(id) || this.#revisions.get(id) === before.rev)) this.saw(after);
    }
  }

  /** Refuses an edit that would overwrite text this client has not seen. `shown` gets the cell that a refusal quotes. */
  guard(shown: (cell: Cell) => void): EditGuard {
    return ({ op, expectedRevision }, original, current) => {
      const seen = this.#revisions.get(original.id);
      let problem: string | undefined;
      if (expectedRevision !== undefined) {
        const matches = expectedRevision === original.rev || expectedRevision === current.rev;
        if (!matches) problem = `is not at revision ${expectedRevision}`;
      } else if (seen === undefined) {
        if (op === "update" || op === "delete") problem = "has not been read by you";
      } else if (seen !== original.rev) problem = "was changed by someone else since you read it";
      if (!problem) return;
      shown(original);
      const { id, rev, source } = original;
      const rest = source.length > CONFLICT_TEXT_LIMIT ? "\n[… read_notebook gives the rest]" : "";
      throw new Failure(
        "revision_conflict",
        `Cell ${id} ${problem}. Check its current text, below, and send the edit again. It is now rev=${rev}:\n` +
          source.slice(0, CONFLICT_TEXT_LIMIT).toWellFormed() + rest,
      );
    };
  }
}
