import { splitLines } from "../../../server/common/notebook/format.ts";
import type { NotebookModel } from "./notebook_model.ts";

const VALID_ID = /^[\w-]{1,64}$/;

/** A file of the cells as the person sees them. Of the notebook's own metadata, the page knows only the language. */
export function fileOf({ cells, language }: NotebookModel): string {
  const stored = cells.map(({ id, type, text, content: { metadata, attachments, outputs, executionCount } }) => ({
    cell_type: type,
    id: id && VALID_ID.test(id) ? id : crypto.getRandomValues(new Uint32Array(1))[0].toString(16),
    metadata,
    source: splitLines(text),
    ...type === "code"
      ? { execution_count: executionCount, outputs }
      : Object.keys(attachments).length > 0 && { attachments },
  }));
  const metadata = { language_info: { name: language } };
  return `${JSON.stringify({ cells: stored, metadata, nbformat: 4, nbformat_minor: 5 }, null, 1)}\n`;
}
