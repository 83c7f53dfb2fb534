/// <reference lib="dom" />
import { type CSSResultGroup, LitElement, type PropertyValues } from "lit";
import { property } from "lit/decorators.js";
import "../kit/common.ts";
import type { PanelContext } from "../kit/context.ts";
import { contentStyles } from "./styles.ts";
import { text } from "./text.ts";

/** What the elements that show a notebook's content have in common. */
export class ContentElement extends LitElement {
  static override styles: CSSResultGroup = contentStyles;

  @property({ attribute: false })
  accessor context!: PanelContext;

  protected get words(): ReturnType<typeof text> {
    return text(this.context.language);
  }

  protected override update(changed: PropertyValues): void {
    // The shared style sheet picks its colours with light-dark().
    if (changed.has("context")) this.style.colorScheme = this.context.theme;
    super.update(changed);
  }
}
