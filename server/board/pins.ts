/** Notes that show a notebook's cell. */
import { basename } from "node:path";
import { asFailure, type Failure } from "../failure.ts";
import type { Cell } from "../notebook/cell.ts";
import type { Notebook } from "../notebook/notebook.ts";
import { oneLine } from "../outputs/clip.ts";
import type { Client } from "../workspace/client.ts";
import { exportText } from "../workspace/export_file.ts";
import type { LiveNotebook } from "../workspace/live_notebook.ts";
import type { Draft } from "./draft.ts";
import { fingerprintOf, pinnedOutputs, pinnedPart, renderCell, titleFor, withPinnedPart } from "./pin_content.ts";
import type { BoardView, CellSource, Note, NoteSource, PinState } from "./types.ts";

const EXCERPT = 200;
const FIRST_WORDS = 20;

/** A cell as it is now, ready to go into a note. */
export interface Pin {
  readonly title: string;
  readonly source: CellSource;
  readonly blocks: readonly string[];
}

export function isCellSource(source?: NoteSource): source is CellSource {
  return source?.notebook !== undefined && source.cellId !== undefined;
}

/** By cell, then by the output that was pinned. */
const fingerprints = new WeakMap<Cell, Map<number | undefined, string>>();

function shownBy(cell: Cell, output?: number): string {
  const known = fingerprints.get(cell) ?? fingerprints.set(cell, new Map()).get(cell)!;
  if (!known.has(output)) known.set(output, fingerprintOf(pinnedOutputs(cell, output)));
  return known.get(output)!;
}

/**
 * A cell without a stored id may have another handle on each host. It is then the nearest with the same source, or
 * failing that the same outputs, or the one that still has its place and its first words.
 */
function findCell({ cells }: Notebook, { cellId, rev, index, output, shown, text = "" }: CellSource): Cell | undefined {
  const named = cells.find(({ id }) => id === cellId);
  if (named || index === undefined) return named;
  const byNearness = [...cells.keys()].sort((a, b) => Math.abs(a - index) - Math.abs(b - index)).map((at) => cells[at]);
  const twins = byNearness.filter((cell) => cell.rev === rev);
  const showsSame = (cell: Cell): boolean => cell.outputs.length > 0 && shownBy(cell, output) === shown;
  const beginsAlike = text !== "" &&
    oneLine(cells[index]?.source ?? "", EXCERPT).startsWith(text.slice(0, FIRST_WORDS));
  return twins.find(showsSame) ?? twins[0] ?? byNearness.find(showsSame) ?? (beginsAlike ? cells[index] : undefined);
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
    index: cell.hasStoredId ? undefined : notebook.cells.indexOf(cell),
    label: basename(path),
    text: oneLine(cell.source, EXCERPT),
    output: wanted.output,
    shown: shownBy(cell, wanted.output),
  };
  return { title: titleFor(cell), source, blocks };
}

/** Gives the body with the pin in it, and adds the pin's figures to the draft. */
export function bodyWithPin(draft: Draft, noteId: string, body: string, { blocks, source }: Pin): string {
  return withPinnedPart(body, pinnedPart(blocks, noteId, source, (key, bytes) => draft.write(key, bytes)));
}

function pinState(source: CellSource, notebook: Notebook | Failure): { state: PinState; cell?: Cell } {
  if ("code" in notebook) {
    return { state: notebook.code === "not_found" && !source.notebook.includes("://") ? "gone" : "unknown" };
  }
  const cell = findCell(notebook, source);
  if (!cell) return { state: "gone" };
  const shown = shownBy(cell, source.output);
  const isSame = (source.rev ?? cell.rev) === cell.rev && (source.shown ?? shown) === shown;
  return { state: isSame ? "current" : "changed", cell };
}

/** For those notes that have a cell as their source. `read` is called once for each notebook. */
export async function pinStates(
  notes: Iterable<Note>,
  read: (path: string) => Promise<Notebook>,
): Promise<Pick<BoardView, "pins" | "pinnedCells">> {
  const pinned = [...notes].flatMap(({ id, source }) => isCellSource(source) ? [{ id, source }] : []);
  const groups = [...Map.groupBy(pinned, ({ source }) => source.notebook)].map(async ([path, pins]) => {
    const notebook = await Promise.resolve(path).then(read).catch(asFailure);
    return pins.map((pin) => ({ ...pin, ...pinState(pin.source, notebook) }));
  });
  const found = (await Promise.all(groups)).flat();
  return {
    pins: Object.fromEntries(found.map(({ id, state }) => [id, state])),
    pinnedCells: Object.fromEntries(
      found.flatMap(({ id, source, cell }) => cell && cell.id !== source.cellId ? [[id, cell.id]] : []),
    ),
  };
}
