/** Puts notes on canvases and arranges them, and makes and deletes canvases. */
import { Failure } from "../../common/failure.ts";
import type { Call } from "../../clients/call.ts";
import { boardOf } from "../board.ts";
import type { CanvasEditor } from "../canvas_editor.ts";
import { Canvas, isNoteNode } from "../canvas_file.ts";
import { checkNewCanvasName } from "../checks.ts";
import { nameNotes } from "../summaries.ts";
import type { PendingChange } from "../pending_change.ts";
import { canvasKey } from "../folder.ts";
import { lostEdges, readEntries } from "../history.ts";
import { align, type AlignSide, distribute, order, rearrange } from "../layout.ts";
import type { Point } from "../../common/board/space.ts";
import { isVersion } from "../state.ts";
import type { CanvasChanged, CanvasNode, Changed } from "../../common/board/types.ts";

const PAST = { rearrange: "rearranged", ordered: "ordered", align: "aligned", distribute: "distributed" } as const;

interface OnCanvas {
  readonly ids: readonly string[];
  readonly canvas?: string;
}

export function placeNotes(input: OnCanvas & { at?: Point }, { client }: Call): Promise<CanvasChanged> {
  const board = boardOf(client);
  return board.change(client, async (pending) => {
    const canvas = pending.canvas(input.canvas);
    const notes = [...new Set(input.ids)].map((id) => pending.state.note(id));
    const returning = notes.map(({ id }) => id).filter((id) => !canvas.nodes.get(id));
    canvas.place(notes, input.at);
    canvas.reconnect(returning, lostEdges(await readEntries(board.folder), pending.keyOfCanvas(canvas.name)));
    pending.summary = { verb: "put", object: nameNotes(notes), canvas: canvas.name };
    return canvas.outcome;
  });
}

export function removeNotes(input: OnCanvas, { client }: Call): Promise<CanvasChanged> {
  return boardOf(client).change(client, (pending) => {
    const canvas = pending.canvas(input.canvas);
    // A card whose note is gone can be taken off too. An id that is neither a card's nor a note's is a mistake.
    const ids = [...new Set(input.ids)].filter((id) => isNoteNode(canvas.nodes.get(id)) || !pending.state.note(id));
    canvas.removeNodes(ids);
    const object = nameNotes(ids.map((id) => pending.state.notes.get(id) ?? { title: id }));
    pending.summary = { verb: "took", object, canvas: canvas.name };
    return canvas.outcome;
  });
}

function cardsOn(canvas: CanvasEditor, ids?: readonly string[]): CanvasNode[] {
  if (!ids) return canvas.nodes.all.filter(isNoteNode);
  if (new Set(ids).size < ids.length) throw new Failure("invalid_arguments", "ids has an id twice. Give each once.");
  return ids.map((id) => {
    const node = canvas.nodes.get(id);
    if (isNoteNode(node)) return node;
    throw new Failure("not_found", `No note ${JSON.stringify(id)} is on ${canvas.name}. noteboard_add puts one there.`);
  });
}

interface LayoutInput extends Partial<OnCanvas> {
  readonly action: "rearrange" | "ordered" | "align" | "distribute";
  readonly canvasVersion: string;
  readonly columns?: number;
  readonly side?: AlignSide;
  readonly direction?: "horizontal" | "vertical";
}

export function layOut(input: LayoutInput, { client }: Call): Promise<CanvasChanged> {
  const { action, ids } = input;
  if (action === "ordered" && !ids) throw new Failure("invalid_arguments", "ordered needs ids, in the order you want.");
  return boardOf(client).change(client, (pending) => {
    const canvas = pending.canvas(input.canvas);
    if (!isVersion(input.canvasVersion, pending.state.canvas(canvas.name).version)) {
      throw new Failure(
        "revision_conflict",
        `The canvas ${canvas.name} has changed since that version. noteboard_query gives it as it is now.`,
      );
    }
    const cards = cardsOn(canvas, ids);
    const tagOf = (node: CanvasNode): string | undefined =>
      isNoteNode(node) ? pending.state.notes.get(node.id)?.tags[0] ?? "" : undefined;
    if (action === "rearrange") rearrange(canvas, cards, tagOf);
    else if (action === "ordered") order(canvas, cards, input.columns);
    else if (action === "align") align(canvas, cards, input.side ?? "left");
    else distribute(canvas, cards, input.direction);
    pending.summary = { verb: PAST[action], object: { count: cards.length, unit: "note" }, canvas: canvas.name };
    return canvas.outcome;
  });
}

function addCanvas(pending: PendingChange, name: string, content: Canvas): void {
  checkNewCanvasName(name, pending.state.canvases.keys());
  pending.write(canvasKey(name), content.bytes, { value: content });
}

export function copyCanvas(
  { name, canvas }: { name: string; canvas?: string },
  { client }: Call,
): Promise<CanvasChanged> {
  return boardOf(client).change(client, (pending) => {
    const from = pending.state.canvasName(canvas);
    const content = pending.state.canvas(from);
    addCanvas(pending, name, content);
    pending.summary = { verb: "saved", object: { canvas: from }, canvas: name };
    return { canvas: name, canvasVersion: content.version };
  });
}

/** A new canvas becomes the active one. */
export function manageCanvas(
  { action, name }: { action: "switch" | "create" | "delete"; name: string },
  { client }: Call,
): Promise<Changed & { activeCanvas: string }> {
  return boardOf(client).change(client, (pending) => {
    const { state } = pending;
    if (action === "create") addCanvas(pending, name, Canvas.EMPTY);
    const chosen = action === "create" ? name : state.canvasName(name);
    if (action !== "switch") pending.summary = { verb: `${action}d`, object: { canvas: chosen } };
    if (action === "delete") return { activeCanvas: pending.deleteCanvas(chosen) };
    if (chosen !== state.activeCanvas) pending.activate(chosen);
    return { activeCanvas: chosen };
  });
}
