import { listOf } from "../../is_record.ts";
import type {} from "../../notebook/exact_json.ts";
import { countOf } from "../../quantities.ts";
import { joinLines } from "../clip.ts";
import { chartLine, dig, joinPresent, quoted, textOf } from "./describe.ts";

const DATA_KEYS = ["x", "y", "z", "labels", "values", "r", "theta", "lat", "lon", "locations", "open", "close"];
const MOST_LISTED_VALUES = 6;

/** Plotly stores NumPy arrays as base64 under these type names. */
const TYPED_ARRAYS = new Map<unknown, new (buffer: ArrayBuffer) => ArrayLike<number>>([
  ["i1", Int8Array],
  ["u1", Uint8Array],
  ["u1c", Uint8ClampedArray],
  ["i2", Int16Array],
  ["u2", Uint16Array],
  ["i4", Int32Array],
  ["u4", Uint32Array],
  ["f4", Float32Array],
  ["f8", Float64Array],
]);

export function summarizePlotly(figure: unknown): string {
  const layout = dig(figure, "layout");
  const line = chartLine("Plotly", dig(layout, "title"), listOf(dig(figure, "data")), describeTrace);
  const axes = ["x", "y"].map((axis) => {
    const title = textOf(dig(layout, `${axis}axis`, "title"));
    return title && title !== axis && `${axis} axis "${title}"`;
  });
  const frames = listOf(dig(figure, "frames")).length;
  return joinPresent("; ", line, joinPresent(", ", ...axes), frames > 0 && countOf(frames, "frame"));
}

function describeTrace(trace: unknown): string {
  const series = DATA_KEYS.map((key) => {
    const described = describeValues(dig(trace, key));
    return described && `${key}=${described}`;
  });
  const kind = textOf(dig(trace, "type")) || "scatter";
  return joinPresent(" ", kind, textOf(dig(trace, "mode")), quoted(dig(trace, "name")), ...series);
}

/** A few values in full, and more as their count and range. */
function describeValues(stored: unknown): string {
  const rows = Array.isArray(stored) ? stored : decode(stored);
  if (rows.length === 0) return "";
  const values = rows.flat().map((value) => JSON.isRawJSON(value) ? Number(value.rawJSON) : value);
  const shape = Array.isArray(rows[0])
    ? `${rows.length}×${rows[0].length}`
    : textOf(dig(stored, "shape")).replaceAll(/, ?/g, "×");
  if (!shape && values.length <= MOST_LISTED_VALUES) return `[${values.map(showValue).join(", ")}]`;
  const numbers = values.filter((value): value is number => Number.isFinite(value));
  const range = numbers.length === 0
    ? `first ${showValue(values[0])}, last ${showValue(values.at(-1))}`
    : `${showValue(numbers.reduce((a, b) => Math.min(a, b)))} to ${
      showValue(numbers.reduce((a, b) => Math.max(a, b)))
    }`;
  return `[${shape || values.length} values, ${range}]`;
}

function decode(stored: unknown): unknown[] {
  const TypedArray = TYPED_ARRAYS.get(dig(stored, "dtype"));
  const base64 = dig(stored, "bdata");
  if (!TypedArray || typeof base64 !== "string") return [];
  try {
    return Array.from(new TypedArray(Uint8Array.fromBase64(base64).slice().buffer));
  } catch {
    return [];
  }
}

function showValue(value: unknown): string {
  if (typeof value === "number") return String(Number.isInteger(value) ? value : Number(value.toPrecision(4)));
  return joinLines(typeof value === "string" ? value : JSON.stringify(value ?? null), 30);
}
