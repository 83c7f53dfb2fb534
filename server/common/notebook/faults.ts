/** Names what makes a notebook invalid under nbformat's schema. */
import type { Cell } from "./cell.ts";
import { isJsonMime } from "./format.ts";
import { isRecord } from "../is_record.ts";
import { isValidId } from "./identify.ts";
import { type Notebook, storesIds } from "./notebook.ts";

type Test = (value: unknown) => boolean;
type Shape = { required: Record<string, Test | undefined>; optional?: Record<string, Test> };

const isString: Test = (value) => typeof value === "string";
const isBoolean: Test = (value) => typeof value === "boolean";
const isStrings: Test = (value) => Array.isArray(value) && value.every(isString);
const isText: Test = (value) => isString(value) || isStrings(value);
const isCount: Test = (value) => value === null || (Number.isInteger(value) && (value as number) >= 0);
const isBundle: Test = (value) =>
  isRecord(value) && Object.entries(value).every(([mime, data]) => isJsonMime(mime) || isText(data));
const recordOf = (test: Test): Test => (value) => isRecord(value) && Object.values(value).every(test);
const anything: Test = () => true;

export const isValidTag = (tag: unknown): boolean => typeof tag === "string" && /^[^,]+$/.test(tag);

const TEXT_CELL = { cell_type: anything, metadata: isRecord, source: isText };
const CELLS = new Map(Object.entries<Shape>({
  code: { required: { ...TEXT_CELL, outputs: Array.isArray, execution_count: isCount }, optional: { id: anything } },
  markdown: { required: TEXT_CELL, optional: { id: anything, attachments: recordOf(isBundle) } },
  raw: { required: TEXT_CELL, optional: { id: anything, attachments: recordOf(isBundle) } },
}));

const RICH_OUTPUT = { output_type: anything, data: isBundle, metadata: isRecord };
const OUTPUTS = new Map(Object.entries<Shape>({
  stream: { required: { output_type: anything, name: isString, text: isText } },
  display_data: { required: RICH_OUTPUT },
  execute_result: { required: { ...RICH_OUTPUT, execution_count: isCount } },
  error: { required: { output_type: anything, ename: isString, evalue: isString, traceback: isStrings } },
}));

const NOTEBOOK: Shape = {
  required: { metadata: isRecord, nbformat: (value) => value === 4, nbformat_minor: Number.isInteger },
};

const isTags: Test = (tags) => Array.isArray(tags) && tags.every(isValidTag) && new Set(tags).size === tags.length;
const CELL_METADATA: Record<string, Record<string, Test> | undefined> = {
  code: {
    tags: isTags,
    collapsed: isBoolean,
    scrolled: (value) => isBoolean(value) || value === "auto",
    execution: recordOf(isString),
  },
  markdown: { tags: isTags },
  raw: { tags: isTags, format: isString },
};

/** The keys of a cell's metadata whose values a cell of this type may not have. */
export function forbiddenMetadata(cell: Cell, type: string): string[] {
  const { metadata } = cell;
  return Object.entries(CELL_METADATA[type] ?? {})
    .filter(([key, test]) => key in metadata && !test(metadata[key]))
    .map(([key]) => key);
}

function* check(
  notebook: Notebook,
  what: string,
  json: Readonly<Record<string, unknown>>,
  shape?: Shape,
): Generator<string> {
  // A later minor version may add fields, cell types and output types.
  const isNewer = notebook.minor > 5;
  if (!shape) return isNewer || (yield `${what} has an unknown type`);
  for (const key in shape.required) if (json[key] === undefined) yield `${what} has no "${key}"`;
  for (const key in json) {
    const test: Test | undefined = shape.required[key] ?? shape.optional?.[key];
    if (test ? !test(json[key]) : !isNewer) yield `${what} has ${test ? "an invalid" : "a stray"} "${key}"`;
  }
}

/** `what` is how the faults name the cell. */
export function* cellFaults(notebook: Notebook, cell: Cell, what: string): Generator<string> {
  const { id, outputs } = cell.json;
  if (!storesIds(notebook.fields)) {
    if (id !== undefined) yield `${what} has an id, which nbformat 4.${notebook.minor} does not allow`;
  } else if (id === undefined) yield `${what} has no "id"`;
  else if (!cell.hasStoredId) yield `${what} has ${isValidId(id) ? "a duplicate" : "an invalid"} id`;
  yield* check(notebook, what, cell.json, CELLS.get(cell.type));
  for (const key of forbiddenMetadata(cell, cell.type)) yield `${what} has invalid metadata "${key}"`;
  for (const output of Array.isArray(outputs) ? outputs : []) {
    yield* check(notebook, `an output of ${what}`, output, OUTPUTS.get(output?.output_type));
  }
}

export function* findFaults(notebook: Notebook): Generator<string> {
  yield* check(notebook, "the notebook", notebook.fields, NOTEBOOK);
  const required = { kernelspec: ["name", "display_name"], language_info: ["name"] };
  for (const [section, keys] of Object.entries(required)) {
    const value = notebook.metadata[section];
    const missing = keys.find((key) => value !== undefined && !(isRecord(value) && isString(value[key])));
    if (missing) yield `the notebook's ${section} has no "${missing}"`;
  }
  for (const [index, cell] of notebook.cells.entries()) yield* cellFaults(notebook, cell, `cell [${index}]`);
}
