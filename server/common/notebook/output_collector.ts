import { joinText, type MultilineText, type Output, stringOf } from "./format.ts";
import { isRecord } from "../is_record.ts";
import { countOf, richContent } from "./output_content.ts";
import { StreamText } from "./stream_text.ts";
import { BLANK_DISPLAY, WidgetCapture } from "./widget_capture.ts";

/** The most bytes of stream output that one cell stores. */
const STREAM_LIMIT = 32_000_000;

/** The most outputs that one cell stores, and the most characters in those that are not streams. */
const OUTPUT_LIMITS = { count: 100_000, size: 256_000_000 };

/** The part of a Jupyter message that outputs are made from. */
export interface OutputMessage {
  readonly type: string;
  readonly content: Record<string, unknown>;
}

/** How far a reader has got in a cell's outputs. */
export type OutputMark = ReadonlyMap<object, { readonly position: number; readonly version?: number }>;

type Entry = StreamText | { output: Output; displayId?: unknown; size: number };

/** Turns the messages of one execution into its outputs, whichever kernel sent them. */
export class OutputCollector {
  executionCount: number | null = null;
  /** Goes up whenever the outputs may have changed. */
  version = 0;
  #entries: Entry[] = [];
  #clearOnNextOutput = false;
  readonly #capture = new WidgetCapture();
  /** The Output widgets whose content goes when they next show something. */
  readonly #widgetsToClear = new Set<unknown>();
  /** The Output widget that captured an entry, which the cell shows a copy of. */
  readonly #captors = new WeakMap<Entry, unknown>();
  /** For each widget that has captured here, the last entry before its own. */
  readonly #places = new Map<unknown, Entry | undefined>();
  readonly #streamLimit: number;
  /** An upper bound, which saves measuring the streams until they may be too large. */
  #streamBytes = 0;
  #cutStart?: number;
  readonly #limits: typeof OUTPUT_LIMITS;
  #size = 0;
  /** Stands where whole outputs were dropped. */
  #gap?: { readonly note: Entry; readonly count: number };

  constructor(streamLimit: number = STREAM_LIMIT, limits = OUTPUT_LIMITS) {
    this.#limits = limits;
    this.#streamLimit = streamLimit - CUT_NOTE_ROOM;
  }

  /** Says whether the outputs changed. A display update changes only what this collector holds under its id. */
  apply({ type, content }: OutputMessage): boolean {
    this.version++;
    switch (type) {
      case "execute_input":
        this.executionCount = countOf(content);
        return true;
      case "stream":
        return this.#stream(stringOf(content.name), stringOf(content.text));
      case "display_data":
        return this.#add({ output_type: type, ...richContent(content) }, displayIdOf(content));
      case "execute_result":
        return this.#add(
          { output_type: type, execution_count: countOf(content), ...richContent(content) },
          displayIdOf(content),
        );
      case "update_display_data":
        return this.updateDisplay(content);
      case "error": {
        const traceback = Array.isArray(content.traceback) ? content.traceback.map(stringOf) : [];
        return this.#add({
          output_type: type,
          ename: stringOf(content.ename),
          evalue: stringOf(content.evalue),
          traceback,
        });
      }
      case "comm_msg":
        this.#capture.follow(content);
        if (this.#capture.widget !== undefined && !this.#places.has(this.#capture.widget)) {
          this.#places.set(this.#capture.widget, this.#entries.at(-1));
        }
        return false;
      case "clear_output":
        if (this.#capture.widget !== undefined) return this.#clearWidget(this.#capture.widget, Boolean(content.wait));
        if (content.wait) this.#clearOnNextOutput = true;
        else this.clear();
        return !content.wait;
      default:
        return false;
    }
  }

  /** Rewrites the outputs that were shown under this content's display id, and says whether there were any. */
  updateDisplay(content: Record<string, unknown>): boolean {
    const id = displayIdOf(content);
    let changed = false;
    if (id === undefined) return changed;
    this.#entries.forEach((entry, index) => {
      if (entry instanceof StreamText || entry.displayId !== id) return;
      this.#entries[index] = { ...entry, output: { ...entry.output, ...richContent(content) } };
      if (this.#captors.has(entry)) this.#captors.set(this.#entries[index], this.#captors.get(entry));
      changed = true;
      this.version++;
    });
    return changed;
  }

  /** Puts an Output widget's new content in place of what it captured here, and says whether it ever did capture. */
  replaceCaptured(widget: string, outputs: readonly Output[]): boolean {
    if (!this.#places.has(widget)) return false;
    const first = this.#entries.findIndex((entry) => this.#captors.get(entry) === widget);
    const at = first < 0 ? this.#entries.indexOf(this.#places.get(widget)!) + 1 : first;
    this.#clearWidget(widget, false);
    const later = this.#entries.splice(at);
    for (const output of outputs) {
      if (output.output_type === "stream") this.#appendText(output.name, joinText(output.text), widget);
      else this.#push({ output, size: sizeOf(output) }, widget);
    }
    this.#entries = this.#entries.concat(later);
    this.version++;
    return true;
  }

  clear(): void {
    this.version++;
    this.#entries = [];
    this.#clearOnNextOutput = false;
    this.#streamBytes = 0;
    this.#cutStart = this.#gap = undefined;
    this.#size = 0;
  }

  /**
   * All the outputs. A stream's text is in pieces, which cost nothing to give however long it is. What
   * follows a cut is new at each look at a flood, so one who looks often can ask for less of it. For one who draws the widgets,
   * `blanksCaptured` leaves empty outputs in place of what those show.
   */
  outputs(mostAfterCut?: number, blanksCaptured = false): Output[] {
    return this.#outputsSince(new Map(), (stream) => stream.textAfter(0, mostAfterCut).pieces, blanksCaptured);
  }

  /**
   * What was added or rewritten after the mark, with a stream's text as one string. An unfinished line comes again
   * once it has been added to or redrawn.
   */
  outputsSince(mark: OutputMark): Output[] {
    return this.#outputsSince(mark, (stream) => {
      const { position = 0, version } = mark.get(stream) ?? {};
      return version === stream.version ? "" : String(stream.textAfter(position));
    });
  }

  /** With `isFinal`, an unfinished line counts as read too. */
  mark(isFinal = false): OutputMark {
    return new Map(this.#entries.map((entry) => [
      entry,
      entry instanceof StreamText
        ? { position: isFinal ? entry.writtenLength : entry.settledLength, version: entry.version }
        : { position: 0 },
    ]));
  }

  #outputsSince(mark: OutputMark, textOf: (stream: StreamText) => MultilineText, blanksCaptured = false): Output[] {
    this.#capStreams();
    return this.#entriesByOutput().flatMap((group): Output[] => {
      const [entry] = group;
      const isBlank = blanksCaptured && this.#captors.has(entry);
      if (!(entry instanceof StreamText)) return mark.has(entry) ? [] : [isBlank ? BLANK_DISPLAY : entry.output];
      const text = joinParts((group as StreamText[]).map(textOf));
      return text.length > 0 ? [{ output_type: "stream", name: entry.name, text: isBlank ? "" : text }] : [];
    });
  }

  /** Streams that a bar has moved from between are one output. They stay apart as entries, which marks refer to. */
  #entriesByOutput(): Entry[][] {
    const groups: Entry[][] = [];
    this.#entries.forEach((entry, at) => {
      const joins = entry instanceof StreamText &&
        this.#isStream(this.#entries[at - 1], entry.name, this.#captors.get(entry));
      if (joins) groups.at(-1)!.push(entry);
      else groups.push([entry]);
    });
    return groups;
  }

  #isStream(entry: Entry | undefined, name: string, widget: unknown): boolean {
    return entry instanceof StreamText && entry.name === name && this.#captors.get(entry) === widget;
  }

  #add(output: Output, displayId?: unknown): true {
    this.#clearIfDue();
    this.#push({ output, displayId, size: sizeOf(output) }, this.#capture.widget);
    return true;
  }

  #clearIfDue(): void {
    if (this.#clearOnNextOutput) this.clear();
    const { widget } = this.#capture;
    if (this.#widgetsToClear.delete(widget)) this.#clearWidget(widget, false);
  }

  /** What an Output widget captures shows in the cell, so clearing the widget must spare the cell's other outputs. */
  #clearWidget(widget: unknown, waits: boolean): boolean {
    if (waits) this.#widgetsToClear.add(widget);
    else {
      this.#entries = this.#entries.filter((entry) => this.#captors.get(entry) !== widget);
      this.#size = this.#entries.reduce((sum, entry) => sum + sizeOfEntry(entry), 0);
    }
    return !waits;
  }

  #push(entry: Entry, widget: unknown): void {
    if (widget !== undefined) this.#captors.set(entry, widget);
    this.#size += sizeOfEntry(entry);
    if (this.#entries.push(entry) > this.#limits.count || this.#size > this.#limits.size) this.#capOutputs();
  }

  /** Keeps half of the limits from the start and a quarter from the end, which leaves room until the next cut. */
  #capOutputs(): void {
    const fitting = (entries: readonly Entry[], share: number): number => {
      let room = this.#limits.size * share;
      return entries.findIndex((entry, at) => at >= this.#limits.count * share || (room -= sizeOfEntry(entry)) < 0);
    };
    const entries = this.#entries;
    const gapAt = this.#gap ? entries.indexOf(this.#gap.note) : -1;
    const from = gapAt < 0 ? fitting(entries, 1 / 2) : gapAt;
    const to = entries.length - Math.max(1, fitting(entries.toReversed(), 1 / 4));
    const dropped = to - from - (gapAt < 0 ? 0 : 1);
    if (from < 0 || dropped <= 0) return;
    const count = (this.#gap?.count ?? 0) + dropped;
    const data = { "text/plain": [`[notebench: ${count} outputs were cut here]`] };
    this.#gap = { note: { output: { output_type: "display_data", data, metadata: {} }, size: 0 }, count };
    entries.splice(from, to - from, this.#gap.note);
    this.#size = entries.reduce((sum, entry) => sum + sizeOfEntry(entry), 0);
  }

  #stream(name: string, text: string): true {
    this.#clearIfDue();
    // Widgets keep their places by entries, which must then stay where they are.
    if (this.#places.size === 0) this.#moveBarToEnd(name, text);
    this.#appendText(name, text, this.#capture.widget);
    if (this.#streamBytes > this.#streamLimit * 2) this.#capStreams();
    return true;
  }

  /** A bar on one stream would otherwise leave a copy of itself before each line that is printed on the other. */
  #moveBarToEnd(name: string, text: string): void {
    const at = this.#entries.findLastIndex((entry) => !(entry instanceof StreamText) || entry.name === name);
    const stream = this.#entries[at];
    if (!(stream instanceof StreamText) || stream === this.#entries.at(-1) || !stream.isRedrawnBy(text)) return;
    const bar = stream.takeLastLine();
    if (stream.writtenLength === 0) this.#entries.splice(at, 1);
    this.#push(bar, undefined);
  }

  #appendText(name: string, text: string, widget: unknown): void {
    if (!this.#isStream(this.#entries.at(-1), name, widget)) this.#push(new StreamText(name), widget);
    (this.#entries.at(-1) as StreamText).append(text);
    this.#streamBytes += text.length * 3;
  }

  /** Keeps the first and last halves of the limit, over all the cell's streams, and marks the cut between them. */
  #capStreams(): void {
    if (this.#streamBytes <= this.#streamLimit) return;
    const streams = this.#entries.filter((entry) => entry instanceof StreamText);
    const sizes = streams.map(({ text }) => text.bytes);
    this.#streamBytes = sizes.reduce((sum, size) => sum + size, 0);
    if (this.#streamBytes <= this.#streamLimit) return;
    // The tail too may be a few bytes longer than asked for.
    const half = Math.floor(this.#streamLimit / 2) - 2;
    // The cut may begin a few bytes early, so as not to split a character, and every later one must begin there too.
    const [cutStart, cutEnd] = [this.#cutStart ?? half, this.#streamBytes - half];
    const dropped = new Set<Entry>();
    let marked = streams.find((stream) => stream.hasNote);
    let position = 0;
    streams.forEach((stream, index) => {
      const [start, end] = [position, position += sizes[index]];
      if (end <= cutStart || start >= cutEnd) return;
      const { text } = stream;
      const from = start < cutStart ? text.lengthOf(cutStart - start) : 0;
      const to = end > cutEnd ? text.lengthOf(cutEnd - start) : text.length;
      this.#cutStart ??= start + text.slice(0, from).bytes;
      marked ??= stream;
      stream.cut(from, to, marked);
      if (stream !== marked && stream.text.length === 0) dropped.add(stream);
    });
    this.#entries = this.#entries.filter((entry) => !dropped.has(entry));
    this.#streamBytes = 2 * half + 3;
  }
}

const CUT_NOTE_ROOM = 100;

/** Strings make a string, and lists of pieces a list. */
function joinParts(parts: MultilineText[]): MultilineText {
  return parts.length === 1 ? parts[0] : typeof parts[0] === "string" ? parts.join("") : parts.flat();
}

/** Roughly, in characters. */
function sizeOf(value: unknown): number {
  if (typeof value !== "object" || value === null) return typeof value === "string" ? value.length : 8;
  return (Array.isArray(value) ? value : Object.values(value)).reduce((sum, item) => sum + sizeOf(item), 0);
}

/** Streams have a limit of their own. */
function sizeOfEntry(entry: Entry): number {
  return entry instanceof StreamText ? 0 : entry.size;
}

export function displayIdOf(content: Record<string, unknown>): unknown {
  return isRecord(content.transient) ? content.transient.display_id ?? undefined : undefined;
}
