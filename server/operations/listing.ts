import * as z from "zod";
import { asFailure, Failure } from "../common/failure.ts";
import { foldText } from "../common/fold_text.ts";
import type { Notebook } from "../common/notebook/notebook.ts";
import { readCellSource } from "../common/notebook/read_cell.ts";
import { oneLine } from "../common/outputs/clip.ts";
import type { Reply } from "./replies/reply.ts";
import { countOf, formatSize } from "../common/quantities.ts";
import type { Call } from "../clients/call.ts";
import { type Files, type FolderItem, requireNotebookFile } from "../live/files.ts";
import { findNotebooks } from "../backends/find_notebooks.ts";
import { parseFile } from "../backends/notebook_bytes.ts";
import { defineOperation } from "./operation.ts";

const MAX_LISTED = 400;
const MAX_MATCHES = 150;
const MAX_UNREADABLE = 10;

type Found = Pick<FolderItem, "key" | "target" | "facts">;

interface Match {
  readonly path: string;
  readonly index: number;
  readonly cellId: string;
  readonly line: number;
  readonly text: string;
}

function* matchesIn(path: string, notebook: Notebook, query: string): Generator<Match> {
  for (const [index, { id, source }] of notebook.cells.entries()) {
    const folded = foldText(source);
    const at = folded.indexOf(query);
    if (at < 0) continue;
    const before = folded.slice(0, at).split("\n");
    const line = source.split("\n")[before.length - 1];
    const text = oneLine(line.slice(Math.max(0, before.at(-1)!.length - 40)).toWellFormed(), 120);
    yield { path, index, cellId: id, line: before.length, text };
  }
}

async function search(files: Files, items: readonly Found[], query: string, { client, workspace, signal }: Call) {
  const matches: Match[] = [];
  const unreadable: string[] = [];
  for (const { key, target = key, facts } of items) {
    if (matches.length > MAX_MATCHES || signal.aborted) break;
    try {
      // An open notebook is asked itself, because it may know its cells by handles that the file does not hold.
      const { sync } = workspace.find(target) ?? {};
      requireNotebookFile(key, facts());
      const notebook = sync?.known
        ? await sync.read()
        : parseFile(key, await files.read(target), undefined, readCellSource);
      for (const match of matchesIn(client.show(key), notebook, foldText(query))) matches.push(match);
    } catch (error) {
      unreadable.push(`${client.show(key)} (${asFailure(error).code})`);
    }
  }
  return { matches: matches.slice(0, MAX_MATCHES), more: matches.length > MAX_MATCHES, unreadable };
}

/** Adds lines while there is room, and gives how many that was. */
function addWhileRoom(reply: Reply, lines: readonly string[]): number {
  const full = lines.findIndex((line) => line.length > reply.room || void reply.addSource(line));
  return full < 0 ? lines.length : full;
}

export const listNotebooks = defineOperation({
  name: "list_notebooks",
  description: "Lists the notebooks in and below a folder. With query, finds the cells whose source holds that text.",
  effect: "read",
  input: z.strictObject({
    path: z.string().optional().describe("A folder, or one notebook to search. Default: the root"),
    query: z.string().optional().describe("Plain text; case is ignored"),
  }),
  async run({ path = ".", query }, call) {
    const { client, workspace } = call;
    const { files, key: start } = client.locate(path);
    const facts = await files.stat(start);
    if (!facts) {
      throw new Failure("not_found", `There is no folder ${JSON.stringify(path)}. Leave out path for the root.`);
    }
    const { found: all, isPartial }: { found: Found[]; isPartial?: boolean } = facts.kind === "folder"
      ? await findNotebooks(files, start)
      : { found: [{ key: client.resolveNotebook(path), facts: () => facts }] };
    const items = all.filter(({ key, target = key }) => !client.isKeptFrom(target));
    const found = { root: files.label, path: client.show(start), total: items.length, ...isPartial && { isPartial } };
    if (query) return { ...found, ...await search(files, items, query, call) };
    const notebooks = items.slice(0, MAX_LISTED).flatMap(({ key, target = key, facts }) => {
      const { size, modified } = facts() ?? {};
      const kernel = workspace.find(target)?.kernelState ?? "none";
      return size === undefined ? [] : [{ path: client.show(key), size, modified, kernel }];
    });
    return { ...found, notebooks };
  },
  present(data, reply) {
    const place = `${countOf(data.total, "notebook")} in ${data.path === "." ? data.root : data.path}`;
    if (data.isPartial) reply.add("There are too many folders to look through; pass a subfolder as path.");
    if ("notebooks" in data) {
      reply.add(`${place}.${data.total === 0 ? " open_notebook with create: true makes one." : ""}`);
      const lines = data.notebooks.map(({ path, size, modified, kernel }) =>
        `${path} (${formatSize(size)}, ${modified?.slice(0, 16)}Z${kernel === "none" ? "" : `, kernel ${kernel}`})`
      );
      const count = addWhileRoom(reply, lines);
      reply.json = { ...data, notebooks: data.notebooks.slice(0, count) };
      if (count < data.total) {
        reply.add(`[… ${data.total - count} more omitted; pass a subfolder as path, or a query …]`);
      }
      return;
    }
    const { matches, more, unreadable } = data;
    reply.add(`${more ? "Over " : ""}${countOf(matches.length, "matching cell")}, of ${place}.`);
    if (unreadable.length > 0) {
      reply.add(`Could not read ${unreadable.length}, such as ${unreadable.slice(0, MAX_UNREADABLE).join(", ")}.`);
    }
    const lines = matches.map(({ path, index, cellId, line, text }) =>
      `${path} [${index}] id=${cellId} line ${line}: ${text}`
    );
    if (addWhileRoom(reply, lines) < lines.length || more) {
      reply.add("[… more omitted; narrow the query or the path …]");
    }
  },
});
