/// <reference lib="dom" />
import { html } from "lit";
import type { TextContent } from "../../../server/operations/file_contents.ts";
import { notice, readingNotices, whyNotShown } from "./notices.ts";
import type { Pane, PaneHost } from "./pane.ts";
import { viewText } from "./text.ts";

/** A Markdown file, shown as a Markdown cell is. */
export class MarkdownPane implements Pane {
  readonly #host: PaneHost;
  #file?: TextContent;
  #problem?: unknown;

  constructor(host: PaneHost) {
    this.#host = host;
  }

  async load(): Promise<void> {
    const { context: { api }, path } = this.#host;
    try {
      [this.#file] = await Promise.all([api.call("read_text", { path }), import("../../outputs/markdown.ts")]);
      this.#problem = undefined;
    } catch (error) {
      this.#problem = error;
    }
    this.#host.requestUpdate();
  }

  render(): unknown {
    const { context, desk, path } = this.#host;
    const { language } = context;
    if (this.#problem) return notice(whyNotShown(language, path, this.#problem));
    if (!this.#file) return html`<p class="note">${viewText(language).loading}</p>`;
    const follow = ({ detail }: CustomEvent<{ path: string; cellId?: string }>) => desk.open(detail.path, detail);
    return html`
      ${readingNotices(language, this.#file)}
      <div class="prose" tabindex="0" role="group" aria-label=${viewText(language).preview}>
        <nb-markdown .context=${context} .path=${path} .source=${this.#file.text.replace(/^\ufeff/, "")}
          @nb-open=${follow}></nb-markdown>
      </div>
    `;
  }
}
