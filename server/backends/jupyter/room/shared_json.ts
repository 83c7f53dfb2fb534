/** The parts of a cell in the form that a room holds them. */
import type { YCodeCell, YMarkdownCell } from "@jupyter/ydoc";
import type { Cell } from "../../../common/notebook/cell.ts";
import { isJsonMime, joinText, type MimeBundle, type Output } from "../../../common/notebook/format.ts";

/** Yjs has no way to keep a number's spelling. */
export function plain<T>(value: T): T {
  return value === undefined ? value : JSON.parse(JSON.stringify(value));
}

/** In memory, Jupyter has text as one string. */
function joined(bundle: MimeBundle): MimeBundle {
  const join = ([mime, value]: [string, unknown]) => [mime, isJsonMime(mime) ? value : joinText(value)];
  return Object.fromEntries(Object.entries(plain(bundle) ?? {}).map(join));
}

export function outputsOf(outputs: readonly Output[]): YCodeCell["outputs"] {
  return outputs.map((output) =>
    output.output_type === "stream"
      ? { ...output, text: joinText(output.text) }
      : { ...plain(output), ..."data" in output && { data: joined(output.data) } }
  ) as YCodeCell["outputs"];
}

export function attachmentsOf({ json, attachments }: Cell): YMarkdownCell["attachments"] {
  const entries = Object.entries(attachments).map(([name, bundle]) => [name, joined(bundle)]);
  return json.attachments === undefined ? undefined : Object.fromEntries(entries);
}
