/** Changes to what is on the canvas, other than to a note's own content. */
import { COLOR_CODES, GRID, type NoteColor } from "../../../server/common/board/choices.ts";
import { nearestClear } from "../../../server/common/board/space.ts";
import type { CanvasNode } from "../../../server/common/board/types.ts";
import { boundsOf, type Box, contains, grown, type Point, type Size } from "../canvas/geometry.ts";
import { type ItemPatch, newId } from "../model/layout.ts";
import type { Session } from "../session.ts";

const TEXT = { width: 10 * GRID, height: 2 * GRID };
const GROUP = { width: 24 * GRID, height: 16 * GRID };

/** A box of this size around a point, by default the middle of the view. */
function boxAround(session: Session, { width, height }: Size, at: Point = session.viewport.view): Box {
  return { x: session.snap(at.x - width / 2), y: session.snap(at.y - height / 2), width, height };
}

/** As `boxAround`, but moved aside if it would cover something. */
export function clearBoxNear(session: Session, size: Size, at?: Point): Box {
  const obstacles = session.model.layout.nodeList.filter(({ type }) => type !== "group");
  return nearestClear(boxAround(session, size, at), obstacles, 0);
}

/** The nodes, and whatever lies inside the groups among them. */
export function withContents({ model }: Session, nodes: readonly CanvasNode[]): CanvasNode[] {
  const groups = nodes.filter(({ type }) => type === "group");
  const inside = model.layout.nodeList.filter((node) => groups.some((group) => contains(group, node)));
  return [...new Set([...nodes, ...inside])];
}

export function place(session: Session, boxes: Iterable<[id: string, box: Box]>, { nudge = false } = {}): void {
  const nodes = [...boxes].flatMap(([id, box]) => {
    const node = session.model.layout.nodes.get(id);
    const changes = Object.entries(box).filter(([key, value]) => node && node[key] !== value);
    return changes.length > 0 ? [{ id, ...Object.fromEntries(changes) }] : [];
  });
  if (nodes.length > 0) session.edit({ nodes, nudge });
}

/** What the last step moved, and where to. */
const lastSteps = new WeakMap<Session["selection"], { ids: string[]; bounds: string }>();

/** While the steps go on, a group keeps the contents that it began with, and takes none that it passes over. */
function nudged(session: Session): CanvasNode[] {
  const last = lastSteps.get(session.selection);
  const goesOn = last?.bounds === JSON.stringify(boundsOf(session.selectedNodes));
  const nodes = withContents(session, session.selectedNodes);
  return goesOn ? nodes.filter(({ id }) => last.ids.includes(id)) : nodes;
}

/** Moves the selection by a step of the grid, or with `isResizing` its right or bottom side. */
export function nudge(session: Session, direction: Point, isResizing = false): void {
  const [across, down] = [direction.x * GRID, direction.y * GRID];
  const nodes = isResizing ? session.selectedNodes : nudged(session);
  place(
    session,
    nodes.map(({ id, x, y, width, height }) => [
      id,
      isResizing
        ? { x, y, width: Math.max(2 * GRID, width + across), height: Math.max(2 * GRID, height + down) }
        : { x: x + across, y: y + down, width, height },
    ]),
    { nudge: true },
  );
  const bounds = JSON.stringify(boundsOf(session.selectedNodes));
  if (!isResizing) lastSteps.set(session.selection, { ids: nodes.map(({ id }) => id), bounds });
  session.viewport.keepInView(session.selectedNodes[0]);
}

/** It is saved only once it has text. */
export function addText(session: Session, at?: Point): void {
  const box = clearBoxNear(session, TEXT, at);
  const node: CanvasNode = { id: newId(), type: "text", text: "", ...box, noteboard: { kind: "text" } };
  session.viewport.keepInView(box);
  session.select([node.id]);
  session.captions.begin({ node });
}

export function addHeading(session: Session, tag: string): void {
  const { nodes, nodeList } = session.model.layout;
  const there = nodeList.find(({ noteboard }) => noteboard?.kind === "heading" && noteboard.sourceTag === tag);
  // Free text that was once this heading still has its id.
  const id = there?.id ?? (nodes.has(`tag:${tag}`) ? `tag:${tag}:${newId()}` : `tag:${tag}`);
  const noteboard = { kind: "heading", sourceTag: tag };
  if (!there) session.edit({ nodes: [{ id, type: "text", text: tag, ...clearBoxNear(session, TEXT), noteboard }] });
  session.reveal(id);
}

/** Around the selection, if there is one. */
export function addGroup(session: Session, at?: Point): void {
  const { selectedNodes } = session;
  const box = selectedNodes.length > 0 ? grown(boundsOf(selectedNodes), GRID) : boxAround(session, GROUP, at);
  const node: CanvasNode = { id: newId(), type: "group", ...box };
  session.edit({ nodes: [node] });
  session.select([node.id]);
  session.captions.begin({ node });
}

/** Notes keep their files. */
export function removeSelected(session: Session): void {
  const idsOf = (items: readonly { id: string }[]): string[] => items.map(({ id }) => id);
  session.edit({ removeNodes: idsOf(session.selectedNodes), removeEdges: idsOf(session.selectedEdges) });
  session.select([]);
  void session.frame.focusPart("canvas");
}

/** A note's colour is in its own file, so that it shows on every canvas. */
export async function recolor(session: Session, color: NoteColor): Promise<void> {
  const { model, selectedNodes, selectedEdges, selectedNotes } = session;
  const code = COLOR_CODES[color];
  const patch = ({ id }: { id: string }): ItemPatch => code ? { id, color: code } : { id, unset: ["color"] };
  const nodes = selectedNodes.filter((node) => !model.noteOn(node)).map(patch);
  if (nodes.length + selectedEdges.length > 0) session.edit({ nodes, edges: selectedEdges.map(patch) });
  if (selectedNotes.length === 0) return;
  await model.call("noteboard_update", () => ({
    color,
    notes: selectedNotes.map((note) => ({ id: note.id, version: (model.notes.get(note.id) ?? note).version })),
  }));
}
