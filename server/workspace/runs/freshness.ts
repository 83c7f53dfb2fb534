import type { Cell } from "../../notebook/cell.ts";
import type { Commit, Document } from "../document.ts";
import type { OutputSaver } from "./output_saver.ts";

export type CellFreshness = "never run" | "not run on this kernel" | "edited since it ran" | "ran";

/** Knows which source, on which kernel, a cell's outputs came from. */
export class Freshness {
  /** `generation` is 0 for outputs that were in the file already. */
  readonly #origins = new Map<string, { rev: string; generation: number }>();

  readonly #saver: OutputSaver;

  constructor(document: Document, saver: OutputSaver) {
    this.#saver = saver;
    document.listen((commit) => this.#follow(commit));
  }

  ran(cell: Cell, generation: number): void {
    this.#origins.set(cell.id, { rev: cell.rev, generation });
  }

  /** `generation` is that of the kernel that runs now, if one does. */
  of(cell: Cell, generation: number | undefined): CellFreshness {
    const origin = this.#origins.get(cell.id);
    if (origin && origin.rev !== cell.rev) return "edited since it ran";
    if (origin && origin.generation === generation) return "ran";
    return hasResults(cell) ? "not run on this kernel" : "never run";
  }

  #follow({ action, deltas, persistence }: Commit): void {
    const bringsOwnOutputs = persistence === undefined || action.undoes !== undefined;
    for (const { id, before, after, fields } of deltas) {
      const hasOtherOutputs = bringsOwnOutputs && fields.includes("outputs") && !this.#saver.collectorFor(id);
      if (after?.type !== "code" || hasOtherOutputs) this.#origins.delete(id);
      else if (before && hasResults(before) && fields.includes("source") && !this.#origins.has(id)) {
        this.ran(before, 0);
      }
    }
  }
}

function hasResults(cell: Cell): boolean {
  return cell.executionCount !== null || cell.outputs.length > 0;
}
