/** Makes the content of a kernel's message fit for a notebook. */
import "./exact_json.ts";
import { isJsonMime, type Metadata, type MimeBundle, splitLines } from "./format.ts";
import { isRecord } from "../is_record.ts";
import { MAX_NESTING, nestsTooDeep } from "./nesting.ts";

/** An output lies in a list, a cell, a list and the notebook. */
const OUTPUT_DEPTH = 4;

export function countOf({ execution_count: count }: Record<string, unknown>): number | null {
  return Number.isInteger(count) && count as number >= 0 ? count as number : null;
}

/** Code can publish any bundle it likes, so this is where one is made to fit the schema. */
export function richContent(content: Record<string, unknown>): { data: MimeBundle; metadata: Metadata } {
  // The file would not open again.
  if (nestsTooDeep(content, OUTPUT_DEPTH)) {
    const note =
      `[notebench: this output was left out, because its JSON nests deeper than the limit of ${MAX_NESTING}]`;
    return { data: { "text/plain": [note] }, metadata: {} };
  }
  const data: MimeBundle = {};
  for (const [mime, value] of Object.entries(isRecord(content.data) ? content.data : {})) {
    if (isJsonMime(mime)) data[mime] = value;
    else if (Array.isArray(value) && value.every((line) => typeof line === "string")) data[mime] = value;
    else {
      const text = typeof value === "string" ? value : JSON.stringify(value);
      data[mime] = /^text\/|^image\/svg\+xml$|^application\/javascript$/.test(mime) ? splitLines(text) : text;
    }
  }
  const { metadata } = content;
  return { data, metadata: isRecord(metadata) && !JSON.isRawJSON(metadata) ? metadata : {} };
}
