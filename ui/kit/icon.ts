/// <reference lib="dom" />
import { html } from "lit";
import { guard } from "lit/directives/guard.js";
import { createElement, type IconNode } from "lucide";

/** A lucide icon, as decoration: whatever holds it must have a name of its own. */
export function icon(node: IconNode, size = 16): ReturnType<typeof html> {
  const attributes = { class: "icon", width: size, height: size, "stroke-width": 1.8, "aria-hidden": "true" };
  return html`${guard([node, size], () => createElement(node, attributes))}`;
}
