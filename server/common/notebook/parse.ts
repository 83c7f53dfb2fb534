import { Failure } from "../failure.ts";
import { HAS_MARKERS } from "../versions/markers.ts";
import { Cell } from "./cell.ts";
import { kernelMetadata } from "./format.ts";
import type { Frame } from "./frame.ts";
import { identifyCells } from "./identify.ts";
import {
  type Container,
  JsonFault,
  OPEN_ARRAY,
  OPEN_OBJECT,
  readJson,
  scan,
  skipSpace,
  spaceBefore,
  type Span,
} from "./json_spans.ts";
import { concat, encode, sameBytes } from "../bytes.ts";
import { deeper, marginOf, serialise } from "./json_splice.ts";
import { MAX_NESTING } from "./nesting.ts";
import { Notebook } from "./notebook.ts";
import { type CellReader, readCell } from "./read_cell.ts";
import { upgradeVersion3 } from "./version3.ts";

const BOM = Uint8Array.of(0xef, 0xbb, 0xbf);

const LARGE_FILE_BYTES = 16_000_000;
const SMALL_PART_BYTES = 4_000;

/** A large file's small parts are copied, or they would keep all of it in memory after its large cells have changed. */
function partOf(file: Uint8Array, start: number, end: number = file.length): Uint8Array {
  const isCopied = file.length >= LARGE_FILE_BYTES && end - start < SMALL_PART_BYTES;
  return isCopied ? file.slice(start, end) : file.subarray(start, end);
}

function serialiseFile(json: unknown): Uint8Array {
  return concat([serialise(json, { margin: "\n", step: " " }), encode("\n")]);
}

export function newNotebookBytes(...kernel: Parameters<typeof kernelMetadata>): Uint8Array {
  return serialiseFile({ cells: [], metadata: kernelMetadata(...kernel), nbformat: 4, nbformat_minor: 5 });
}

/**
 * Reads a notebook's file. An empty one is a new notebook, and an invalid one opens if its cells can be found;
 * otherwise this throws an `invalid_notebook` failure. Cells keep the handles they had in `previous`.
 */
export function parseNotebook(bytes: Uint8Array, previous?: Notebook, reader: CellReader = readCell): Notebook {
  const start = skipSpace(bytes, sameBytes(bytes.subarray(0, 3), BOM) ? 3 : 0);
  if (start === bytes.length) return parseNotebook(newNotebookBytes(), previous);
  try {
    return parseJson(bytes, start, previous?.cells ?? [], reader);
  } catch (error) {
    if (error instanceof JsonFault || error instanceof TypeError) throw explain(error, bytes);
    throw error;
  }
}

function parseJson(
  bytes: Uint8Array,
  start: number,
  previous: readonly Cell[],
  reader: CellReader,
  upgraded = false,
): Notebook {
  if (bytes[start] !== OPEN_OBJECT) throw new JsonFault("syntax", start);
  let list: Container | undefined;
  const top = scan(bytes, start, 1, (key, at) => {
    if (key !== "cells") return;
    list = bytes[at] === OPEN_ARRAY ? scan(bytes, at, 2) : undefined;
    return list?.end;
  });
  const end = skipSpace(bytes, top.end);
  if (end < bytes.length) throw new JsonFault("syntax", end);

  const read = ({ start, end }: Span): unknown => readJson(bytes, start, end);
  const fields = Object.fromEntries(top.items.filter(({ key }) => key !== "cells").map((at) => [at.key, read(at)]));
  if (!list && fields.nbformat === 3 && Array.isArray(fields.worksheets)) {
    const converted = upgradeVersion3(bytes.subarray(start, top.end), previous);
    return parseJson(serialiseFile(converted), 0, [], reader, true);
  }
  if (typeof fields.nbformat === "number" && (fields.nbformat < 3 || fields.nbformat > 4)) {
    const advice = fields.nbformat < 3 ? "Convert it with `jupyter nbconvert --to notebook`." : "Update notebench.";
    throw refusal(`it is nbformat ${fields.nbformat}, and only versions 3 and 4 can be read`, advice);
  }
  if (!list) throw refusal(`it has no "${fields.nbformat === 3 ? "worksheets" : "cells"}" list`);

  const parsed = list.items.map(({ start, end }) => new Cell("", partOf(bytes, start, end), reader(bytes, start, end)));
  const cells = identifyCells(parsed, previous);
  const member = top.items.findLast(({ key }) => key === "cells")!;
  return new Notebook({ fields, ...frameAround(bytes, member, list.items, cells) }, cells, upgraded);
}

function frameAround(bytes: Uint8Array, list: Span, spans: Span[], cells: Cell[]): Omit<Frame, "fields"> {
  const margin = marginOf(spaceBefore(bytes, list.keyStart));
  const step = margin.replace(/[\r\n]/g, "");
  const [before, after] = [partOf(bytes, 0, list.start + 1), partOf(bytes, list.end - 1)];
  const oddSeparators = new Map<string, Uint8Array>();
  if (spans.length === 0) {
    const cellLayout = deeper({ margin, step });
    const head = concat([before, encode(cellLayout.margin)]);
    const separator = encode(`,${cellLayout.margin}`);
    return { head, tail: concat([encode(margin), after]), empty: [bytes], separator, oddSeparators, cellLayout };
  }
  const opening = spaceBefore(bytes, spans[0].start);
  const gap = (index: number): Uint8Array => partOf(bytes, spans[index - 1].end, spans[index].start);
  const separator = spans.length > 1 ? gap(1) : encode(`,${opening}`);
  for (let index = 2; index < spans.length; index++) {
    if (!sameBytes(gap(index), separator)) oddSeparators.set(cells[index].id, gap(index));
  }
  return {
    head: partOf(bytes, 0, spans[0].start),
    tail: partOf(bytes, spans.at(-1)!.end),
    empty: [before, after],
    separator,
    oddSeparators,
    cellLayout: { margin: marginOf(opening), step },
  };
}

function refusal(reason: string, advice = "Repair it, or restore it from version control."): Failure {
  return new Failure("invalid_notebook", `${reason}. The file was left as it is. ${advice}`);
}

/** A TypeError is the decoder's word for bytes that are not UTF-8. */
function explain(error: JsonFault | TypeError, bytes: Uint8Array): Failure {
  if (error instanceof TypeError || bytes[0] >= 0xfe) return refusal("it is not UTF-8 text", "Save it again as UTF-8.");
  if (error.kind === "nesting") {
    return new Failure("too_large", `its JSON nests deeper than the limit of ${MAX_NESTING}. Flatten that value.`);
  }
  if (error.kind === "cut") return refusal("it is cut short: the JSON is truncated before its end");
  let line = 1;
  for (let at = 0; at < error.offset; at++) if (bytes[at] === 0x0a) line++;
  const found = new TextDecoder().decode(bytes.subarray(error.offset, error.offset + 40)).split(/[\r\n]/)[0];
  if (/^(<{7}|={7}|>{7}|\|{7})/.test(found)) {
    const advice = 'Merge it by cell with manage_notebook\'s action "merge", or with `notebench merge` in a terminal.';
    return refusal(`${HAS_MARKERS}, the first on line ${line}`, advice);
  }
  if (found.startsWith("version https://git-lfs")) {
    return refusal("it is a Git LFS pointer, not the notebook itself", "Run `git lfs pull`.");
  }
  return refusal(`it is not a notebook's JSON: line ${line} has ${JSON.stringify(found)}`);
}
