/// <reference lib="dom" />
import { html, nothing } from "lit";
import type { IconNode } from "lucide";
import { oncePerGesture } from "../kit/clicks.ts";
import { icon } from "../kit/icon.ts";
import { formatKeys } from "../kit/keys.ts";
import { type MenuItem, openMenu } from "../kit/menu.ts";
import { type CommandName, commands, isOffered, perform } from "./commands.ts";
import type { Session } from "./session.ts";

/** For a bar's mousedown, so that the canvas's keys still work after a click there. */
export function leaveKeyboard(event: Event): void {
  event.preventDefault();
}

export function iconButton(label: string, picture: IconNode, run: () => unknown): unknown {
  return html`<button class="icon-button" title=${label} aria-label=${label} @click=${run}>${icon(picture)}</button>`;
}

export function opensMenu(items: () => MenuItem[]): (event: Event) => void {
  return ({ currentTarget }) => openMenu(currentTarget as Element, items());
}

export function menuButton(label: string, picture: IconNode, items: () => MenuItem[]): unknown {
  return html`
    <button class="icon-button" title=${label} aria-label=${label} aria-haspopup="menu" @click=${opensMenu(items)}>
      ${icon(picture)}
    </button>
  `;
}

export function commandButton(session: Session, name: CommandName): unknown {
  if (!isOffered(session, name)) return nothing;
  const { keys, icon: picture, isOn, isOnce } = commands[name];
  const label = session.text[name];
  const run = () => perform(session, name);
  return html`
    <button class="icon-button" data-command=${name} title=${keys ? `${label} (${formatKeys(keys[0])})` : label}
      aria-label=${label} aria-pressed=${isOn?.(session) ?? nothing} @click=${isOnce ? oncePerGesture(run) : run}>
      ${icon(picture!)}
    </button>
  `;
}
