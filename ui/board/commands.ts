/// <reference lib="dom" />
/** Every command, once: the keyboard, the menus, the bars and the help sheet all read this table. */
import * as icons from "lucide";
import { chordOf, isComposing } from "../kit/keys.ts";
import { deleteCanvas, layOut, newCanvas, saveAs, undo } from "./actions/canvases.ts";
import { connect, reverseEdges, selectNextEdge } from "./actions/edges.ts";
import { addGroup, addText, nudge, removeSelected } from "./actions/nodes.ts";
import { addNote, deleteNotes, isEditable, openItem } from "./actions/notes.ts";
import { walk } from "./actions/walking.ts";
import { OUTWARD, type Point } from "./canvas/geometry.ts";
import { showHelp } from "./help.ts";
import { Filter } from "./model/filter.ts";
import type { Session, Sheet } from "./session.ts";

export interface Command {
  /** Such as "Mod-Shift-z". "Arrow" stands for all four, and `run` is given its direction. */
  readonly keys?: readonly string[];
  /** Whether the keys also work off the canvas: in the bars, or in fields too. */
  readonly reach?: "bars" | "fields";
  readonly icon?: icons.IconNode;
  /** Whether a double click on its button counts as one. */
  readonly isOnce?: boolean;
  /** Whether it is still offered when the board is read-only. */
  readonly reads?: boolean;
  readonly when?: (session: Session) => boolean;
  readonly isOn?: (session: Session) => boolean;
  /** `point` is an arrow's direction, or the place of a context menu. */
  readonly run: (session: Session, point?: Point) => unknown;
}

const ZOOM_STEP = 1.25;
const PAN_STEP = 120;
const ARROWS: Record<string, Point> = {
  ArrowUp: OUTWARD.top,
  ArrowRight: OUTWARD.right,
  ArrowDown: OUTWARD.bottom,
  ArrowLeft: OUTWARD.left,
};

const first = ({ selection }: Session): string => [...selection][0];
const count = (s: Session): number => s.selectedNodes.length + s.selectedEdges.length;
const hasNodes = (s: Session): boolean => s.selectedNodes.length > 0;
const isOneNote = (s: Session): boolean => count(s) === 1 && s.selectedNotes.length === 1;
const noteIds = (s: Session): string[] => s.selectedNotes.map(({ id }) => id);

function sheet(name: Sheet, icon: icons.IconNode): Command {
  const isOn = (s: Session): boolean => s.sheet === name && !s.drafts.open;
  return { icon, reads: true, isOn, run: (s) => s.showSheet(isOn(s) ? undefined : name) };
}

function align(side: "left" | "top", icon: icons.IconNode): Command {
  return {
    icon,
    when: (s) => noteIds(s).length > 1,
    run: (s) => layOut(s, { action: "align", ids: noteIds(s), side }),
  };
}

/** Takes back one thing at a time, the most passing first. */
function escape(s: Session): void {
  if (s.passing.link) s.showPassing({});
  else if (s.drafts.open || s.sheet) s.closeSheet();
  else if (s.selection.size > 0) s.select([]);
  else s.set({ filter: new Filter() });
}

const table = {
  newNote: { keys: ["n"], icon: icons.StickyNote, isOnce: true, run: addNote },
  newText: { keys: ["t"], icon: icons.Type, isOnce: true, run: addText },
  newGroup: { keys: ["g"], icon: icons.SquareDashed, isOnce: true, run: addGroup },
  groupSelection: { icon: icons.Group, when: (s) => s.selectedNodes.length > 1, run: (s) => addGroup(s) },
  finishEdge: { keys: ["Enter"], when: (s) => Boolean(s.passing.link), run: (s) => connect(s, s.passing.link) },
  edit: {
    keys: ["Enter", "F2"],
    icon: icons.Pencil,
    when: (s) => isOneNote(s) || (count(s) === 1 && isEditable(s, first(s))),
    run: (s) => openItem(s, first(s)),
  },
  read: {
    keys: ["Enter"],
    icon: icons.BookOpen,
    reads: true,
    when: (s) => s.isReadOnly && isOneNote(s),
    run: (s) => openItem(s, first(s)),
  },
  connect: {
    keys: ["c"],
    icon: icons.Spline,
    when: (s) => count(s) === 1 && hasNodes(s),
    run(s) {
      s.showPassing({ link: { node: s.selectedNodes[0].id } });
      return s.frame.focusPart("canvas");
    },
  },
  nextEdge: { keys: ["e"], reads: true, when: (s) => count(s) === 1, run: selectNextEdge },
  reverse: { icon: icons.ArrowLeftRight, when: (s) => s.selectedEdges.length > 0, run: reverseEdges },
  alignLeft: align("left", icons.AlignStartVertical),
  alignTop: align("top", icons.AlignStartHorizontal),
  distribute: {
    icon: icons.AlignHorizontalSpaceAround,
    when: (s) => noteIds(s).length > 2,
    run: (s) => layOut(s, { action: "distribute", ids: noteIds(s) }),
  },
  sendToComposer: {
    icon: icons.MessageSquarePlus,
    reads: true,
    when: (s) => Boolean(s.frame.host) && s.selectedNotes.length > 0,
    run: (s) => s.flush().then(() => s.frame.host!.sendToComposer(s.selectedNotes)),
  },
  remove: { keys: ["Delete", "Backspace"], icon: icons.CircleMinus, when: (s) => count(s) > 0, run: removeSelected },
  deleteNotes: { icon: icons.Trash2, when: (s) => noteIds(s).length > 0, run: (s) => deleteNotes(s, s.selectedNotes) },
  undo: { keys: ["Mod-z"], reach: "bars", icon: icons.Undo2, run: (s) => undo(s) },
  redo: { keys: ["Mod-Shift-z", "Mod-y"], reach: "bars", icon: icons.Redo2, run: (s) => undo(s, true) },

  walk: { keys: ["Arrow"], reads: true, run: (s, direction) => walk(s, direction!) },
  extend: { keys: ["Shift-Arrow"], reads: true, run: (s, direction) => walk(s, direction!, true) },
  move: { keys: ["Mod-Arrow"], when: hasNodes, run: (s, direction) => nudge(s, direction!) },
  resize: { keys: ["Mod-Shift-Arrow"], when: hasNodes, run: (s, direction) => nudge(s, direction!, true) },
  selectAll: {
    keys: ["Mod-a"],
    reads: true,
    run: (s) => s.select(s.model.layout.nodeList.filter((node) => s.passesFilter(node)).map(({ id }) => id)),
  },
  escape: { keys: ["Escape"], reads: true, run: escape },

  pan: { keys: ["Alt-Arrow"], reads: true, run: (s, to) => s.viewport.pan(-to!.x * PAN_STEP, -to!.y * PAN_STEP) },
  handTool: {
    keys: ["h"],
    icon: icons.Hand,
    reads: true,
    isOn: (s) => s.isHandTool,
    run: (s) => s.set({ isHandTool: !s.isHandTool }),
  },
  zoomIn: { keys: ["+", "=", "Shift-+"], icon: icons.Plus, reads: true, run: (s) => s.viewport.zoomBy(ZOOM_STEP) },
  zoomOut: { keys: ["-"], icon: icons.Minus, reads: true, run: (s) => s.viewport.zoomBy(1 / ZOOM_STEP) },
  actualSize: { keys: ["0"], reads: true, run: ({ viewport }) => viewport.set({ ...viewport.view, zoom: 1 }) },
  fit: { keys: ["1"], icon: icons.Maximize, reads: true, run: (s) => s.fit() },
  fitSelection: { keys: ["2"], icon: icons.Focus, reads: true, when: hasNodes, run: (s) => s.fit(s.selectedNodes) },

  search: { keys: ["Mod-f"], reach: "fields", reads: true, run: (s) => s.frame.focusPart("search") },
  saveNow: { keys: ["Mod-s"], reach: "fields", run: (s) => s.flush() },
  rearrange: { icon: icons.LayoutGrid, run: (s) => layOut(s, { action: "rearrange" }) },
  newCanvas: { icon: icons.Plus, run: newCanvas },
  saveAs: { icon: icons.Copy, run: saveAs },
  deleteCanvas: { icon: icons.Trash2, when: (s) => s.model.facts.canvases.length > 1, run: deleteCanvas },
  library: sheet("library", icons.Library),
  history: sheet("history", icons.History),
  settings: { ...sheet("settings", icons.Settings), reads: false },
  help: { keys: ["Shift-?"], icon: icons.Keyboard, reads: true, run: showHelp },
} satisfies Record<string, Command>;

export type CommandName = keyof typeof table;
export const commands: Record<CommandName, Command> = table;
export const COMMAND_NAMES = Object.keys(table) as CommandName[];

export function isOffered(session: Session, name: CommandName): boolean {
  return !session.isReadOnly || commands[name].reads === true;
}

export function isAvailable(session: Session, name: CommandName): boolean {
  return isOffered(session, name) && (commands[name].when?.(session) ?? true);
}

export function perform(session: Session, name: CommandName, point?: Point): void {
  if (isAvailable(session, name)) void session.attempt(() => commands[name].run(session, point));
}

export function handleKey(session: Session, event: KeyboardEvent, place: "canvas" | "bars" | "fields"): void {
  if (isComposing(event) || event.defaultPrevented) return;
  const chord = chordOf(event).replace(/Arrow\w+/, "Arrow");
  const name = COMMAND_NAMES.find((name) => {
    const { keys, reach } = commands[name];
    return keys?.includes(chord) && (place === "canvas" || reach === "fields" || reach === place) &&
      isAvailable(session, name);
  });
  if (!name) return;
  event.preventDefault();
  event.stopPropagation();
  perform(session, name, ARROWS[event.key]);
}
