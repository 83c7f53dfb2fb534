/// <reference lib="dom" />
import { css, type CSSResultGroup, unsafeCSS } from "lit";
import content from "../../server/common/html/content.css" with { type: "text" };
import { controls } from "../kit/theme.ts";

/** The export's style sheet, in the panel's colours. */
export const contentStyles: CSSResultGroup = [
  controls,
  unsafeCSS(content),
  css`
    :host {
      display: block;
      min-width: 0;
      --size: 15px;
      --ink: var(--nb-text);
      --muted: var(--nb-muted);
      --rule: var(--nb-border);
      --panel: var(--nb-code-bg);
      --link: var(--nb-accent);
      --warning: var(--nb-warning-soft);
      --failure: var(--nb-danger-soft);
      --alarm: var(--nb-danger);
      --mono: var(--nb-mono);
    }
    .bar {
      display: flex;
      flex-wrap: wrap;
      align-items: center;
      gap: 2px 8px;
      margin: 4px 0 0;
      color: var(--nb-muted);
      font: 12px/1.5 var(--nb-font);
      overflow-wrap: anywhere;
    }
    .bar button {
      font-size: inherit;
    }
  `,
];
