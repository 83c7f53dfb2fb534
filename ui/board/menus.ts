/// <reference lib="dom" />
import { Heading } from "lucide";
import { formatKeys } from "../kit/keys.ts";
import { type MenuAction, type MenuItem, openMenu } from "../kit/menu.ts";
import { switchCanvas } from "./actions/canvases.ts";
import { setArrows } from "./actions/edges.ts";
import { addHeading } from "./actions/nodes.ts";
import type { Point } from "./canvas/geometry.ts";
import { COMMAND_NAMES, type CommandName, commands, isAvailable, perform } from "./commands.ts";
import { countTags } from "./model/filter.ts";
import type { Session } from "./session.ts";

const DANGEROUS: CommandName[] = ["deleteNotes", "deleteCanvas"];

function itemsFor(session: Session, names: CommandName[], at?: Point): MenuAction[] {
  return names.filter((name) => isAvailable(session, name)).map((name) => ({
    label: session.text[name],
    icon: commands[name].icon,
    shortcut: commands[name].keys && formatKeys(commands[name].keys[0]),
    danger: DANGEROUS.includes(name),
    run: () => perform(session, name, at),
  }));
}

function inSections(...sections: MenuItem[][]): MenuItem[] {
  return sections.filter(({ length }) => length > 0).flatMap((items): MenuItem[] => ["separator", ...items]).slice(1);
}

/** All but the commands of the arrow keys, which need a direction. */
export function paletteItems(session: Session): MenuAction[] {
  const { canvas, canvases } = session.model.facts;
  return [
    ...itemsFor(session, COMMAND_NAMES.filter((name) => !commands[name].keys?.[0].endsWith("Arrow"))),
    ...arrowItems(session).filter(({ checked }) => !checked),
    ...canvases.filter((name) => name !== canvas).map((name) => ({
      label: session.text.canvasNamed(name),
      run: () => session.attempt(() => switchCanvas(session, name)),
    })),
  ];
}

export function canvasItems(session: Session): MenuItem[] {
  const { canvas, canvases } = session.model.facts;
  return inSections(
    canvases.map((name) => ({
      label: name,
      checked: name === canvas,
      run: () => session.attempt(() => switchCanvas(session, name)),
    })),
    itemsFor(session, ["newCanvas", "saveAs", "deleteCanvas"]),
  );
}

export function boardItems(session: Session): MenuItem[] {
  return inSections(itemsFor(session, ["rearrange"]), itemsFor(session, ["settings", "help"]));
}

export function headingItems(session: Session): MenuItem[] {
  const items = countTags(session.model.notes.values())
    .map(([tag]) => ({ label: tag, icon: Heading, run: () => addHeading(session, tag) }));
  return items.length > 0 ? items : [{ label: session.text.noTags, disabled: true, run() {} }];
}

function arrowItems(session: Session): MenuAction[] {
  const { text, selectedEdges, isReadOnly } = session;
  if (isReadOnly || selectedEdges.length === 0) return [];
  const kinds = [[text.oneArrow, "none", "arrow"], [text.twoArrows, "arrow", "arrow"], [
    text.noArrow,
    "none",
    "none",
  ]] as const;
  return kinds.map(([label, from, to]) => ({
    label,
    checked: selectedEdges.every(({ fromEnd = "none", toEnd = "arrow" }) => fromEnd === from && toEnd === to),
    run: () => setArrows(session, from, to),
  }));
}

export function selectionItems(session: Session): MenuItem[] {
  return inSections(
    itemsFor(session, ["edit", "read", "connect", "reverse", "groupSelection", "sendToComposer", "fitSelection"]),
    arrowItems(session),
    itemsFor(session, ["alignLeft", "alignTop", "distribute"]),
    itemsFor(session, ["remove", "deleteNotes"]),
  );
}

export function openContextMenu(session: Session, event: MouseEvent, at: Point): void {
  const items = session.selection.size > 0 ? selectionItems(session) : inSections(
    itemsFor(session, ["newNote", "newText", "newGroup"], at),
    itemsFor(session, ["selectAll", "fit", "rearrange"]),
  );
  if (items.length > 0) openMenu(session.frame, items, event);
}
