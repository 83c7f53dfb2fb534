/** Takes back one entry of a board's history. */
import { nearestClear, overlaps } from "../common/board/space.ts";
import { Failure } from "../common/failure.ts";
import { versionOf } from "../files/version.ts";
import type { CanvasEditor } from "./canvas_editor.ts";
import { Canvas, type CanvasChanges, isNoteNode } from "./canvas_file.ts";
import type { PendingChange } from "./pending_change.ts";
import { ASSETS, NOTES } from "./folder.ts";
import { type BoardRecord, contentBefore, type FileRecord, recordedVersion } from "./history.ts";
import { isSame, type ItemChange, type Json, type ListEditor } from "./item_list.ts";
import { parseNote } from "./note_file.ts";
import { atPresentPath } from "./relinked_undo.ts";

/** What an item has by lying on a canvas, and that is no loss when it is removed. */
const LOOKS = ["x", "y", "width", "height", "color"];

/** What changes in a card that grows with its text, and in those that make room for it. */
const GROWTH = ["y", "height"];

const CHANGED_BY_OTHERS = {
  en: "That cannot be undone, because it has been changed since. Undo again to go past it.",
  zh: "此内容之后又有改动，无法撤销。再次撤销可跳过它。",
};

function isGrowth({ before, after }: ItemChange): boolean {
  return before !== null && after !== null && Object.keys({ ...before, ...after }).every((key) => GROWTH.includes(key));
}

/** Takes back each key that is still as the change left it. What someone has changed since is theirs. */
function revertItems(list: ListEditor<{ id: string }>, changes: readonly ItemChange[]): string[] {
  const toRemove: string[] = [];
  for (const { id, before, after, index } of changes) {
    const now = list.jsonOf(id);
    const isAsLeft = (key: string): boolean => isSame(now![key], after![key]);
    if (!now) {
      if (!after) list.set(id, before!, index);
    } else if (!before) {
      if (Object.keys(now).every((key) => LOOKS.includes(key) || isAsLeft(key))) toRemove.push(id);
    } else if (after) {
      const keys = Object.keys({ ...before, ...after });
      // Half of a move would leave the node where nobody put it.
      const isMoved = keys.some((key) => ["x", "y"].includes(key) && !isAsLeft(key));
      const own = keys.filter((key) => isAsLeft(key) && !(isMoved && ["x", "y"].includes(key)));
      list.set(id, Object.fromEntries(own.map((key) => [key, before[key]])) as Json);
    }
  }
  return toRemove;
}

/** Whether `revertItems` would take back all of the changes. */
function canRevertWhole(list: ListEditor<{ id: string }>, changes: readonly ItemChange[]): boolean {
  return changes.every(({ id, before, after }) => {
    const now = list.jsonOf(id);
    if (!after || !now) return !(before && after);
    const keys = before ? Object.keys({ ...before, ...after }) : Object.keys(now).filter((key) => !LOOKS.includes(key));
    return keys.every((key) => isSame(now[key], after[key]));
  });
}

/** Moves the cards that have come back off any node that has taken their place. */
function makeRoom(canvas: CanvasEditor, returned: ReadonlySet<string>): void {
  const obstacles = canvas.nodes.all.filter(({ id, type }) => type !== "group" && !returned.has(id));
  for (const id of returned) {
    const card = canvas.nodes.get(id)!;
    if (!isNoteNode(card) || !obstacles.some((other) => overlaps(card, other))) continue;
    const { x, y } = nearestClear(card, canvas.nodes.all.filter((one) => one.type !== "group" && one.id !== id), 0);
    canvas.nodes.set(id, { x, y });
  }
}

function revertAmongOthers(canvas: CanvasEditor, { nodes, edges }: CanvasChanges): void {
  const returning = nodes.filter(({ id, after }) => !after && !canvas.nodes.get(id)).map(({ id }) => id);
  for (const id of revertItems(canvas.edges, edges)) canvas.edges.remove(id);
  canvas.removeNodes(revertItems(canvas.nodes, nodes));
  makeRoom(canvas, new Set(returning));
  for (const { id } of edges) {
    const edge = canvas.edges.get(id);
    if (edge && !(canvas.nodes.get(edge.fromNode) && canvas.nodes.get(edge.toNode))) canvas.edges.remove(id);
  }
}

function inverse({ nodes, edges }: CanvasChanges, canvas: Canvas): CanvasChanges {
  const turn = (changes: readonly ItemChange[], list: Canvas["nodes" | "edges"]): ItemChange[] =>
    changes.map(({ id, before, after }) => ({
      id,
      before: after,
      after: before,
      index: before ? undefined : list.indexOf(id),
    }));
  return { nodes: turn(nodes, canvas.nodes), edges: turn(edges, canvas.edges) };
}

/** Puts back the very bytes that the file had. */
function revertFile(pending: PendingChange, file: FileRecord, canvasName?: string): void {
  const bytes = contentBefore(file, pending.read(file.path));
  if (recordedVersion(bytes) !== file.before) {
    throw new Failure("invalid_file", `History's copy of ${file.path} is damaged. Look in version control.`);
  }
  if (canvasName !== undefined && !bytes) return void pending.deleteCanvas(canvasName);
  const canvas = canvasName !== undefined && pending.state.canvases.get(canvasName);
  const items = canvas instanceof Canvas && file.items ? inverse(file.items, canvas) : undefined;
  pending.write(file.path, bytes, {
    items,
    value: bytes && file.path.startsWith(NOTES) ? parseNote(bytes, file.path) ?? undefined : undefined,
  });
}

/**
 * Refuses if one of the entry's notes has changed since, or a node or edge that it changed. With `amongOthers`, those
 * on a canvas may have, and what is left of the entry's own change is taken back.
 */
export function revert(
  pending: PendingChange,
  { entry, what, files: recorded }: BoardRecord,
  entries: readonly BoardRecord[],
  { amongOthers = false } = {},
): void {
  const { state } = pending;
  const later = entries.filter((other) => other.entry > entry);
  const notePaths = new Set([...state.notes.values()].map(({ path }) => path));
  const files = recorded.map((file) => {
    const now = notePaths.has(file.path) && pending.read(file.path);
    return now && versionOf(now) !== file.after ? atPresentPath(file, now, later) : file;
  });
  const canvasNames = new Map([...state.canvases.keys()].map((name) => [pending.keyOfCanvas(name), name]));
  const changed = files.filter(({ path, after }) => recordedVersion(pending.read(path)) !== after);
  const editorOf = ({ path }: FileRecord): CanvasEditor | undefined =>
    state.canvases.get(canvasNames.get(path)!) instanceof Canvas ? pending.canvas(canvasNames.get(path)) : undefined;
  const hasNotes = files.some(({ path }) => path.startsWith(NOTES));
  const inTheWay = changed.filter((file) => {
    // A figure's name follows its content, so one that is there again is the same.
    if (!file.items) return !(file.path.startsWith(ASSETS) && file.after === null);
    const canvas = editorOf(file);
    // A note needs no canvas, and comes back to the library.
    if (!canvas) return !hasNotes;
    // That a card grew with its text, and has been moved since, is no reason to keep the text.
    if (hasNotes && file.items.nodes.every(isGrowth)) return false;
    return !amongOthers &&
      !(canRevertWhole(canvas.nodes, file.items.nodes) && canRevertWhole(canvas.edges, file.items.edges));
  });
  if (inTheWay.length > 0) {
    throw new Failure(
      "revision_conflict",
      `Entry ${entry} (${what}) was not undone: ${
        inTheWay.slice(0, 5).map(({ path }) => path).join(", ")
      } changed since. ` +
        (amongOthers ? "Undo again to go past it." : "Restore the later entries first, or make the change anew."),
      { forPerson: amongOthers ? CHANGED_BY_OTHERS : undefined },
    );
  }
  const figures = files.filter(({ path }) => path.startsWith(ASSETS));
  for (const file of files) {
    if (!changed.includes(file)) {
      if (!figures.includes(file)) revertFile(pending, file, canvasNames.get(file.path));
    } else if (editorOf(file)) revertAmongOthers(editorOf(file)!, file.items!);
  }
  for (const file of figures) if (file.before !== null || !pending.isShown(file.path)) revertFile(pending, file);

  // The entry's notes may have been put on other canvases since.
  const paths = new Set(files.map(({ path }) => path));
  for (const { id, path, color } of state.notes.values()) {
    if (!paths.has(path)) continue;
    const note = pending.noteAt(path);
    for (const canvas of pending.canvasesWith(id)) {
      if (!note) canvas.removeNodes([id]);
      else if (note.color !== color) canvas.follow(note);
    }
  }
  pending.undoes = entry;
}
