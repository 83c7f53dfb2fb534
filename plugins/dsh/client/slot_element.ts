/// <reference lib="dom" />
import { css, LitElement } from "lit";
import { property } from "lit/decorators.js";
import type { SlotProps } from "./dsh.ts";
import type { Page } from "./page.ts";
import { pluginText } from "./text.ts";

/** DSH's own colours and shapes. */
export const dshStyles = css`
  :host {
    --text: var(--dsw-alias-label-primary);
    --muted: var(--dsw-alias-label-secondary);
    --line: var(--dsw-alias-border-l2);
    --hover: var(--dsw-alias-interactive-bg-hover);
    --accent: var(--dsw-alias-state-business-primary);
    --danger: var(--dsw-alias-state-error-primary);
    color: var(--text);
    font: 13px/20px var(--dsw-font-family, sans-serif);
  }
  * {
    box-sizing: border-box;
    scrollbar-width: thin;
  }
  [hidden] {
    display: none !important;
  }
  :focus-visible {
    outline: 2px solid var(--accent);
    outline-offset: -2px;
  }
  :where(button, select, input) {
    padding: 4px 8px;
    border: 0;
    border-radius: 8px;
    color: inherit;
    background: none;
    font: inherit;
  }
  :where(button) {
    display: inline-flex;
    align-items: center;
    gap: 6px;
    cursor: pointer;
  }
  :where(button:hover:enabled, select:hover) {
    background: var(--hover);
  }
  :disabled {
    opacity: 0.45;
    cursor: default;
  }
  .outlined {
    padding: 5px 14px;
    border: 1px solid var(--line);
  }
  .icon {
    flex: none;
  }
  .muted {
    color: var(--muted);
  }
  .danger {
    color: var(--danger);
  }
  .clipped {
    min-width: 0;
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
`;

/** An element in one of DSH's slots. Lit draws it outside React's rendering, so its faults stay its own. */
export class SlotElement extends LitElement {
  /** Set once, just after the element is connected. */
  @property({ attribute: false })
  accessor page!: Page;
  @property({ attribute: false })
  accessor props: SlotProps = {};

  readonly #redraw = (): void => this.requestUpdate();

  protected get text(): ReturnType<typeof pluginText> {
    return pluginText(this.page.language);
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.page?.removeEventListener("change", this.#redraw);
  }

  protected override shouldUpdate(): boolean {
    if (!this.page || !this.isConnected) return false;
    this.page.addEventListener("change", this.#redraw);
    this.style.colorScheme = this.page.theme;
    return true;
  }
}

/** DSH can load a plugin again without a reload of the page, and a name can be defined only once. */
export function define(name: string, element: CustomElementConstructor): string {
  if (!customElements.get(name)) customElements.define(name, element);
  return name;
}
