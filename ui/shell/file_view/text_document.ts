/// <reference lib="dom" />
import type { TextContent } from "../../../server/operations/file_contents.ts";
import type { Api } from "../../api/client.ts";
import { Autosave, isOvertaken } from "../../kit/autosave.ts";
import { DraftStore } from "../../kit/draft_store.ts";
import { codeOf } from "../../kit/error_code.ts";
import { changesBetween } from "../../kit/outside_change.ts";
import { type Choice, type Merge, mergeTexts } from "../../kit/text_merge.ts";
import { plainText, withLineEndsOf } from "../../notebook/model/line_ends.ts";
import type { SaveState } from "../marks.ts";

const PACE = { pauseMs: 500, longestUnsavedMs: 3_000 };
const BYTE_ORDER_MARK = /^\ufeff/;

interface Draft {
  readonly text: string;
  readonly base: string;
}

function forEditor(stored: string): string {
  return plainText(stored.replace(BYTE_ORDER_MARK, ""));
}

/** `stored` changed to read as `text`, with its byte-order mark and the end of each line that stays. */
function forFile(stored: string, text: string): string {
  const mark = BYTE_ORDER_MARK.exec(stored)?.[0] ?? "";
  const source = stored.slice(mark.length);
  if (new Set(source.match(/\r\n?|\n/g)).size < 2) return mark + withLineEndsOf(source, text);
  return mark + changesBetween(plainText(source), text).reduceRight((changed, { from, to, insert }) => {
    const plain = plainText(changed);
    return withLineEndsOf(changed, plain.slice(0, from) + insert + plain.slice(to));
  }, source);
}

/** A text file that a person may be typing in while other programs write to it. */
export class TextDocument {
  /** What the editor shows. Its lines end with "\n". */
  text = "";
  /** As it was last read or saved. */
  file?: TextContent;
  /** Why the file could not be read the last time. */
  problem?: unknown;
  saveFailure?: unknown;

  readonly #api: Api;
  readonly #onChange: () => void;
  readonly #autosave: Autosave;
  #path: string;
  #drafts?: DraftStore<Draft>;
  /** The latest text that the editor and the file both had. */
  #base = "";
  /** The text as the person found it, from their first key until they leave. */
  #found?: string;
  /** The file's text, while it overlaps with the person's and they have not chosen. */
  #theirs?: string;

  constructor(api: Api, path: string, onChange: () => void) {
    this.#api = api;
    this.#path = path;
    this.#onChange = onChange;
    this.#autosave = new Autosave(() => this.flush(), PACE);
  }

  /** Whether the file is known to be UTF-8 text, all of which is here. */
  get isWhole(): boolean {
    return this.file?.version !== undefined;
  }

  get isGone(): boolean {
    return codeOf(this.problem) === "not_found";
  }

  get isUnsaved(): boolean {
    return this.text !== this.#base || this.#theirs !== undefined;
  }

  get theirs(): string | undefined {
    return this.#theirs;
  }

  /** False if closing the page would lose typing. */
  get isSafe(): boolean {
    return !this.isUnsaved || this.#drafts?.isSafe === true;
  }

  get saving(): SaveState {
    if (this.#theirs !== undefined) return "conflict";
    if (!this.isUnsaved) return "saved";
    return this.saveFailure || this.isGone || !this.isWhole ? "unsaved" : "saving";
  }

  /** The text as a file of its own would hold it. */
  get stored(): string {
    return forFile(this.isWhole ? this.file!.text : "", this.text);
  }

  type(text: string): void {
    this.#found ??= this.text;
    this.text = text;
    this.#autosave.typed();
    this.#changed();
  }

  /** From now on, others may rewrite the lines that the person has typed and saved. */
  async leave(): Promise<void> {
    const { text } = this;
    await this.flush();
    if (!this.isUnsaved && text === this.text) this.#found = undefined;
  }

  textAfter(choice: Choice): string {
    return this.#merge(this.#theirs!)[choice];
  }

  choose(choice: Choice): void {
    const merge = this.#merge(this.#theirs!);
    this.#adopt(this.#theirs!, merge[choice], merge);
    this.#changed();
    void this.flush();
  }

  /** For when the text has been saved under another name. */
  discard(): void {
    this.#theirs = this.#found = undefined;
    this.text = this.#base = forEditor(this.file?.text ?? "");
    this.#changed();
  }

  renamed(path: string): void {
    this.#path = path;
    const old = this.#drafts;
    this.#drafts = undefined;
    this.#keepDrafts();
    if (this.isSafe) old?.write([]);
    old?.close();
  }

  /** Reads take turns with saves, so that an older state of the file is never taken for news. */
  refresh(): Promise<void> {
    return this.#autosave.enqueue(async () => {
      await this.#read();
      this.#keepDrafts();
      if (this.isUnsaved && !this.saveFailure) this.#autosave.retry();
    });
  }

  /** Never rejects: `saving` tells how it went. */
  flush(): Promise<void> {
    this.#autosave.cancel();
    return this.#autosave.enqueue(async () => {
      while (this.isUnsaved && this.isWhole && !this.isGone && this.#theirs === undefined && await this.#save());
      if (!this.isUnsaved) this.saveFailure = undefined;
      this.#changed();
    });
  }

  async close(): Promise<void> {
    await this.#autosave.close();
    this.#drafts?.close();
  }

  /** Says whether to save again at once, as after a merge. */
  async #save(): Promise<boolean> {
    const { text, stored, file } = this;
    try {
      const { version } = await this.#api.call("save_text", { path: this.#path, text: stored, version: file!.version });
      this.file = { text: stored, version };
      this.#base = text;
      this.saveFailure = this.problem = undefined;
    } catch (error) {
      await this.#read();
      if (isOvertaken(error) && this.file !== file) return true;
      this.saveFailure = isOvertaken(error) ? this.problem : error;
      this.#autosave.retry(error);
    }
    return false;
  }

  async #read(): Promise<void> {
    try {
      const file = await this.#api.call("read_text", { path: this.#path });
      this.problem = undefined;
      if (file.version === undefined || file.version !== this.file?.version) this.#receive(file);
    } catch (error) {
      this.problem = error;
      if (codeOf(error) === "invalid_file") this.file = this.#theirs = undefined;
      if (this.isGone) this.#theirs = undefined;
    }
    this.#changed();
  }

  #receive(file: TextContent): void {
    this.file = file;
    const theirs = forEditor(file.text);
    if (!this.isUnsaved && (!this.isWhole || this.#found === undefined)) return this.#adopt(theirs, theirs);
    this.#theirs = undefined;
    if (!this.isWhole || theirs === this.#base) return;
    const merge = this.#merge(theirs);
    if (merge.overlaps) this.#theirs = theirs;
    else this.#adopt(theirs, merge.mine, merge);
  }

  #merge(theirs: string): Merge {
    return mergeTexts({ base: this.#base, mine: this.text, theirs, found: this.#found });
  }

  #adopt(base: string, text: string, merge?: Merge): void {
    this.#base = base;
    this.text = text;
    this.#found = this.#found === undefined ? undefined : merge?.found;
    this.#theirs = undefined;
  }

  /** Takes over what a page that has gone left unsaved. */
  #keepDrafts(): void {
    const { hello } = this.#api;
    if (this.#drafts || !hello || hello.readOnly) return;
    this.#drafts = new DraftStore(`file ${hello.root}:${this.#path}`);
    this.#changed();
    this.#drafts.inherit((drafts) => {
      for (const { text, base } of drafts) {
        if (this.isUnsaved) this.text = mergeTexts({ base, mine: text, theirs: this.text }).both;
        else [this.text, this.#base] = [text, base];
      }
      if (this.file) this.#receive(this.file);
      this.#changed();
      void this.flush();
    });
  }

  #changed(): void {
    // Saved lines that clash are safe only as a change to the text from before they were typed.
    const base = this.#theirs !== undefined && this.text === this.#base ? this.#found ?? "" : this.#base;
    this.#drafts?.write(this.isUnsaved ? [{ text: this.text, base }] : []);
    this.#onChange();
  }
}
