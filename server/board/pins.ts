/** Notes that show a notebook's cell. */
import { basename } from "node:path";
import type { Cell } from "../common/notebook/cell.ts";
import type { Notebook } from "../common/notebook/notebook.ts";
import { oneLine } from "../common/outputs/clip.ts";
import { knownSecrets } from "../common/secrets/known_secrets.ts";
import type { Client } from "../clients/client.ts";
import { exportText } from "../export/export_file.ts";
import type { LiveNotebook } from "../live/live_notebook.ts";
import type { PendingChange } from "./pending_change.ts";
import { fingerprintOf, pinnedOutputs, pinnedPart, renderCell, titleFor, withPinnedPart } from "./pin_content.ts";
import type { CellSource, Note } from "../common/board/types.ts";

const EXCERPT = 200;
const FIRST_WORDS = 20;

/** A cell as it is now, ready to go into a note. */
export interface Pin {
  readonly title: string;
  readonly source: CellSource;
  readonly blocks: readonly string[];
  /** The notebook's key. */
  readonly from: string;
}

export type PinnedNote = Note & { readonly source: CellSource };

export function isPinned(note: Note): note is PinnedNote {
  return note.source?.notebook !== undefined && note.source.cellId !== undefined;
}

/** The keys of a source whose notebook has this path now. A label that someone chose stays. */
export function atPath(source: CellSource, notebook: string): Pick<CellSource, "notebook" | "label"> {
  return { notebook, label: source.label === basename(source.notebook) ? basename(notebook) : source.label };
}

/** By cell, then by the output that was pinned. */
const fingerprints = new WeakMap<Cell, Map<number | undefined, string>>();

export function shownBy(cell: Cell, output?: number): string {
  const known = fingerprints.get(cell) ?? fingerprints.set(cell, new Map()).get(cell)!;
  if (!known.has(output)) known.set(output, fingerprintOf(pinnedOutputs(cell, output)));
  return known.get(output)!;
}

function showsSame(cell: Cell, { output, shown }: CellSource): boolean {
  return cell.outputs.length > 0 && shownBy(cell, output) === shown;
}

function beginsAlike(cell: Cell | undefined, { text = "" }: CellSource): boolean {
  return text !== "" && oneLine(cell?.source ?? "", EXCERPT).startsWith(text.slice(0, FIRST_WORDS));
}

/**
 * A cell without a stored id may have another handle on each host. It is then the nearest with the same source, or
 * failing that the same outputs, or the one that still has its place and its first words.
 */
export function findCell({ cells }: Notebook, source: CellSource): Cell | undefined {
  const { cellId, rev, index } = source;
  const named = cells.find(({ id }) => id === cellId);
  if (named || index === undefined) return named;
  const byNearness = [...cells.keys()].sort((a, b) => Math.abs(a - index) - Math.abs(b - index)).map((at) => cells[at]);
  const twins = byNearness.filter((cell) => cell.rev === rev);
  const showing = (some: readonly Cell[]): Cell | undefined => some.find((cell) => showsSame(cell, source));
  return showing(twins) ?? twins[0] ?? showing(byNearness) ??
    (beginsAlike(cells[index], source) ? cells[index] : undefined);
}

/** In a notebook that may be another. An id such as `imports`, or a common line of code, proves nothing by itself. */
export function hasPinnedCell({ cells }: Notebook, source: CellSource): boolean {
  return cells.some((cell) =>
    source.index === undefined
      ? cell.id === source.cellId && (cell.rev === source.rev || showsSame(cell, source) || beginsAlike(cell, source))
      : cell.rev === source.rev && shownBy(cell, source.output) === source.shown
  );
}

export async function takePin(live: LiveNotebook, client: Client, wanted: CellSource): Promise<Pin> {
  await live.saver.flush();
  const notebook = await live.sync.read();
  const cell = findCell(notebook, wanted) ?? notebook.require(wanted.cellId);
  const { metadata, language } = notebook;
  const files = client.sourceOf(wanted.notebook).files ?? client.root.files;
  knownSecrets.addEnvironment(client.grant.env);
  await live.secrets.settle();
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
  return { title: titleFor(cell), source, blocks, from: live.path };
}

/** Gives the body with the pin in it, and adds the pin's figures to the pending change. */
export function bodyWithPin(
  pending: PendingChange,
  noteId: string,
  body: string,
  { blocks, source, from }: Pin,
): string {
  pending.pinnedFrom = from;
  return withPinnedPart(body, pinnedPart(blocks, noteId, source, (key, bytes) => pending.write(key, bytes)));
}
