// deno-lint-ignore-file no-control-regex
import { LongText } from "./long_text.ts";

/** Moves a cut back by one where it would split a surrogate pair. */
export function safeCut(text: string, at: number): number {
  return (text.charCodeAt(at) & 0xfc00) === 0xdc00 ? at - 1 : at;
}

/** Shared, since a cell can have 100,000 streams. Nothing is ever added to it. */
const NO_TEXT = new LongText();

const CURSOR_UP = "\x1b[A";
const CONTROLS = /\r(?!\n)|\x08|\x1b\[(?:A|[02]?K)/g;

/**
 * The text of one stream output, with carriage returns and backspaces applied as JupyterLab applies them. A bar that
 * erases its line, or goes up and comes back to it, is redrawn in place too.
 */
export class StreamText {
  readonly name: string;
  /** Goes up with each chunk that is appended. */
  version = 0;
  /** Whether the last line is unfinished and has had a carriage return, as a progress bar is. */
  #endsInBar = false;
  /** How many lines the cursor has gone up from the last, as it does after each frame of an inner bar. */
  #linesUp = 0;
  /** What stands before a cut, which is where the note of it goes. */
  #head = NO_TEXT;
  /** Characters dropped from this stream. */
  #dropped = 0;
  /** Characters that this stream's note accounts for, those of later streams included. */
  #noted = 0;
  /** Finished lines, which nothing can overwrite. */
  #lines = new LongText();
  /** The last line in pieces, which spares copying a long one: up to the cursor, and after it from right to left. */
  #typed: string[] = [];
  #ahead: string[] = [];

  constructor(name: string) {
    this.name = name;
  }

  get #lastLine(): LongText {
    if (this.#typed.length + this.#ahead.length === 0) return NO_TEXT;
    const line = new LongText();
    for (const piece of this.#typed.concat(this.#ahead.toReversed())) line.add(piece);
    return line;
  }

  /** The text that is kept, without the note of a cut. It is for reading at once. */
  get text(): LongText {
    if (this.#head === NO_TEXT && this.#lastLine === NO_TEXT) return this.#lines;
    return new LongText(this.#head, this.#lines, this.#lastLine);
  }

  /** How much has been written that will not change again, dropped text included. */
  get settledLength(): number {
    return this.#head.length + this.#dropped + this.#lines.length;
  }

  get hasNote(): boolean {
    return this.#noted > 0;
  }

  get writtenLength(): number {
    return this.settledLength + this.#lastLine.length;
  }

  /**
   * The text from an earlier {@link settledLength} on, with a note where a cut lies in it. The cut is shown as wider
   * where more than `mostAfterCut` characters follow it.
   */
  textAfter(position: number, mostAfterCut: number = Infinity): LongText {
    if (position === 0 && this.#head === NO_TEXT) return this.text;
    const tailStart = this.#head.length + this.#dropped;
    const tail = new LongText(this.#lines, this.#lastLine).slice(position - tailStart);
    if (position > tailStart || this.#noted === 0) return new LongText(this.#head.slice(position), tail);
    const excess = tail.length - mostAfterCut;
    const skipped = excess > 0 ? excess - 1 + safeCut(String(tail.slice(excess - 1, excess + 1)), 1) : 0;
    const note = `\n[notebench: ${this.#noted + skipped} characters of output were cut here]\n`;
    return new LongText(this.#head.slice(position), note, tail.slice(skipped));
  }

  /** Drops a range of {@link text} that takes in any earlier cut. `noting` is the stream whose note counts it. */
  cut(from: number, to: number, noting: StreamText): void {
    const { text } = this;
    const lastStart = Math.max(to, text.length - this.#lastLine.length);
    const cursor = Math.max(lastStart, text.length - this.#ahead.join("").length);
    this.#head = text.slice(0, from);
    this.#lines = text.slice(to, lastStart);
    this.#typed = text.slice(lastStart, cursor).pieces;
    this.#ahead = text.slice(cursor).pieces.reverse();
    this.#dropped += to - from;
    noting.#noted += to - from;
  }

  /** Whether the last line is a bar, and the chunk its next frame. */
  isRedrawnBy(chunk: string): boolean {
    if (!this.#endsInBar) return false;
    return /^\x08*\r(?!\n)/.test(chunk) || (this.#linesUp > 0 && chunk.startsWith("\n")) ||
      (this.#typed.length === 0 && /^[^\n]*\r$/.test(chunk));
  }

  /** Moves the unfinished last line into a stream of its own. */
  takeLastLine(): StreamText {
    const line = new StreamText(this.name);
    [line.#typed, line.#ahead, line.#endsInBar, line.#linesUp] = [this.#typed, this.#ahead, true, this.#linesUp];
    [this.#typed, this.#ahead, this.#endsInBar, this.#linesUp] = [[], [], false, 0];
    return line;
  }

  append(chunk: string): void {
    this.version++;
    let start = 0;
    for (const { 0: control, index } of chunk.matchAll(CONTROLS)) {
      this.#write(chunk.slice(start, index));
      start = index + control.length;
      if (control === "\r") this.#carriageReturn();
      else if (control === "\b") this.#backspace();
      else if (control === CURSOR_UP && this.#endsInBar) this.#linesUp++;
      else {
        if (control !== CURSOR_UP && this.#linesUp === 0) this.#ahead = [];
        start = index;
      }
    }
    this.#write(chunk.slice(start));
  }

  #carriageReturn(): void {
    this.#ahead.push(this.#typed.splice(0).join(""));
    this.#endsInBar = true;
  }

  #backspace(): void {
    const piece = this.#typed.pop() ?? "";
    const rest = piece.slice(0, safeCut(piece, piece.length - 1));
    if (rest) this.#typed.push(rest);
  }

  /** Spends line ends on the way back down. A finished line cannot change, so text meant for one goes below the bar. */
  #comeDown(text: string): string {
    let at = 0;
    for (; this.#linesUp > 0 && text[at] === "\n"; at++) {
      this.#linesUp--;
      this.#carriageReturn();
    }
    if (this.#linesUp === 0 || at === text.length) return text.slice(at);
    this.#linesUp = 0;
    if (String(this.#lastLine).trim()) return `\n${text.slice(at)}`;
    [this.#typed, this.#ahead] = [[], []];
    return text.slice(at);
  }

  #write(text: string): void {
    const plain = this.#comeDown(text.replaceAll("\r\n", "\n"));
    const firstEnd = plain.indexOf("\n");
    this.#overwrite(firstEnd < 0 ? plain : plain.slice(0, firstEnd));
    if (firstEnd < 0) return;
    const lastStart = plain.lastIndexOf("\n") + 1;
    this.#lines.add(this.#lastLine);
    this.#lines.add(plain.slice(firstEnd, lastStart));
    this.#typed = lastStart < plain.length ? [plain.slice(lastStart)] : [];
    this.#ahead = [];
    this.#endsInBar = false;
  }

  #overwrite(text: string): void {
    if (text) this.#typed.push(text);
    for (let covered = text.length; covered > 0 && this.#ahead.length > 0;) {
      const piece = this.#ahead.pop()!;
      // Half of a covered character goes with the other half.
      const rest = piece.slice(2 * covered - safeCut(piece, covered));
      if (rest) this.#ahead.push(rest);
      covered -= piece.length;
    }
  }
}
