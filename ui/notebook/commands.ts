/// <reference lib="dom" />
/** Every command, once: the keyboard, the menus, the toolbar and the help sheet all read this table. */
import {
  ArrowDown,
  ArrowUp,
  BadgeCheck,
  Braces,
  ClipboardPaste,
  Copy,
  Cpu,
  Eraser,
  FastForward,
  GitCompareArrows,
  History,
  type IconNode,
  Keyboard,
  ListTree,
  Merge,
  Pin,
  Play,
  Plus,
  Power,
  Redo2,
  RefreshCw,
  Rewind,
  RotateCw,
  Scissors,
  Search,
  Split,
  Square,
  Trash2,
  Undo2,
} from "lucide";
import * as act from "./actions.ts";
import { dueCells } from "./freshness.ts";
import type { Part } from "./model/folds.ts";
import { canPin, pin } from "./pin.ts";
import type { Session, SidePanel } from "./session.ts";

export interface Command {
  /** Such as "Mod-Shift-z", or "d d" for one after the other. Mod is Ctrl or ⌘. */
  readonly keys?: readonly string[];
  /** Where the keys work. Default: command mode. */
  readonly mode?: "edit" | "both";
  readonly icon?: IconNode;
  /** Whether a double click on its button counts as one. */
  readonly isOnce?: boolean;
  /** Whether it is still offered when the notebook is read-only. */
  readonly reads?: boolean;
  /** Whether it is offered at all, where `when` only disables it. */
  readonly offered?: (session: Session) => boolean;
  readonly when?: (session: Session) => boolean;
  readonly run: (session: Session, key?: string) => unknown;
}

const hasCell = ({ current }: Session): boolean => current !== undefined;
const hasKernel = ({ model }: Session): boolean => model.kernel.state !== "none" && model.kernel.state !== "dead";
const neighbour = ({ model, index }: Session, step: number) => model.cells[index + step];

/** A cell that has run on this kernel has a checkpoint before it, and so has the one in which the last kernel died. */
function canRewind(session: Session): boolean {
  const { current, model: { kernel: { rescued } } } = session;
  if (current?.type !== "code" || !current.id) return false;
  const hasRun = current.state !== "never run" && current.state !== "not run on this kernel";
  return rescued?.cellId === current.id || (hasKernel(session) && hasRun && current.caveat?.kind !== "asleep");
}

function toggleFold(part: Part): Command["run"] {
  return (s) => {
    s.frame.list?.focus({ preventScroll: true });
    s.folds.set(s.selected, part, !s.folds.has(s.current!, part));
  };
}

function toggleSide(panel: SidePanel): Command["run"] {
  return ({ frame }) => frame.side = frame.side === panel ? undefined : panel;
}

const table = {
  runAndAdvance: { keys: ["Shift-Enter"], mode: "both", icon: Play, when: hasCell, run: act.runAndAdvance },
  run: { keys: ["Mod-Enter"], mode: "both", icon: Play, when: hasCell, run: act.runInPlace },
  runAndInsert: {
    keys: ["Alt-Enter"],
    mode: "both",
    when: hasCell,
    run(s) {
      const index = act.indexBeside(s, "below");
      if (act.run(s, s.selected)) act.insert(s, index, "edit");
    },
  },
  runAll: { icon: FastForward, isOnce: true, when: hasCell, run: (s) => act.runAll(s) },
  runStale: { icon: RefreshCw, when: (s) => dueCells(s.model.cells).length > 0, run: (s) => act.runAll(s, "stale") },
  runAbove: {
    when: (s) => act.indexBeside(s, "above") > 0,
    run: (s) => act.run(s, s.model.cells.slice(0, act.indexBeside(s, "above"))),
  },
  runBelow: { when: hasCell, run: (s) => act.run(s, s.model.cells.slice(act.indexBeside(s, "above"))) },
  interrupt: { keys: ["i i"], icon: Square, when: hasKernel, run: act.interrupt },
  restart: { keys: ["0 0"], icon: RotateCw, run: (s) => act.restart(s, "restart") },
  restartAndRun: { icon: FastForward, run: (s) => act.restart(s, "restartAndRun") },
  stop: { icon: Power, when: hasKernel, run: (s) => act.restart(s, "stop") },
  rewind: {
    icon: Rewind,
    when: canRewind,
    run: async (s): Promise<void> => (await import("./checkpoints.ts")).rewindTo(s, { before: s.current!.id }),
  },
  checkpoints: { icon: Rewind, run: async (s): Promise<void> => (await import("./checkpoints.ts")).pickCheckpoint(s) },
  pickKernel: {
    icon: Cpu,
    async run({ frame, model }) {
      const { pickKernel } = await import("../kit/notebook/kernel_picker.ts");
      await pickKernel(frame, frame.context, model.path);
    },
  },

  edit: { keys: ["Enter"], reads: true, run: (s) => s.edit() },
  leave: { keys: ["Escape", "Mod-m"], mode: "both", reads: true, run: (s) => s.command() },
  previous: { keys: ["ArrowUp", "k"], reads: true, run: (s) => s.command(neighbour(s, -1)) },
  next: { keys: ["ArrowDown", "j"], reads: true, run: (s) => s.command(neighbour(s, 1)) },
  first: { keys: ["Home"], reads: true, run: (s) => s.command(s.model.cells[0]) },
  last: { keys: ["End"], reads: true, run: (s) => s.command(s.model.cells.at(-1)) },
  extendUp: { keys: ["Shift-ArrowUp", "Shift-k"], reads: true, run: (s) => s.extendTo(neighbour(s, -1)) },
  extendDown: { keys: ["Shift-ArrowDown", "Shift-j"], reads: true, run: (s) => s.extendTo(neighbour(s, 1)) },
  extendToFirst: { keys: ["Shift-Home"], reads: true, run: (s) => s.extendTo(s.model.cells[0]) },
  extendToLast: { keys: ["Shift-End"], reads: true, run: (s) => s.extendTo(s.model.cells.at(-1)) },
  selectAll: { keys: ["Mod-a"], reads: true, run: (s) => s.select(s.model.cells.at(-1), s.model.cells[0]) },

  insertAbove: { keys: ["a"], icon: Plus, run: (s, key) => insertBeside(s, "above", key) },
  insertBelow: { keys: ["b"], icon: Plus, run: (s, key) => insertBeside(s, "below", key) },
  cut: { keys: ["x"], icon: Scissors, when: hasCell, run: act.cut },
  copy: { keys: ["c"], icon: Copy, reads: true, when: hasCell, run: act.copy },
  paste: { keys: ["v"], icon: ClipboardPaste, when: act.canPaste, run: (s) => act.paste(s, "below") },
  pasteAbove: { keys: ["Shift-v"], when: act.canPaste, run: (s) => act.paste(s, "above") },
  remove: { keys: ["d d"], icon: Trash2, when: hasCell, run: (s) => act.remove(s) },
  undo: { keys: ["Mod-z"], icon: Undo2, run: (s) => act.undo(s, {}) },
  redo: { keys: ["Mod-Shift-z"], icon: Redo2, run: (s) => act.undo(s, { redo: true }) },
  undoCells: { keys: ["z"], run: (s) => act.undo(s, { skipTyping: true }) },
  redoCells: { keys: ["Shift-z"], run: (s) => act.undo(s, { redo: true, skipTyping: true }) },
  moveUp: {
    keys: ["Mod-Shift-ArrowUp"],
    icon: ArrowUp,
    when: (s) => act.indexBeside(s, "above") > 0,
    run: (s) => act.moveBy(s, -1),
  },
  moveDown: {
    keys: ["Mod-Shift-ArrowDown"],
    icon: ArrowDown,
    when: (s) => act.indexBeside(s, "below") < s.model.cells.length,
    run: (s) => act.moveBy(s, 1),
  },
  split: {
    keys: ["Mod-Shift--"],
    mode: "edit",
    icon: Split,
    when: (s) => hasCell(s) && s.showsEditor(s.current!),
    run: act.split,
  },
  merge: { keys: ["Shift-m", "Mod-Shift-m"], icon: Merge, when: hasCell, run: (s) => act.merge(s, "below") },
  mergeAbove: { keys: ["Mod-Backspace"], when: hasCell, run: (s) => act.merge(s, "above") },
  toCode: { keys: ["y"], when: hasCell, run: (s) => act.setType(s, "code") },
  toMarkdown: { keys: ["m"], when: hasCell, run: (s) => act.setType(s, "markdown") },
  toRaw: { keys: ["r"], when: hasCell, run: (s) => act.setType(s, "raw") },
  toHeading: { keys: [..."123456"], when: hasCell, run: (s, key) => act.makeHeading(s, Number(key)) },
  clearOutputs: { icon: Eraser, when: hasCell, run: (s) => act.clearOutputs(s, s.selected) },
  clearAllOutputs: { icon: Eraser, when: hasCell, run: (s) => act.clearOutputs(s) },
  pin: { keys: ["p"], icon: Pin, isOnce: true, offered: canPin, when: hasCell, run: (s) => pin(s, s.current!) },
  foldSource: { keys: ["Shift-o"], reads: true, when: hasCell, run: toggleFold("source") },
  foldOutputs: { keys: ["o"], reads: true, when: hasCell, run: toggleFold("outputs") },

  save: { keys: ["Mod-s"], mode: "both", run: (s) => s.writer.flush() },
  find: { keys: ["Mod-f"], mode: "both", icon: Search, reads: true, run: ({ frame }) => frame.openFind() },
  outline: { icon: ListTree, reads: true, run: toggleSide("outline") },
  history: { icon: History, reads: true, run: toggleSide("history") },
  compare: {
    icon: GitCompareArrows,
    run: async (s): Promise<void> => (await import("./review/other_version.ts")).askToCompare(s),
  },
  review: {
    icon: GitCompareArrows,
    when: ({ comparison }) => comparison.diffs.length > 0,
    run: async (s): Promise<void> => (await import("./review/view.ts")).toggleComparison(s),
  },
  variables: { icon: Braces, reads: true, run: toggleSide("variables") },
  verify: { icon: BadgeCheck, reads: true, run: toggleSide("verify") },
  lineNumbers: {
    keys: ["Shift-l", "l"],
    reads: true,
    run(s) {
      s.hasLineNumbers = !s.hasLineNumbers;
      s.model.notify();
    },
  },
  help: {
    keys: ["h", "Shift-?"],
    icon: Keyboard,
    reads: true,
    run: async (s): Promise<void> => (await import("./help.ts")).showHelp(s),
  },
} satisfies Record<string, Command>;

/** As in Jupyter, a key stays in command mode, so that more can follow. A click is a wish to type. */
function insertBeside(session: Session, side: "above" | "below", key?: string): void {
  act.insert(session, act.indexBesideCurrent(session, side), key ? "command" : "edit");
}

export type CommandName = keyof typeof table;
export const commands: Record<CommandName, Command> = table;

export function isOffered(session: Session, name: CommandName): boolean {
  const { reads, offered } = commands[name];
  return (reads === true || !session.readOnly) && (offered?.(session) ?? true);
}

export function isEnabled(session: Session, name: CommandName): boolean {
  return session.model.isLoaded && isOffered(session, name) && (commands[name].when?.(session) ?? true);
}

export function perform(session: Session, name: CommandName, key?: string): void {
  if (isEnabled(session, name)) session.attempt(Promise.resolve(commands[name].run(session, key)));
}
