import { css } from "lit";
import { customElement } from "lit/decorators.js";
import { Markdown } from "../outputs/markdown.ts";

/** The panel's Markdown, set for the small space of a card. It takes its size from the text around it. */
@customElement("nb-board-prose")
export class Prose extends Markdown {
  static override styles = [
    ...Markdown.styles,
    css`
      :host {
        --size: 14px;
        --panel: color-mix(in srgb, var(--nb-text) 6%, transparent);
        --rule: color-mix(in srgb, var(--nb-text) 14%, transparent);
      }
      .content {
        font-size: inherit;
        line-height: 1.5;
      }
      h1 {
        font-size: 1.4em;
      }
      h2 {
        font-size: 1.15em;
      }
      h3 {
        font-size: 1em;
      }
      :is(h1, h2, h3, h4, h5, h6) {
        margin: 0.9em 0 0.3em;
      }
      :is(p, ul, ol, blockquote, table),
      .prose pre {
        margin-block: 0.55em;
      }
      /* In a note, as in Obsidian, a new line is meant as one. */
      p {
        white-space: pre-line;
      }
      :is(ul, ol) {
        padding-left: 1.5em;
      }
      /* Plots assume white paper, and many have a transparent ground. */
      img {
        border-radius: 4px;
        background: #fff;
      }
    `,
  ];
}
