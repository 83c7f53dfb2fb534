/** Notes that show a notebook's cell. */
import { basename } from "node:path";
import { asFailure, type Failure } from "../failure.ts";
import type { Cell } from "../notebook/cell.ts";
import type { Notebook } from "../notebook/notebook.ts";
import { oneLine } from "../present/outputs/clip.ts";
import type { Client } from "../workspace/client.ts";
import { exportText } from "../workspace/export_file.ts";
import type { LiveNotebook } from "../workspace/live_notebook.ts";
import type { Draft } from "./draft.ts";
import { fingerprintOf, pinnedOutputs, pinnedPart, renderCell, titleFor, withPinnedPart } from "./pin_content.ts";
import type { Note, NoteSource, PinState } from "./types.ts";

export type CellSource = NoteSource & { readonly notebook: string; readonly cellId: string };

/** A cell as it is now, ready to go into a note. */
export interface Pin {
  readonly title: string;
  readonly source: CellSource;
  readonly blocks: readonly string[];
}

export function isCellSource(source?: NoteSource): source is CellSource {
  return source?.notebook !== undefined && source.cellId !== undefined;
}

/** A cell without a stored id has a new handle on each host, and is then known by its source. */
function findCell({ cells }: Notebook, { cellId, rev }: CellSource): Cell | undefined {
  return cells.find(({ id }) => id === cellId) ?? cells.find((cell) => !cell.hasStoredId && cell.rev === rev);
}

export async function takePin(live: LiveNotebook, client: Client, wanted: CellSource): Promise<Pin> {
  await live.saver.flush();
  const notebook = await live.document.read();
  const cell = findCell(notebook, wanted) ?? notebook.require(wanted.cellId);
  const { metadata, language } = notebook;
  const files = client.sourceOf(wanted.notebook).files ?? client.root.files;
  const blocks = await renderCell(
    cell,
    wanted.output,
    (content) => exportText(files, live.path, { metadata, language, cells: [content] }, "markdown"),
  );
  const path = client.show(live.path);
  const source = {
    notebook: path,
    cellId: cell.id,
    rev: cell.rev,
    label: basename(path),
    text: oneLine(cell.source, 200),
    output: wanted.output,
    shown: fingerprintOf(pinnedOutputs(cell, wanted.output)),
  };
  return { title: titleFor(cell), source, blocks };
}

/** Gives the body with the pin in it, and adds the pin's figures to the draft. */
export function bodyWithPin(draft: Draft, noteId: string, body: string, { blocks, source }: Pin): string {
  return withPinnedPart(body, pinnedPart(blocks, { noteId, ...source }, (key, bytes) => draft.write(key, bytes)));
}

/** By cell, then by the output that was pinned. */
const fingerprints = new WeakMap<Cell, Map<number | undefined, string>>();

function pinState(source: CellSource, notebook: Notebook | Failure): PinState {
  if ("code" in notebook) return notebook.code === "not_found" && !source.notebook.includes("://") ? "gone" : "unknown";
  const cell = findCell(notebook, source);
  if (!cell) return "gone";
  const known = fingerprints.get(cell) ?? fingerprints.set(cell, new Map()).get(cell)!;
  if (!known.has(source.output)) known.set(source.output, fingerprintOf(pinnedOutputs(cell, source.output)));
  const shown = known.get(source.output);
  return (source.rev ?? cell.rev) === cell.rev && (source.shown ?? shown) === shown ? "current" : "changed";
}

/** By note id, for those notes that have a cell as their source. `read` is called once for each notebook. */
export async function pinStates(
  notes: Iterable<Note>,
  read: (path: string) => Promise<Notebook>,
): Promise<Record<string, PinState>> {
  const pinned = [...notes].flatMap(({ id, source }) => isCellSource(source) ? [{ id, source }] : []);
  const groups = [...Map.groupBy(pinned, ({ source }) => source.notebook)].map(async ([path, pins]) => {
    const notebook = await Promise.resolve(path).then(read).catch(asFailure);
    return pins.map(({ id, source }) => [id, pinState(source, notebook)] as const);
  });
  return Object.fromEntries((await Promise.all(groups)).flat());
}
