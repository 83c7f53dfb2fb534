/// <reference lib="dom" />
import { css, html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import { repeat } from "lit/directives/repeat.js";
import { Pin, Table2 } from "lucide";
import type { SentOutput } from "../../server/doors/http/events.ts";
import { type DisplayOutput, type ErrorOutput, joinText, type Output } from "../../server/common/notebook/format.ts";
import { isRecord } from "../../server/common/is_record.ts";
import { mergeStreams } from "../../server/common/notebook/merge_streams.ts";
import { shownBundleOf, WIDGET } from "../../server/common/outputs/mime.ts";
import { oncePerGesture } from "../kit/clicks.ts";
import { icon } from "../kit/icon.ts";
import { ContentElement } from "./content_element.ts";
import { isReference } from "./references.ts";
import { contentStyles } from "./styles.ts";
import "./terminal.ts";
import { installHint } from "./install_hint.ts";
import { fittedTraceback, withoutLibraryFrames } from "./traceback.ts";

/** How many outputs are shown from each end of a cell that has very many. */
const FIRST_SHOWN = 100;
/** How pandas and polars begin their tables. */
const DATA_FRAME = /<table border="1" class="dataframe/;

/** A cell's outputs. Text is shown at once, and the code for anything richer is loaded when there is some. */
@customElement("nb-output-area")
export class OutputArea extends ContentElement {
  static override styles = [
    contentStyles,
    css`
      .item:first-child:has(nb-rich-output:not(:defined)) {
        min-height: var(--room);
      }
      .item {
        position: relative;
      }
      /* In the margin, where it covers nothing of the output, such as a chart's own tools. */
      .pin {
        position: absolute;
        top: -2px;
        right: -30px;
        width: 30px;
        min-height: 24px;
        opacity: 0;
      }
      .item:hover > .pin {
        opacity: 1;
      }
      @container (width < 600px) {
        .pin {
          right: -11px;
          background: var(--nb-bg);
        }
      }
      .explore {
        gap: 4px;
        min-height: 22px;
        padding: 0 6px;
        color: var(--nb-muted);
        font-size: 12px;
      }
      .item + .item {
        margin-top: 6px;
      }
      .stderr,
      .error {
        padding: 6px 10px;
        border-radius: var(--nb-radius);
      }
      .bar {
        margin: 6px 0;
      }
    `,
  ];

  @property({ attribute: false })
  accessor outputs: readonly SentOutput[] = [];

  /** The notebook's, for images and links beside it. */
  @property({ attribute: false })
  accessor path = "";

  /** Gives each output a button that fires `nb-pin` with `{ index }`, where the chunks of a stream count as one. */
  @property({ attribute: false })
  accessor canPin = false;

  /** Gives each data frame a button that fires `nb-explore` with its `{ count, text }`. */
  @property({ attribute: false })
  accessor canExplore = false;

  @state()
  accessor #headLength = FIRST_SHOWN;

  @state()
  accessor #hasFailed = false;

  @state()
  accessor #unfolded: Output | undefined;

  #merged: SentOutput[] = [];

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (changed.has("outputs")) this.#merged = mergeStreams(this.outputs as Output[]);
  }

  protected override render(): unknown {
    const hidden = this.#merged.length - this.#headLength - FIRST_SHOWN;
    const indexes = [...this.#merged.keys()];
    if (hidden > 0) indexes.splice(this.#headLength + 1, hidden - 1);
    return repeat(indexes, (index) => index, (index) => {
      if (hidden > 0 && index === this.#headLength) {
        const showMore = (): number => this.#headLength *= 3;
        return html`<p class="bar"><button @click=${showMore}>${this.words.showMore(hidden)}</button></p>`;
      }
      const output = this.#merged[index];
      const depends = [output, this.context, this.path, this.canPin, this.#hasFailed, output === this.#unfolded];
      return guard(depends, () => this.#renderItem(output, index));
    });
  }

  #renderItem(output: SentOutput, index: number): unknown {
    const content = this.#renderOutput(output);
    if (content === nothing) return nothing;
    const { pin } = this.words;
    const button = html`
      <button class="icon-button pin" tabindex="-1" aria-label=${pin} title=${pin}
        @mousedown=${(event: Event) => event.preventDefault()}
        @click=${oncePerGesture(() => this.#pin(index))}>${icon(Pin, 14)}</button>
    `;
    return html`<div class="item">${content}${this.#exploreButton(output)}${this.canPin ? button : nothing}</div>`;
  }

  #exploreButton(output: SentOutput): unknown {
    const { data, execution_count: count } = output as DisplayOutput & { execution_count?: number | null };
    if (!this.canExplore || !isRecord(data) || !DATA_FRAME.test(joinText(data["text/html"]))) return nothing;
    const detail = { count: count ?? undefined, text: joinText(data["text/plain"]) };
    const explore = (): boolean => this.dispatchEvent(new CustomEvent("nb-explore", { detail }));
    return html`<button class="quiet explore" @click=${explore}>${icon(Table2, 13)}${this.words.explore}</button>`;
  }

  #pin(index: number): void {
    this.dispatchEvent(new CustomEvent("nb-pin", { detail: { index } }));
  }

  #renderOutput(output: SentOutput): unknown {
    if (isReference(output)) return this.#renderRich(output);
    if (output?.output_type === "stream") {
      return this.#renderText(joinText(output.text), output.name === "stderr" ? "stderr" : "");
    }
    if (output?.output_type === "error") return this.#renderError(output);
    if (!isRecord((output as DisplayOutput)?.data)) return note(this.words.unreadable);
    const bundle = shownBundleOf(output);
    if (Object.keys(bundle).every((mime) => mime === "text/plain")) {
      return this.#renderText(joinText(bundle["text/plain"]), "");
    }
    // A card, or a frame, has no connection to the host.
    return WIDGET in bundle && "binary" in this.context.api ? this.#renderWidget(output) : this.#renderRich(output);
  }

  #renderWidget(output: Output): unknown {
    if (this.#hasFailed) return note(this.words.notLoaded);
    import("./widgets/widget.ts").catch(() => this.#hasFailed = true);
    return html`<nb-widget .context=${this.context} .output=${output} .path=${this.path}></nb-widget>`;
  }

  #renderRich(output: SentOutput): unknown {
    if (this.#hasFailed) return note(this.words.notLoaded);
    import("./rich_output.ts").catch(() => this.#hasFailed = true);
    return html`
      <nb-rich-output .context=${this.context} .output=${output} .path=${this.path}></nb-rich-output>
    `;
  }

  #renderError(error: ErrorOutput): unknown {
    const { output, folded } = error === this.#unfolded ? { output: error, folded: 0 } : withoutLibraryFrames(error);
    const unfold = html`
      <p class="bar"><button @click=${() => this.#unfolded = error}>${this.words.libraryFrames(folded)}</button></p>
    `;
    const hint = installHint(error, this.context.language);
    return [this.#renderText(fittedTraceback(output), "error"), folded > 0 ? unfold : nothing, hint && note(hint)];
  }

  #renderText(text: string, kind: string): unknown {
    if (text === "") return nothing;
    return html`<nb-terminal class=${kind} .context=${this.context} .text=${text}></nb-terminal>`;
  }
}

function note(message: string): TemplateResult {
  return html`<p class="bar">${message}</p>`;
}
