import { recall, remember } from "../../kit/storage.ts";
import type { Cell } from "./cell.ts";
import type { NotebookModel } from "./notebook_model.ts";

const ASKING_CALL = /\b(?:input|getpass)\s*\(/;

/** Which cells may ask for input. A library's prompt does not show in the source, so it is known from the last run. */
export class PromptingCells {
  readonly #model: NotebookModel;
  #running?: Cell;

  constructor(model: NotebookModel) {
    this.#model = model;
    model.listen(() => {
      const running = model.cells.find(({ state }) => state === "running");
      if (running !== this.#running) this.#note(running?.id, false);
      this.#running = running;
      this.#note(model.kernel.prompt?.cellId, true);
    });
  }

  among(cells: readonly Cell[]): Cell[] {
    const asked = this.#asked;
    return cells.filter(({ type, id, text }) => type === "code" && (asked.includes(id) || ASKING_CALL.test(text)));
  }

  #note(id: string | undefined, hasAsked: boolean): void {
    if (id === undefined || this.#asked.includes(id) === hasAsked) return;
    const ids = hasAsked ? [...this.#asked, id] : this.#asked.filter((other) => other !== id);
    remember(this.#key, ids.length > 0 ? ids : undefined);
  }

  get #key(): string {
    return `prompts:${this.#model.storageName}`;
  }

  get #asked(): unknown[] {
    const stored = recall(this.#key);
    return Array.isArray(stored) ? stored : [];
  }
}
