/** What a page shows of a board. */
import { Failure } from "../common/failure.ts";
import { Canvas } from "./canvas_file.ts";
import type { BoardState } from "./state.ts";
import type { BoardView } from "../common/board/types.ts";

export type FileView = Omit<BoardView, "pins" | "pinnedCells" | "settings">;

/** With one canvas, by default the active one. If that cannot be read it is shown empty, and `problem` says why. */
export function viewOf(state: BoardState, wanted?: string): { view: FileView; problem?: Failure } {
  const name = wanted || state.activeCanvas;
  let canvas = Canvas.EMPTY;
  let problem: Failure | undefined;
  try {
    canvas = state.canvas(name);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    problem = error;
  }
  const view = {
    canvas: name,
    canvasVersion: canvas.version,
    canvases: [...state.canvases.keys()],
    activeCanvas: state.activeCanvas,
    nodes: canvas.nodes.items,
    edges: canvas.edges.items,
    notes: Array.from(state.notes.values(), (note) => state.listed(note)),
    broken: state.broken,
  };
  return { view, problem };
}
