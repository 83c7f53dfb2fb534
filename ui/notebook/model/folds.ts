import { isRecord } from "../../../server/common/is_record.ts";
import { recall, remember } from "../../kit/storage.ts";
import type { Cell } from "./cell.ts";
import type { NotebookModel } from "./notebook_model.ts";

export type Part = "source" | "outputs";

/** Which parts of cells are collapsed. The file gives the start; the person's choices stay in the browser. */
export class Folds {
  readonly #model: NotebookModel;
  #choices?: Record<string, unknown>;

  constructor(model: NotebookModel) {
    this.#model = model;
  }

  has(cell: Cell, part: Part): boolean {
    const choice = this.#load()[`${part} ${cell.id}`];
    if (typeof choice === "boolean") return choice;
    const { jupyter, collapsed } = cell.metadata;
    return (isRecord(jupyter) && jupyter[`${part}_hidden`] === true) || (part === "outputs" && collapsed === true);
  }

  set(cells: readonly Cell[], part: Part, isFolded: boolean): void {
    const changing = cells.filter((cell) => cell.id !== undefined && this.has(cell, part) !== isFolded);
    if (changing.length === 0) return;
    for (const { id } of changing) this.#load()[`${part} ${id}`] = isFolded;
    remember(this.#key, this.#choices);
    this.#model.notify();
  }

  get #key(): string {
    return `folds:${this.#model.storageName}`;
  }

  #load(): Record<string, unknown> {
    if (this.#choices) return this.#choices;
    const stored = recall(this.#key);
    return this.#choices = isRecord(stored) ? stored : {};
  }
}
