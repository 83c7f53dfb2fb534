/// <reference lib="dom" />
import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { createElement, type IconNode } from "lucide";

/** A lucide icon, as decoration: whatever holds it must have a name of its own. */
export function icon(node: IconNode, size = 16): ReturnType<typeof html> {
  const attributes = { class: "icon", width: size, height: size, "stroke-width": 1.8, "aria-hidden": "true" };
  return html`${guard([node, size], () => createElement(node, attributes))}`;
}

export interface IconButtonOptions {
  readonly className?: string;
  readonly pressed?: boolean;
  readonly disabled?: boolean;
  readonly opensMenu?: boolean;
}

/** A button that shows only an icon. `label` is its name and its tooltip. */
export function iconButton(
  label: string,
  picture: IconNode,
  onClick: (event: Event) => unknown,
  { className = "", pressed, disabled, opensMenu }: IconButtonOptions = {},
): unknown {
  return html`
    <button class="icon-button ${className}" aria-label=${label} title=${label} aria-pressed=${pressed ?? nothing}
      aria-haspopup=${opensMenu ? "menu" : nothing} ?disabled=${disabled} @click=${onClick}>${icon(picture)}</button>
  `;
}
