/// <reference lib="dom" />
import { css, html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { Ellipsis, Palette } from "lucide";
import { controls } from "../../kit/theme.ts";
import { recolor } from "../actions/nodes.ts";
import { commandButton, iconButton, leaveKeyboard, menuButton } from "../buttons.ts";
import { colorOfCode, swatches } from "../colors.ts";
import { type CommandName, isAvailable } from "../commands.ts";
import { selectionItems } from "../menus.ts";
import { SessionElement } from "../session_element.ts";
import { sharedStyles } from "../styles/shared.ts";

/** Floats over the selection. It fires `nb-sized` when it has been drawn, to be put in its place. */
@customElement("nb-board-selection")
export class SelectionBar extends SessionElement {
  static override styles = [
    controls,
    sharedStyles,
    css`
      :host {
        position: absolute;
        top: 0;
        left: 0;
        will-change: translate;
        cursor: default;
      }
      .swatches {
        padding: 0 2px;
      }
    `,
  ];

  @state()
  private accessor isColoring = false;

  override updated(changed: Map<string, unknown>): void {
    this.dispatchEvent(new Event("nb-sized"));
    if (changed.has("isColoring") && this.isColoring) this.renderRoot.querySelector<HTMLElement>(".swatch")?.focus();
  }

  #colors(): unknown {
    const { session } = this;
    const { model, frame, text, selectedNodes, selectedEdges } = session;
    const colors = new Set([
      ...selectedNodes.map((node) => model.noteOn(node)?.color ?? colorOfCode(node.color)),
      ...selectedEdges.map(({ color }) => colorOfCode(color)),
    ]);
    return swatches(frame.context.language, text.color, colors.size === 1 ? [...colors][0] : undefined, (color) => {
      void frame.focusPart("canvas");
      void session.attempt(() => recolor(session, color));
    });
  }

  override render(): unknown {
    const { session } = this;
    const { text, isReadOnly } = session;
    const buttons = (...names: CommandName[]): unknown =>
      names.filter((name) => isAvailable(session, name)).map((name) => commandButton(session, name));
    const actions = html`
      ${buttons("edit", "read")} ${isReadOnly ? nothing : iconButton(text.color, Palette, () => this.isColoring = true)}
      ${buttons("connect", "groupSelection", "sendToComposer", "fitSelection", "remove")}
      ${isReadOnly ? nothing : menuButton(text.moreForSelection, Ellipsis, () => selectionItems(session))}
    `;
    return html`
      <div class="floating" role="toolbar" aria-label=${text.selection} @mousedown=${leaveKeyboard}
        @focusout=${({ target, relatedTarget }: FocusEvent) =>
          (target as Element).matches(".swatch") && !this.renderRoot.contains(relatedTarget as Node) &&
          (this.isColoring = false)}>
        ${this.isColoring ? this.#colors() : actions}
      </div>
    `;
  }
}
