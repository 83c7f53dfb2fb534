import type { CellUpdate, OutputsPatch, SentOutput } from "../../../server/doors/http/events.ts";
import { joinText, type Metadata, type MimeBundle, type Output } from "../../../server/common/notebook/format.ts";
import { type Merge, mergeTexts } from "../../kit/text_merge.ts";
import { atHand } from "../../outputs/references.ts";
import { plainText, withLineEndsOf } from "./line_ends.ts";

/** Typing that the host has not acknowledged, and the source it was typed over. */
export interface UnsavedText {
  readonly text: string;
  readonly base: string;
  /** See `Cell.found`. */
  readonly found?: string;
}

export function isAgent(author?: string): author is string {
  return author !== undefined && author !== "person" && author !== "another program";
}

const LONGEST_FIRST_LINE = 500;
const COPIED = [
  "type",
  "metadata",
  "attachments",
  "executionCount",
  "state",
  "staleNames",
  "missingNames",
  "caveat",
  "run",
  "changed",
  "isLive",
] as const;

/** A cell as this page knows it. The object lasts as long as the cell, even where its id does not. */
export class Cell {
  /** Absent from when the person makes the cell until the host has named it. */
  id?: string;
  type: string;
  /** The host's text, by the latest of its replies and events. */
  source: string;
  metadata: Metadata = {};
  attachments: Record<string, MimeBundle> = {};
  outputs: readonly SentOutput[] = [];
  executionCount: number | null = null;
  state: CellUpdate["state"] = null;
  staleNames: CellUpdate["staleNames"] = null;
  missingNames: CellUpdate["missingNames"] = null;
  caveat: CellUpdate["caveat"] = null;
  run: CellUpdate["run"] = null;
  changed: CellUpdate["changed"] = null;
  isLive = false;
  draft?: UnsavedText;
  /** Text that is on its way to the host, or may have reached it before the connection broke. */
  sent?: string;
  /** From the person's first key in it until they leave its editor, whether or not that typing is saved. */
  isBeingTyped = false;
  /** The text before that first key, by which their lines are known. It lasts until they have left and all is saved. */
  found?: string;
  #overlaps = false;
  #streamed?: string;
  #streamedType?: string;
  /** Texts that the host has acknowledged and the stream, which can lag behind, has yet to repeat. */
  #echoes: string[] = [];

  constructor(type = "code", source = "") {
    this.type = type;
    this.source = source;
  }

  /** What the person sees. */
  get text(): string {
    return this.draft?.text ?? this.source;
  }

  get isBusy(): boolean {
    return this.state === "running" || this.state === "queued";
  }

  /** To name the cell in one row. Even what overflows a row is laid out, and a line of data may have megabytes. */
  get firstLine(): string {
    return this.text.trim().slice(0, LONGEST_FIRST_LINE).split("\n", 1)[0];
  }

  /** Whether someone else changed the source under the person's typing, and that is not merged yet. */
  get isBehind(): boolean {
    return this.draft !== undefined && this.draft.base !== this.source;
  }

  /** Whether it cannot be merged until the person chooses. */
  get clashes(): boolean {
    return this.#overlaps && this.isBehind;
  }

  /** All but the source that makes it what it is. Outputs that have yet to be fetched are left out. */
  get content(): Pick<Cell, "metadata" | "attachments" | "executionCount"> & { outputs: Output[] } {
    const { metadata, attachments, outputs, executionCount } = this;
    return { metadata, attachments, outputs: outputs.flatMap((output) => atHand(output) ?? []), executionCount };
  }

  /** A new cell like this one as the person sees it. */
  copy(): Cell {
    const type = this.type === "code" || this.type === "markdown" ? this.type : "raw";
    return Object.assign(new Cell(type, this.text), this.content, { outputs: this.outputs });
  }

  get isStreamed(): boolean {
    return this.#streamed !== undefined;
  }

  apply(update: Omit<CellUpdate, "id">): void {
    for (const field of COPIED) if (update[field] !== undefined) Object.assign(this, { [field]: update[field] });
    this.#streamedType = update.type ?? this.#streamedType;
    if (update.outputs) this.outputs = patched(this.outputs, update.outputs);
    if (update.source !== undefined) this.#hear(update.source);
  }

  /** An edit by the person's keys. */
  typeIn(text: string): void {
    this.found ??= this.text;
    this.isBeingTyped = true;
    this.edit(text);
  }

  leave(): void {
    this.isBeingTyped = false;
    this.#dropSavedDraft();
  }

  edit(text: string): void {
    this.draft = { text, base: this.draft?.base ?? this.source };
    this.#dropSavedDraft();
  }

  /** The host has taken `text` in place of `base`. */
  acknowledge(text: string, base: string): void {
    if (this.sent !== text) return;
    if (this.source === base) {
      this.source = text;
      // The stream has yet to tell of a new cell, and may do so with the text that it began with.
      if (!this.isStreamed && this.#echoes.length === 0) this.#echoes = [base];
      this.#echoes = text === this.#streamed ? [] : [...this.#echoes, text];
    }
    this.#rebase(text);
  }

  /** The host has certainly not taken what was sent. */
  refuse(): void {
    this.sent = undefined;
    this.#dropSavedDraft();
  }

  /** For when an echo may never come, because the stream leaves out a change that was reversed at once. */
  trustStream(): void {
    this.#echoes = [];
    this.#replaceSource(this.#streamed ?? this.source);
    this.type = this.#streamedType ?? this.type;
  }

  /** Takes another's change into the typing. Lines that overlap need a `choice`. No save may be under way. */
  merge(choice?: "mine" | "theirs"): void {
    if (!this.isBehind) return;
    const merge = this.#merged();
    this.#overlaps = merge.overlaps && !choice;
    if (this.#overlaps) return;
    this.draft = { text: withLineEndsOf(this.source, merge[choice ?? "mine"]), base: this.source };
    if (this.found !== undefined) this.found = merge.found;
    this.refuse();
  }

  /** For typing that is kept elsewhere. */
  dropDraft(): void {
    this.draft = undefined;
    this.sent = undefined;
    this.leave();
  }

  /** Takes up typing from before a reload or a lost connection. */
  resume(draft: UnsavedText, sent?: string): void {
    this.draft = { text: draft.text, base: sent === this.source ? sent : draft.base };
    this.found = draft.found;
    this.refuse();
  }

  #hear(source: string): void {
    this.#streamed = source;
    const echo = this.#echoes.indexOf(source);
    if (echo >= 0) return void this.#echoes.splice(0, echo + 1);
    this.#echoes = [];
    this.#replaceSource(source);
    if (source === this.sent) this.#rebase(source);
    else this.#dropSavedDraft();
  }

  /** What the person is in the middle of is typing to be merged, even if all of it is saved. */
  #replaceSource(source: string): void {
    if (this.isBeingTyped && source !== this.source) this.draft ??= { text: this.source, base: this.source };
    this.source = source;
  }

  #merged(): Merge {
    const { text, base } = this.draft!;
    const [mine, theirs, found] = [text, this.source, this.found ?? base].map(plainText);
    return mergeTexts({ base: plainText(base), mine, theirs, found });
  }

  #rebase(base: string): void {
    this.sent = undefined;
    this.draft = this.draft && this.draft.text !== base ? { text: this.draft.text, base } : undefined;
    this.#dropSavedDraft();
  }

  #dropSavedDraft(): void {
    const { draft, source, sent } = this;
    if (sent === undefined && draft?.text === source) this.draft = undefined;
    if (!this.draft && !this.isBeingTyped) this.found = undefined;
  }
}

function patched(outputs: readonly SentOutput[], { keep, stream, add }: OutputsPatch): SentOutput[] {
  const kept = outputs.slice(0, keep);
  const last = kept.at(-1);
  if (stream && last?.output_type === "stream") {
    kept[kept.length - 1] = { ...last, text: joinText(last.text).slice(0, stream.at) + stream.text };
  }
  return kept.concat(add);
}
