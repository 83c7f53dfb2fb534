/** Moves a cut back by one where it would split a surrogate pair. */
export function safeCut(text: string, at: number): number {
  return (text.charCodeAt(at) & 0xfc00) === 0xdc00 ? at - 1 : at;
}

/** The text of one stream output, with carriage returns and backspaces applied as JupyterLab applies them. */
export class StreamText {
  readonly name: string;
  /** What stands before a cut, which is where the note of it goes. */
  #head = "";
  /** Characters dropped from this stream. */
  #dropped = 0;
  /** Characters that this stream's note accounts for, those of later streams included. */
  #noted = 0;
  /** Finished lines, which nothing can overwrite. */
  #lines = "";
  #lastLine = "";
  #cursor = 0;

  constructor(name: string) {
    this.name = name;
  }

  /** The text that is kept, without the note of a cut. */
  get text(): string {
    return this.#head + this.#lines + this.#lastLine;
  }

  /** How much has been written that will not change again, dropped text included. */
  get settledLength(): number {
    return this.#head.length + this.#dropped + this.#lines.length;
  }

  get writtenLength(): number {
    return this.settledLength + this.#lastLine.length;
  }

  /** The text from an earlier {@link settledLength} on, with a note where a cut lies in it. */
  textAfter(position: number): string {
    const tailStart = this.#head.length + this.#dropped;
    const tail = (this.#lines + this.#lastLine).slice(Math.max(0, position - tailStart));
    if (position > tailStart || this.#noted === 0) return this.#head.slice(position) + tail;
    const note = `\n[notebench: ${this.#noted} characters of output were cut here]\n`;
    return this.#head.slice(position) + note + tail;
  }

  /** Drops a range of {@link text} that takes in any earlier cut. `noting` is the stream whose note counts it. */
  cut(from: number, to: number, noting: StreamText): void {
    const { text } = this;
    const lastStart = Math.max(to, text.length - this.#lastLine.length);
    this.#cursor = Math.max(0, this.#cursor - (this.#lastLine.length - (text.length - lastStart)));
    this.#head = text.slice(0, from);
    this.#lines = text.slice(to, lastStart);
    this.#lastLine = text.slice(lastStart);
    this.#dropped += to - from;
    noting.#noted += to - from;
  }

  append(chunk: string): void {
    // deno-lint-ignore no-control-regex
    const controls = /\r(?!\n)|\x08/g;
    let start = 0;
    for (const { 0: control, index } of chunk.matchAll(controls)) {
      this.#write(chunk.slice(start, index));
      start = index + 1;
      if (control === "\r") this.#cursor = 0;
      else if (this.#cursor > 0) {
        const previous = safeCut(this.#lastLine, this.#cursor - 1);
        this.#lastLine = this.#lastLine.slice(0, previous) + this.#lastLine.slice(this.#cursor);
        this.#cursor = previous;
      }
    }
    this.#write(chunk.slice(start));
  }

  #write(text: string): void {
    const plain = text.replaceAll("\r\n", "\n");
    const firstEnd = plain.indexOf("\n");
    this.#overwrite(firstEnd < 0 ? plain : plain.slice(0, firstEnd));
    if (firstEnd < 0) return;
    const lastStart = plain.lastIndexOf("\n") + 1;
    this.#lines += this.#lastLine + plain.slice(firstEnd, lastStart);
    this.#lastLine = plain.slice(lastStart);
    this.#cursor = this.#lastLine.length;
  }

  #overwrite(text: string): void {
    const line = this.#lastLine;
    const end = this.#cursor + text.length;
    if (this.#cursor === line.length) this.#lastLine += text;
    else this.#lastLine = line.slice(0, this.#cursor) + text + line.slice(end + (end - safeCut(line, end)));
    this.#cursor = end;
  }
}
