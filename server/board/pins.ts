/** Notes that show a notebook's cell. */
import { basename } from "node:path";
import { withStandaloneMaths } from "../common/html/standalone_maths.ts";
import type { Cell } from "../common/notebook/cell.ts";
import type { Notebook } from "../common/notebook/notebook.ts";
import { oneLine } from "../common/outputs/clip.ts";
import { knownSecrets } from "../common/secrets/known_secrets.ts";
import type { Client } from "../clients/client.ts";
import { exportText } from "../export/export_file.ts";
import type { LiveNotebook } from "../live/live_notebook.ts";
import type { PendingChange } from "./pending_change.ts";
import { linkTo, pinnedText, renderCell, titleFor } from "./pin_content.ts";
import { identifyOutput, shownBy } from "./pin_outputs.ts";
import { outputToRefresh } from "./pin_refresh.ts";
import { withPinnedPart } from "./pinned_part.ts";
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
function atPath(source: CellSource, notebook: string): Pick<CellSource, "notebook" | "label"> {
  return { notebook, label: source.label === basename(source.notebook) ? basename(notebook) : source.label };
}

function showsSame(cell: Cell, source: CellSource): boolean {
  return cell.outputs.length > 0 && source.shown !== undefined && shownBy(cell, source) === source.shown;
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
      : cell.rev === source.rev && shownBy(cell, source) === source.shown
  );
}

/** For a refresh, `oldBody` is that of the note whose source is `wanted`. */
export async function takePin(live: LiveNotebook, client: Client, wanted: CellSource, oldBody?: string): Promise<Pin> {
  await live.saver.flush();
  const notebook = await live.sync.read();
  const cell = findCell(notebook, wanted) ?? notebook.require(wanted.cellId);
  const output = oldBody === undefined ? wanted.output : await outputToRefresh(live, cell, wanted, oldBody);
  const { metadata, language } = notebook;
  const files = client.sourceOf(wanted.notebook).files ?? client.root.files;
  knownSecrets.addEnvironment(client.grant.env);
  await live.secrets.settle();
  const proseIn = (cells: readonly Cell[]): string[] =>
    cells.flatMap((one) => one.type === "markdown" ? one.source : []);
  const [all, above] = [notebook.cells, notebook.cells.slice(0, notebook.cells.indexOf(cell))].map(proseIn);
  const blocks = await renderCell(cell, output, async (content) => {
    const markdown = await exportText(files, live.path, { metadata, language, cells: [content] }, "markdown");
    return withStandaloneMaths(markdown, all, above);
  });
  const path = client.show(live.path);
  const source = {
    notebook: path,
    cellId: cell.id,
    rev: cell.rev,
    index: cell.hasStoredId ? undefined : notebook.cells.indexOf(cell),
    label: basename(path),
    text: oneLine(cell.source, EXCERPT),
    ...identifyOutput(cell, output),
  };
  return { title: titleFor(cell), source, blocks, from: live.path };
}

/** The body and source of a note with the pin in it. The pin's figures are added to the pending change. */
export function withPin(
  pending: PendingChange,
  { id, body, source: old }: { id: string; body: string; source?: CellSource },
  { blocks, source, from }: Pin,
): { body: string; source: CellSource } {
  pending.pinnedFrom = from;
  const text = pinnedText(blocks, id, (key, bytes) => pending.write(key, bytes));
  const { body: filled, written } = withPinnedPart(body, text, source, old);
  return { body: filled, source: { ...source, ...old && atPath(old, source.notebook), written } };
}

/** What changes in a pinned note when its notebook gets this path. */
export function relinked({ source, body }: PinnedNote, notebook: string): { body: string; source: CellSource } {
  const moved = { ...source, ...atPath(source, notebook) };
  return { body: body.replace(`\n${linkTo(source)}\n`, () => `\n${linkTo(moved)}\n`), source: moved };
}
