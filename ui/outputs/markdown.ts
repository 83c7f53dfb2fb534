/// <reference lib="dom" />
import { css, html, type PropertyValues, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { MimeBundle } from "../../server/common/notebook/format.ts";
import { ContentElement } from "./content_element.ts";
import { isLarge, largeNotice } from "./large_markup.ts";
import { contentStyles } from "./styles.ts";
import { surroundingsOf } from "./surroundings.ts";
import { focusableWhenWide, untrustedStyles } from "./untrusted.ts";

const LONGEST_STAND_IN = 5000;

/** A Markdown cell's preview. It fires `nb-open` for a link to a notebook, and `nb-anchor` for one to a heading. */
@customElement("nb-markdown")
export class Markdown extends ContentElement {
  static override styles = [
    contentStyles,
    untrustedStyles,
    css`
      .stand-in {
        color: var(--nb-muted);
        white-space: pre-wrap;
        overflow-wrap: anywhere;
      }
    `,
  ];

  @property({ attribute: false })
  accessor source = "";

  @property({ attribute: false })
  accessor attachments: Record<string, MimeBundle> | undefined;

  /** The notebook's, from the root. */
  @property({ attribute: false })
  accessor path = "";

  @state()
  accessor #content: HTMLElement | undefined;

  @state()
  accessor #hasFailed = false;

  @state()
  accessor #isHeld = false;

  #latest?: symbol;

  protected override willUpdate(changed: PropertyValues<this>): void {
    const isNewLanguage = changed.has("context") && changed.get("context")?.language !== this.context.language;
    const hasNewImages = changed.has("attachments") && this.source.includes("attachment:");
    if (changed.has("source")) this.#isHeld = isLarge(this.source);
    const isStale = changed.has("source") || changed.has("path") || hasNewImages || isNewLanguage;
    if (isStale && !this.#isHeld) this.#prepare();
  }

  async #prepare(): Promise<void> {
    this.#isHeld = false;
    const turn = this.#latest = Symbol();
    const { source, context, path, attachments } = this;
    const surroundings = surroundingsOf(this);
    const content = await import("./markup.ts")
      .then(({ renderMarkdown }) => renderMarkdown(source, { context, path, attachments, surroundings }))
      .then(focusableWhenWide, () => undefined);
    if (turn !== this.#latest) return;
    this.#content = content;
    this.#hasFailed = !content;
  }

  protected override render(): HTMLElement | TemplateResult {
    if (this.#isHeld) return largeNotice(this.source.length, this.words, () => this.#prepare());
    const failure = this.#hasFailed ? html`<p class="bar">${this.words.notLoaded}</p>` : "";
    return this.#content ??
      html`<div class="content stand-in">${this.source.slice(0, LONGEST_STAND_IN)}</div>${failure}`;
  }
}
