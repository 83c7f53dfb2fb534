/** Between a notebook and its file's bytes, wherever the file is. */
import { basename } from "node:path";
import { Failure } from "../common/failure.ts";
import { type Chunks, totalLength } from "../files/blocks.ts";
import type { Notebook } from "../common/notebook/notebook.ts";
import { parseNotebook } from "../common/notebook/parse.ts";
import type { CellReader } from "../common/notebook/read_cell.ts";
import { NOTEBOOK_LIMIT } from "../live/files.ts";

export function parseFile(key: string, bytes: Uint8Array, known?: Notebook, reader?: CellReader): Notebook {
  try {
    return parseNotebook(bytes, known, reader);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    throw new Failure(error.code, `Cannot open ${JSON.stringify(basename(key))}: ${error.message}`, {
      forPerson: {
        en: "This file cannot be opened as a notebook. It was left as it is.",
        zh: "此文件无法作为笔记本打开，文件保持原样。",
        quote: error.message,
      },
    });
  }
}

export function chunksToSave(notebook: Notebook): Chunks {
  const chunks = notebook.chunks();
  if (totalLength(chunks) <= NOTEBOOK_LIMIT) return chunks;
  throw new Failure("too_large", "That would take the notebook over the limit of 500 MB. Clear some outputs first.");
}
