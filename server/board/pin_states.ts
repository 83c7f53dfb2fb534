/** Tells how pinned cells differ from their notes. */
import { within } from "../common/delay.ts";
import { Failure } from "../common/failure.ts";
import type { Notebook } from "../common/notebook/notebook.ts";
import type { RootSource } from "../live/source.ts";
import { NAMED_PATH } from "../common/named_path.ts";
import { findPinnedNotebook, isMissing, type NotebookReader } from "./moved_notebook.ts";
import { shownBy } from "./pin_outputs.ts";
import { findCell, isPinned } from "./pins.ts";
import type { BoardView, CellPlace, CellSource, Note, PinState } from "../common/board/types.ts";

/** A server that does not answer should not hold up the board. */
const SERVER_PATIENCE_MS = 2_000;

function stateOf(
  source: CellSource,
  found?: { path: string; notebook: Notebook | Failure },
): { state: PinState; place?: CellPlace } {
  if (!found) return { state: "unknown" };
  const { path, notebook } = found;
  if (notebook instanceof Failure) return { state: isMissing(path, notebook) ? "missing" : "unknown" };
  const cell = findCell(notebook, source);
  const [isMoved, cellId] = [path !== source.notebook, cell?.id ?? source.cellId];
  const place = isMoved || cellId !== source.cellId ? { notebook: path, cellId } : undefined;
  if (!cell) return { state: "gone", place };
  const shown = shownBy(cell, source);
  const isSame = (source.rev ?? cell.rev) === cell.rev && (source.shown ?? shown) === shown;
  return { state: !isSame ? "changed" : isMoved ? "moved" : "current", place };
}

/** For those notes that have a cell as their source. */
export async function pinStates(
  root: RootSource,
  notes: Iterable<Note>,
  read: NotebookReader,
): Promise<Pick<BoardView, "pins" | "pinnedCells">> {
  const byNotebook = Map.groupBy([...notes].filter(isPinned), ({ source }) => source.notebook);
  const groups = [...byNotebook].map(async ([path, pinned]) => {
    const finding = findPinnedNotebook(root, pinned, read);
    const found = await (NAMED_PATH.test(path) ? within(SERVER_PATIENCE_MS, finding) : finding);
    return pinned.map(({ id, source }) => ({ id, ...stateOf(source, found) }));
  });
  const all = (await Promise.all(groups)).flat();
  return {
    pins: Object.fromEntries(all.map(({ id, state }) => [id, state])),
    pinnedCells: Object.fromEntries(all.flatMap(({ id, place }) => place ? [[id, place]] : [])),
  };
}
