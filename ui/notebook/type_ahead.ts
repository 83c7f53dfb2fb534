/// <reference lib="dom" />
import type { Cell } from "./model/cell.ts";
import type { NotebookModel } from "./model/notebook_model.ts";

const MAY_ASK = /\b(?:input|getpass)\s*\(/;

const isBusy = ({ state }: Cell): boolean => state === "running" || state === "queued";

/** As a terminal does, keeps what is typed before a run asks for it. In command mode it would cut and rewrite cells. */
export class TypeAhead {
  /** Each Enter is a "\n". It may be a password, so it is neither shown nor stored. */
  text = "";
  readonly #model: NotebookModel;
  /** The cells that the person may be typing for. */
  #askers: readonly Cell[] = [];
  #hasBegun = false;
  #hasAnswered = false;

  constructor(model: NotebookModel) {
    this.#model = model;
    model.listen(() => {
      if (this.#askers.some(isBusy)) this.#hasBegun = true;
      else if (this.#hasBegun && !this.#isInMidWord) this.expect([]);
    });
  }

  /** It stays on past the end of the run in the middle of a word, since the rest of that is no command either. */
  get isOn(): boolean {
    // Until the first prompt, the person may be at other work while a long cell above runs.
    const next = this.#hasAnswered ? this.#askers.find(isBusy) : this.#model.cells.find(isBusy);
    return this.#isInMidWord || this.#askers.includes(next!);
  }

  get #isInMidWord(): boolean {
    return this.text !== "" && !this.text.endsWith("\n");
  }

  /** For a run of these cells, or an answer to a prompt of `asker`. Nothing that was typed for another run is kept. */
  expect(cells: readonly Cell[], asker?: Cell): void {
    this.#askers = cells.filter((cell) => cell === asker || (cell.type === "code" && MAY_ASK.test(cell.text)));
    this.#hasBegun = false;
    this.#hasAnswered = asker !== undefined;
    if (!asker) this.text = "";
  }

  end(): void {
    const wasShown = this.text !== "";
    this.expect([]);
    if (wasShown) this.#model.notify();
  }

  /** Says whether it has kept the key. One that is not text, such as Escape or an arrow, gives the commands back. */
  take({ key, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): boolean {
    if (!this.isOn || /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|Dead)$/.test(key)) return false;
    // AltGr comes as Ctrl with Alt.
    const isShortcut = metaKey || (ctrlKey && !altKey);
    if (key === "Backspace") this.text = this.text.replace(/[^\n]$/u, "");
    else if (key === "Enter" && !(isShortcut || altKey || shiftKey)) this.text += "\n";
    else if ([...key].length === 1 && !isShortcut) this.text += key;
    else {
      this.end();
      return false;
    }
    this.#model.notify();
    return true;
  }

  /** Takes out what is meant for the prompt that has come. Keys before a first prompt may have been meant as commands. */
  nextAnswer(): { readonly text: string; readonly isEntered: boolean } {
    const [text, ...rest] = this.isOn ? this.text.split("\n") : [""];
    if (this.text) this.#model.notify();
    this.text = rest.join("\n");
    return { text, isEntered: rest.length > 0 && this.#hasAnswered };
  }
}
