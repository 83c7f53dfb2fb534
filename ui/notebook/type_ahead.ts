/// <reference lib="dom" />
import type { Cell } from "./model/cell.ts";
import type { NotebookModel } from "./model/notebook_model.ts";
import { PromptingCells } from "./model/prompting_cells.ts";

/** A call that is refused has no effect to wait for. */
const LONGEST_WAIT_MS = 5_000;

const isBusy = (cell: Cell): boolean => cell.isBusy;

/** As a terminal does, keeps what is typed before a run asks for it. In command mode it would cut and rewrite cells. */
export class TypeAhead {
  /** Each Enter is a "\n". It may be a password, so it is neither shown nor stored. */
  text = "";
  /** How many prompts the person has answered. The stream cannot tell a prompt from a second that reads the same. */
  answerCount = 0;
  readonly #model: NotebookModel;
  readonly #prompting: PromptingCells;
  /** The cells of the person's latest run. */
  #run: readonly Cell[] = [];
  /** The cells that the person may be typing for. */
  #askers: readonly Cell[] = [];
  #hasBegun = false;
  #hasAnswered = false;
  /** A run or an answer that has been sent. The person types on before the stream shows its effect on `cell`. */
  #underWay?: { readonly cell: Cell; readonly isShown: () => boolean };
  #giveUp?: ReturnType<typeof setTimeout>;

  constructor(model: NotebookModel) {
    this.#model = model;
    this.#prompting = new PromptingCells(model);
    model.listen(() => {
      if (this.#underWay?.isShown()) this.#underWay = undefined;
      if (this.#askers.some(isBusy)) this.#hasBegun = true;
      else if (this.#hasBegun && !this.#isInMidWord) this.expect([]);
    });
  }

  /** It stays on past the end of the run in the middle of a word, since the rest of that is no command either. */
  get isOn(): boolean {
    // Until the first prompt, the person may be at other work while a long cell above runs.
    const next = this.#hasAnswered ? this.#askers.find(isBusy) : this.#model.cells.find(isBusy);
    return this.#isInMidWord || this.#askers.includes(next ?? this.#underWay?.cell!);
  }

  /** The prompt that shows has had its answer, so further keys are for the next. */
  get isPromptAnswered(): boolean {
    return this.#hasAnswered && this.#underWay !== undefined;
  }

  get #isInMidWord(): boolean {
    return this.text !== "" && !this.text.endsWith("\n");
  }

  /** For a run of these cells, or an answer to a prompt of `asker`. Nothing that was typed for another run is kept. */
  expect(cells: readonly Cell[], asker?: Cell): void {
    const prompting = new Set(this.#prompting.among(cells));
    this.#askers = cells.filter((cell) => cell === asker || prompting.has(cell));
    this.#run = cells;
    this.#hasBegun = false;
    this.#hasAnswered = asker !== undefined;
    if (asker) this.answerCount++;
    else this.text = "";
    this.#waitForEffect(asker ?? cells.find(({ type }) => type === "code"));
  }

  #waitForEffect(cell?: Cell): void {
    clearTimeout(this.#giveUp);
    this.#underWay = undefined;
    if (!cell || !this.#askers.includes(cell)) return;
    const { run, outputs } = cell;
    const { prompt } = this.#model.kernel;
    // An answer is echoed among the outputs.
    const isShown = this.#hasAnswered
      ? () => this.#model.kernel.prompt !== prompt || cell.outputs !== outputs
      : () => isBusy(cell) || cell.run !== run;
    this.#underWay = { cell, isShown };
    this.#giveUp = setTimeout(() => {
      this.#underWay = undefined;
      this.#model.notify();
    }, LONGEST_WAIT_MS);
  }

  /**
   * For letters that ended in one that is no command. During the person's run they are a word for a prompt that nothing
   * foretold, so the rest of it is kept. Says whether that is so.
   */
  beginWith(word: string): boolean {
    const running = this.#model.cells.find(isBusy);
    if (!running || !this.#run.includes(running)) return false;
    if (running.state === "running" && running.run?.by !== "person") return false;
    this.#askers = this.#run;
    this.text = word;
    this.#model.notify();
    return true;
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
