/// <reference lib="dom" />
import { html, type TemplateResult } from "lit";
import { withoutDataUris } from "../../server/common/outputs/data_uri.ts";
import { formatSize } from "../../server/common/quantities.ts";
import type { text } from "./text.ts";

const MOST_MARKUP = 1_000_000;

/** Whether it would take seconds to show, and so should wait for a click. Embedded images and scripts cost little. */
export function isLarge(markup: string): boolean {
  return markup.length > MOST_MARKUP &&
    withoutDataUris(markup).replace(/<script\b[^]*?(?:<\/script>|$)/gi, "").length > MOST_MARKUP;
}

export function largeNotice(size: number, words: ReturnType<typeof text>, show: () => unknown): TemplateResult {
  return html`<p class="bar">${words.large(formatSize(size))}<button @click=${show}>${words.show}</button></p>`;
}
