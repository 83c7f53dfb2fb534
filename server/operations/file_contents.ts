/** Reads and saves the files that are not notebooks, for the panel's tabs. */
import { dirname } from "node:path";
import * as z from "zod";
import type { Client } from "../clients/client.ts";
import { encode } from "../common/bytes.ts";
import { Failure } from "../common/failure.ts";
import { fileKindOf } from "../common/file_kind.ts";
import { formatSize } from "../common/quantities.ts";
import { waitOutWriter } from "../files/half_written.ts";
import { versionOf } from "../files/version.ts";
import { type FileFacts, type Files, isNotebookName, pathTaken } from "../live/files.ts";
import { defineOperation } from "./operation.ts";
import { mayRead } from "./plain_files.ts";
import type { FileTablePage, PageStart } from "../common/table_page.ts";

/** The browser keeps unsaved text with the text that it began from, and has room for about 5 million characters. */
const TEXT_LIMIT = 2_000_000;
const TEXT_PREVIEW_BYTES = 500_000;
const CSV_PREVIEW_BYTES = 5_000_000;
const PARQUET_READ_LIMIT = 250_000_000;
const REREAD_MS = 100;

interface FoundFile {
  readonly files: Files;
  readonly key: string;
  readonly facts: FileFacts;
}

export interface TextContent {
  /** With the file's own line ends and byte-order mark. */
  readonly text: string;
  /** What `save_text` needs. Text that is cut short or not UTF-8 has none, since it is not the file's own. */
  readonly version?: string;
  /** Only this many bytes were read. */
  readonly bytesRead?: number;
  readonly isNotUtf8?: boolean;
}

function locatePlain(client: Client, path: string): { files: Files; key: string } {
  const place = client.locate(path);
  if (isNotebookName(place.key)) {
    throw new Failure("invalid_arguments", "That is a notebook. Use read_notebook and edit_notebook for it.");
  }
  if (!mayRead(client, place.key)) client.requireWrite("read a file that is neither a notebook nor an image");
  return place;
}

async function findFile(client: Client, path: string): Promise<FoundFile> {
  const { files, key } = locatePlain(client, path);
  const facts = await files.stat(key);
  if (!facts) throw new Failure("not_found", `There is no file ${JSON.stringify(path)}. Check its name.`);
  if (facts.kind !== "file") throw new Failure("invalid_arguments", `${JSON.stringify(path)} is not a file. Name one.`);
  return { files, key, facts };
}

/** All of a file of up to `limit` bytes, or else the first `part` bytes. */
async function readStart({ files, key, facts }: FoundFile, limit: number, part = limit): Promise<TextContent> {
  const isCut = facts.size > limit;
  const bytes = isCut ? await files.readRange(key, 0, part) : await files.read(key);
  if (bytes.includes(0)) {
    throw new Failure("invalid_file", "That file is binary, or text in UTF-16. Download it, or save it as UTF-8.");
  }
  // As a stream, a character that the cut has split is held back.
  const decode = (fatal: boolean) =>
    new TextDecoder("utf-8", { fatal, ignoreBOM: true }).decode(bytes, { stream: isCut });
  const extent = isCut ? { bytesRead: part } : {};
  try {
    return { text: decode(true), ...extent, version: isCut ? undefined : versionOf(bytes) };
  } catch {
    return { text: decode(false), ...extent, isNotUtf8: true };
  }
}

export const statFile = defineOperation({
  name: "stat_file",
  description: "Gives a file's size and time, and the folder to watch for changes, which for a link is its target's.",
  effect: "read",
  input: z.strictObject({ path: z.string() }),
  async run({ path }, { client }): Promise<{ size: number; modified?: string; folder: string }> {
    const { key, facts: { size, modified } } = await findFile(client, path);
    return { size, modified, folder: client.show(dirname(key)) };
  },
});

export const readText = defineOperation({
  name: "read_text",
  description: "Reads a text file, or the start of a large one.",
  effect: "read",
  input: z.strictObject({ path: z.string() }),
  async run({ path }, { client }): Promise<TextContent> {
    const began = Date.now();
    const { content } = await waitOutWriter(async () => {
      const file = await findFile(client, path);
      const content = await readStart(file, TEXT_LIMIT, TEXT_PREVIEW_BYTES);
      // A server's clock may be ahead of this one.
      const restMs = (): number => Date.now() - Math.min(began, Date.parse(file.facts.modified ?? "") || began);
      return { content, looksUnfinished: content.text === "", restMs };
    }, REREAD_MS);
    return content;
  },
});

export const saveText = defineOperation({
  name: "save_text",
  description:
    "Replaces a text file, if it is still the version that read_text gave. Without a version, makes a new one.",
  effect: "destroy",
  input: z.strictObject({ path: z.string(), text: z.string(), version: z.string().optional() }),
  async run({ path, text, version }, { client }): Promise<{ version: string }> {
    const bytes = encode(text);
    if (bytes.length > TEXT_LIMIT) {
      throw new Failure("too_large", `The text is over ${formatSize(TEXT_LIMIT)}. Take some of it out.`);
    }
    if (text.includes("\0")) throw new Failure("invalid_arguments", "Text cannot hold a NUL character. Remove it.");
    if (version === undefined) {
      const { files, key } = locatePlain(client, path);
      if (!await files.create(key, bytes)) throw pathTaken();
      return { version: versionOf(bytes) };
    }
    const file = await findFile(client, path);
    const now = await readStart(file, TEXT_LIMIT, 1);
    // The answer to this very save may have been lost on its way.
    const isSaved = now.version === versionOf(bytes) ||
      (now.version === version && await file.files.replace(file.key, encode(now.text), bytes));
    if (isSaved) return { version: versionOf(bytes) };
    throw new Failure("revision_conflict", "The file has changed since that version. Call read_text, and save again.");
  },
});

async function readParquet({ files, key, facts }: FoundFile, start: PageStart): Promise<FileTablePage> {
  const { parquetPage } = await import("./previews/parquet_page.ts");
  const slice = async (from: number, to = facts.size) => new Uint8Array(await files.readRange(key, from, to)).buffer;
  const page = await parquetPage({ byteLength: facts.size, slice }, start, PARQUET_READ_LIMIT).catch((error) => {
    if (error.code) throw error;
    throw new Failure("invalid_file", `The file cannot be read as Parquet (${error.message}). Write it again.`);
  });
  if (page) return page;
  const limit = formatSize(PARQUET_READ_LIMIT);
  throw new Failure("too_large", `Those rows lie in a row group of over ${limit}. Read the file in a notebook.`);
}

export const previewTable = defineOperation({
  name: "preview_table",
  description: "Gives 100 rows and 50 columns of a Parquet file, or of the start of a CSV file.",
  effect: "read",
  input: z.strictObject({
    path: z.string(),
    row: z.number().int().min(0).optional(),
    column: z.number().int().min(0).optional(),
  }),
  async run({ path, row = 0, column = 0 }, { client }): Promise<FileTablePage> {
    const file = await findFile(client, path);
    if (fileKindOf(path) === "parquet") return await readParquet(file, { row, column });
    const { text, bytesRead, isNotUtf8 } = await readStart(file, CSV_PREVIEW_BYTES);
    const { csvPage } = await import("./previews/csv_page.ts");
    return { ...csvPage(text, bytesRead !== undefined, { row, column }), bytesRead, isNotUtf8 };
  },
});
