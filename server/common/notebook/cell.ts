import { Failure } from "../failure.ts";
import { digest } from "./digest.ts";
import { fingerprint } from "./fingerprint.ts";
import { type CellContent, joinText, type Metadata, type MimeBundle, type Output, tagsOf } from "./format.ts";
import { isRecord } from "../is_record.ts";
import { OPEN_OBJECT } from "./json_spans.ts";
import { memberBytes } from "./json_splice.ts";

/** A cell, and the JSON it was read from or will be written as. Immutable. */
export class Cell implements CellContent {
  /** The id in the file, or a handle where the file has no usable one. */
  readonly id: string;
  readonly bytes: Uint8Array;
  /** The parsed `bytes`, for reading. Writing goes by `bytes`, where numbers, key order and lines are exact. */
  readonly json: Readonly<Record<string, unknown>>;
  readonly source: string;
  #rev?: string;
  #outputsFingerprint?: string;

  /** What is known of `earlier` is not worked out again, as far as this cell shares its fields. */
  constructor(id: string, bytes: Uint8Array, json: unknown, earlier?: Cell) {
    this.id = id;
    this.bytes = bytes;
    this.json = isRecord(json) ? json : {};
    const keepsSource = earlier !== undefined && earlier.json.source === this.json.source;
    this.source = keepsSource ? earlier.source : joinText(this.json.source);
    if (keepsSource) this.#rev = earlier.#rev;
    if (earlier && earlier.json.outputs === this.json.outputs) this.#outputsFingerprint = earlier.#outputsFingerprint;
  }

  get rev(): string {
    return this.#rev ??= digest(this.source);
  }

  get hasStoredId(): boolean {
    return this.json.id === this.id;
  }

  get type(): string {
    return typeof this.json.cell_type === "string" ? this.json.cell_type : "unknown";
  }

  get metadata(): Metadata {
    return isRecord(this.json.metadata) ? this.json.metadata : {};
  }

  get tags(): string[] {
    return tagsOf(this);
  }

  get attachments(): Record<string, MimeBundle> {
    return isRecord(this.json.attachments) ? this.json.attachments as Record<string, MimeBundle> : {};
  }

  get outputs(): readonly Output[] {
    return Array.isArray(this.json.outputs) ? this.json.outputs.filter(isRecord) as Output[] : [];
  }

  get outputsFingerprint(): string {
    return this.#outputsFingerprint ??= fingerprint(this.json.outputs);
  }

  get executionCount(): number | null {
    return typeof this.json.execution_count === "number" ? this.json.execution_count : null;
  }

  /** What the JSON API says of a cell. Outputs can be large, and are sent apart where they are wanted. */
  toJSON(): { id: string; type: string; rev: string; source: string; metadata: Metadata } {
    const { id, type, rev, source, metadata } = this;
    return { id, type, rev, source, metadata };
  }

  /** Each field's JSON as the file has it. */
  fieldBytes(): Map<string, Uint8Array> {
    return this.bytes[0] === OPEN_OBJECT ? memberBytes(this.bytes) : new Map();
  }
}

/** Whether a run would send the cell to a kernel. A run of the whole notebook honours the tag `skip-execution`. */
export function hasCodeToRun({ type, source, tags }: Cell, { honourSkipTag }: { honourSkipTag?: boolean }): boolean {
  return type === "code" && /\S/.test(source) && !(honourSkipTag && tags.includes("skip-execution"));
}

export function unknownCell(cells: readonly Cell[], id: string): Failure {
  const known = cells.slice(0, 20).map((cell, at) => `[${at}] ${cell.id}`).join(", ");
  const choices = cells.length === 0 ? "The notebook has no cells." : `Ids: ${known}${cells.length > 20 ? ", …" : "."}`;
  return new Failure("not_found", `No cell has the id ${JSON.stringify(id)}. ${choices} open_notebook lists them all.`);
}
