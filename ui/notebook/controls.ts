/// <reference lib="dom" />
/** Buttons and menus made from commands. */
import { html, nothing } from "lit";
import { Ellipsis } from "lucide";
import { oncePerGesture } from "../kit/clicks.ts";
import { icon } from "../kit/icon.ts";
import { formatKeys } from "../kit/keys.ts";
import { type MenuItem, openMenu } from "../kit/menu.ts";
import { type CommandName, commands, isEnabled, isOffered, perform } from "./commands.ts";
import type { Session } from "./session.ts";

/** Groups of commands, with a line between them. */
export type Menu = readonly (readonly CommandName[])[];

function shortcutOf(name: CommandName): string | undefined {
  const [keys] = commands[name].keys ?? [];
  return keys && formatKeys(keys);
}

/** Keeps a click from taking the focus out of the cell that it is meant for. */
export function keepFocus(event: Event): void {
  event.preventDefault();
}

export function commandButton(session: Session, name: CommandName, classes = "", pressed?: boolean): unknown {
  if (!isOffered(session, name)) return nothing;
  const [label, shortcut] = [session.text[name], shortcutOf(name)];
  const run = () => perform(session, name);
  return html`
    <button class="icon-button ${classes}" aria-label=${label} title=${shortcut ? `${label} (${shortcut})` : label}
      aria-pressed=${pressed ?? nothing} ?disabled=${!isEnabled(session, name)} @mousedown=${keepFocus}
      @click=${commands[name].isOnce ? oncePerGesture(run) : run}>${icon(commands[name].icon!)}</button>
  `;
}

export function menuButton(session: Session, label: string, menu: Menu): unknown {
  return html`
    <button class="icon-button" aria-haspopup="menu" aria-label=${label} title=${label} @mousedown=${keepFocus}
      ?disabled=${!session.model.isLoaded} @click=${(event: Event) => showMenu(session, event, menu)}>
      ${icon(Ellipsis)}
    </button>
  `;
}

export function showMenu(session: Session, event: Event, menu: Menu): void {
  const groups = menu.map((names) => names.filter((name) => isOffered(session, name))).filter(({ length }) => length);
  const items = groups.flatMap((names): MenuItem[] => [
    "separator",
    ...names.map((name) => ({
      label: session.text[name],
      icon: commands[name].icon,
      shortcut: shortcutOf(name),
      disabled: !isEnabled(session, name),
      danger: name === "remove",
      run: () => perform(session, name),
    })),
  ]);
  openMenu(event.currentTarget as Element, items.slice(1));
}
