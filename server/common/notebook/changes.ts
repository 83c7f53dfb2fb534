import type { Cell } from "./cell.ts";
import type { Metadata } from "./format.ts";

/** What a store is asked to do. Each change sees the cells as the one before it left them; `after: null` is the top. */
export type CellChange =
  | { readonly kind: "insert"; readonly cell: Cell; readonly after: string | null }
  | { readonly kind: "move"; readonly id: string; readonly after: string | null }
  /** `isRunOutput` marks new outputs from a kernel, which an editor takes in another way than an edit. */
  | { readonly kind: "replace"; readonly cell: Cell; readonly isRunOutput?: true }
  | { readonly kind: "remove"; readonly id: string }
  /** Sets members of the notebook's own metadata. History does not hold it. */
  | { readonly kind: "metadata"; readonly values: Metadata };

/** A working copy of a notebook's cells that notes the changes made to it. */
export class WorkingCopy {
  readonly cells: Cell[];
  readonly changes: CellChange[] = [];

  constructor(cells: readonly Cell[]) {
    this.cells = [...cells];
  }

  indexOf(id: string): number {
    return this.cells.findIndex((cell) => cell.id === id);
  }

  apply(change: CellChange): void {
    const { cells } = this;
    const place = (cell: Cell, after: string | null): void => {
      cells.splice(after === null ? 0 : this.#existing(after) + 1, 0, cell);
    };
    switch (change.kind) {
      case "insert":
        place(change.cell, change.after);
        break;
      case "move":
        place(cells.splice(this.#existing(change.id), 1)[0], change.after);
        break;
      case "replace":
        cells[this.#existing(change.cell.id)] = change.cell;
        break;
      case "remove":
        cells.splice(this.#existing(change.id), 1);
    }
    this.changes.push(change);
  }

  #existing(id: string): number {
    const index = this.indexOf(id);
    if (index < 0) throw new Error(`Cannot apply a change to cell "${id}": it is not in the notebook`);
    return index;
  }
}
