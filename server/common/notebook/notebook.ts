import { Cell, unknownCell } from "./cell.ts";
import { type CellChange, WorkingCopy } from "./changes.ts";
import { digest } from "./digest.ts";
import { type CellType, type Metadata, type NotebookContent, type Output, splitLines } from "./format.ts";
import { isRecord } from "../is_record.ts";
import { type Frame, withMetadata } from "./frame.ts";
import { OPEN_OBJECT } from "./json_spans.ts";
import { encode, sameBytes } from "../bytes.ts";
import { type MemberValue, serialise, serialiseTextLike, setMembers } from "./json_splice.ts";
import { readCell } from "./read_cell.ts";
import { serialiseOutputs } from "./serialise_outputs.ts";

/** New values for fields of a cell. `source` is plain text. */
export type CellFields = { source?: string } & Record<string, MemberValue>;

/** One state of a notebook. Immutable; states share the cells that did not change. */
export class Notebook implements NotebookContent {
  readonly cells: readonly Cell[];
  /** The file is nbformat 3, and this is what it becomes when it is first changed. */
  readonly upgraded: boolean;
  readonly #frame: Frame;
  #indexes?: Map<string, number>;
  #revision?: string;

  constructor(frame: Frame, cells: readonly Cell[], upgraded = false) {
    this.#frame = frame;
    this.cells = cells;
    this.upgraded = upgraded;
  }

  get fields(): Readonly<Record<string, unknown>> {
    return this.#frame.fields;
  }

  get metadata(): Metadata {
    return isRecord(this.fields.metadata) ? this.fields.metadata : {};
  }

  get minor(): number {
    return minorOf(this.fields);
  }

  get language(): string {
    const { kernelspec, language_info: info } = this.metadata;
    const names = [isRecord(kernelspec) && kernelspec.language, isRecord(info) && info.name];
    return names.find((name): name is string => typeof name === "string" && name !== "")?.toLowerCase() ?? "python";
  }

  /** Follows the cells' order, types, sources and tags. Outputs are left out, so that a run does not outdate it. */
  get revision(): string {
    return this.#revision ??= digest(this.cells.map(({ id, type, rev, tags }) => id + type[0] + rev + tags).join(" "));
  }

  get codeCellIds(): string[] {
    return this.cells.filter(({ type }) => type === "code").map(({ id }) => id);
  }

  /** -1 if there is no such cell. */
  indexOf(id: string): number {
    this.#indexes ??= new Map(this.cells.map((cell, index) => [cell.id, index]));
    return this.#indexes.get(id) ?? -1;
  }

  cell(id: string): Cell | undefined {
    return this.cells[this.indexOf(id)];
  }

  /** Fails with ids that would work if there is no such cell. */
  require(id: string): Cell {
    const cell = this.cell(id);
    if (cell) return cell;
    throw unknownCell(this.cells, id);
  }

  apply(changes: readonly CellChange[]): Notebook {
    const draft = new WorkingCopy(this.cells);
    let frame = this.#frame;
    for (const change of changes) {
      if (change.kind === "metadata") frame = withMetadata(frame, change.values);
      else draft.apply(change);
    }
    const next = new Notebook(frame, draft.cells);
    if (changes.every(({ kind }) => kind === "replace")) next.#indexes = this.#indexes;
    return next;
  }

  /** Other cells in this file's frame. Their ids have to differ. */
  withCells(cells: readonly Cell[]): Notebook {
    return new Notebook(this.#frame, cells);
  }

  /** The file's bytes, in pieces, so that a large notebook is never copied whole. */
  chunks(): readonly Uint8Array[] {
    const { head, tail, empty, separator, oddSeparators } = this.#frame;
    if (this.cells.length === 0) return empty;
    const chunks: Uint8Array[] = [];
    for (const { id, bytes } of this.cells) {
      chunks.push(chunks.length === 0 ? head : oddSeparators.get(id) ?? separator, bytes);
    }
    chunks.push(tail);
    return chunks;
  }

  /** A cell in this notebook's layout and version, not yet part of it. */
  newCell(type: CellType, source: string, metadata: Metadata = {}): Cell {
    const id = crypto.randomUUID().slice(0, 8);
    if (this.indexOf(id) >= 0) return this.newCell(type, source, metadata);
    const json = {
      cell_type: type,
      metadata,
      source: splitLines(source),
      ...(storesIds(this.fields) && { id }),
      ...(type === "code" && { execution_count: null, outputs: [] }),
    };
    return new Cell(id, serialise(json, this.#frame.cellLayout), json);
  }

  /** The cell with some fields set or dropped, or the same cell if that changes nothing. */
  revise(cell: Cell, { source, ...fields }: CellFields): Cell {
    const values: Record<string, MemberValue> = fields;
    const json = { ...cell.json };
    for (const [key, value] of Object.entries(values)) json[key] = value;
    if (source !== undefined && (source !== cell.source || cell.json.source === undefined)) {
      const text = json.source = typeof cell.json.source === "string" && cell.source ? source : splitLines(source);
      values.source = (old, layout) => old ? serialiseTextLike(old, text, layout) : serialise(text, layout);
    }
    const { outputs } = json;
    if (Array.isArray(values.outputs)) values.outputs = (_old, layout) => serialiseOutputs(outputs as Output[], layout);
    const write = (): Uint8Array =>
      setMembers(cell.bytes[0] === OPEN_OBJECT ? cell.bytes : encode("{}"), values, this.#frame.cellLayout);
    let bytes = write();
    if (sameBytes(bytes, cell.bytes)) return cell;
    if (storesIds(this.fields) && !cell.hasStoredId) {
      json.id = values.id = cell.id;
      bytes = write();
    }
    const isReadable = (key: string): boolean => !(json[key] instanceof Uint8Array || typeof json[key] === "function");
    for (const key of Object.keys(values)) if (json[key] === undefined) delete json[key];
    return new Cell(
      cell.id,
      bytes,
      Object.keys(values).every(isReadable) ? json : readCell(bytes, 0, bytes.length),
      cell,
    );
  }

  /** Takes back a cell that was once in this notebook, whose version may have changed since. */
  adopt(id: string, bytes: Uint8Array): Cell {
    const cell = new Cell(id, bytes, readCell(bytes, 0, bytes.length));
    return storesIds(this.fields) && !cell.hasStoredId ? this.revise(cell, { id }) : cell;
  }
}

function minorOf(fields: Readonly<Record<string, unknown>>): number {
  return typeof fields.nbformat_minor === "number" ? fields.nbformat_minor : 0;
}

export function storesIds(fields: Readonly<Record<string, unknown>>): boolean {
  return minorOf(fields) >= 5;
}
