/// <reference lib="dom" />
import { css, html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { Play, Square } from "lucide";
import { type Picture, pictureOf } from "../../server/common/html/picture.ts";
import type { OutputReference, SentOutput } from "../../server/doors/http/events.ts";
import { joinText, type MimeBundle, type Output } from "../../server/common/notebook/format.ts";
import { type Chart, chartOf } from "../../server/common/outputs/charts/spec.ts";
import { jsonOf, shownBundleOf, SVG, WIDGET } from "../../server/common/outputs/mime.ts";
import { renderBest } from "../../server/common/outputs/output_types.ts";
import { icon } from "../kit/icon.ts";
import { ContentElement } from "./content_element.ts";
import "./frame.ts";
import type { FrameContent } from "./frame_messages.ts";
import "./json_tree.ts";
import { isLarge, largeNotice } from "./large_markup.ts";
import type { Shown } from "./markup.ts";
import { mayUseNetwork } from "./network.ts";
import { atHand, fetchOutput } from "./references.ts";
import { type SandboxOffer, sandboxOffer } from "./sandbox_offer.ts";
import { sandboxText } from "./sandbox_text.ts";
import { contentStyles } from "./styles.ts";
import { surroundingsOf } from "./surroundings.ts";
import "./terminal.ts";
import { focusableWhenWide, untrustedStyles } from "./untrusted.ts";

type View =
  | { kind: "chart"; chart: Chart; picture?: Picture }
  | { kind: "picture"; picture: Picture; standIn?: "waiting" | "failed" }
  | { kind: "large"; size: number; output: Output }
  | ShownView
  | { kind: "failed" };

interface ShownView {
  kind: "shown";
  shown: Shown;
  bundle: MimeBundle;
  offer?: SandboxOffer;
  /** Set while it is in its sandbox. That does not pass on to an output that replaces this one. */
  running?: FrameContent;
}

/** An element that a script in a later output fills, in its own frame, or Bokeh's banner, which would say "Loading" for ever. */
const EMPTY_PLACE = /^\s*<div\s[^<>]*\bid=[^<>]*>\s*<\/div>\s*$|class="bk-notebook-logo"/;

/** Takes just the room that the image will, at any width of the column. */
function blankPicture({ width, height, settings }: OutputReference): Picture {
  const data = { [SVG]: `<svg width="${Number(width)}" height="${Number(height)}"></svg>` };
  const picture = pictureOf({ output_type: "display_data", data, metadata: { [SVG]: settings } })!;
  if (picture.height !== undefined && picture.width === undefined) return picture;
  // With both sides given, it has its size even before the blank is decoded.
  const shownWidth = picture.width ?? width;
  return { ...picture, width: shownWidth, height: shownWidth * height / width };
}

/** One output that has more than plain text. */
@customElement("nb-rich-output")
export class RichOutput extends ContentElement {
  static override styles = [
    contentStyles,
    untrustedStyles,
    css`
      .figure,
      .content img {
        border-radius: 4px;
        background: #fff;
      }
      .figure.stand-in {
        background: var(--nb-code-bg);
      }
      /* Over the blank, so that nothing moves. */
      .bar.retry {
        position: absolute;
        margin: 10px;
      }
      .note {
        margin: 0;
        overflow-wrap: anywhere;
      }
    `,
  ];

  @property({ attribute: false })
  accessor output!: SentOutput;

  @property({ attribute: false })
  accessor path = "";

  @state()
  accessor #view: View | undefined;

  #fetching?: AbortController;

  override connectedCallback(): void {
    super.connectedCallback();
    if (this.#fetching?.signal.aborted) this.#begin();
  }

  /** What has been scrolled past must not hold up what is in view. */
  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#fetching?.abort();
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (changed.has("output")) this.#begin();
  }

  #begin(): void {
    this.#fetching?.abort();
    this.#fetching = undefined;
    const output = atHand(this.output);
    if (output) this.#show(output);
    else this.#fetch(this.output as OutputReference);
  }

  async #fetch(reference: OutputReference): Promise<void> {
    const { signal } = this.#fetching = new AbortController();
    if (!this.isConnected) this.#fetching.abort();
    const picture = blankPicture(reference);
    this.#view = { kind: "picture", picture, standIn: "waiting" };
    const output = await fetchOutput(this.context.api, reference, signal).catch(() => undefined);
    if (signal.aborted) return;
    if (output) this.#begin();
    else this.#view = { kind: "picture", picture, standIn: "failed" };
  }

  #show(output: Output): void {
    const bundle = shownBundleOf(output);
    const picture = pictureOf(output);
    const markup = (value: unknown): View | "markup" | undefined => {
      if (value === undefined) return;
      const text = joinText(value);
      return isLarge(text) ? { kind: "large", size: text.length, output } : "markup";
    };
    const view = renderBest<View | "markup">(bundle, {
      chart() {
        const chart = chartOf(bundle);
        return chart && { kind: "chart", chart, picture };
      },
      image: () => picture && { kind: "picture", picture },
      html: markup,
      markdown: markup,
      diagram: markup,
      latex: markup,
    });
    if (view && view !== "markup") this.#view = view;
    else this.#prepare(output);
  }

  async #prepare(output: Output): Promise<void> {
    const { context, path } = this;
    const bundle = shownBundleOf(output);
    const surroundings = surroundingsOf(this);
    const offer = sandboxOffer(bundle, surroundings);
    // As under Jupyter's trust. Whoever only looks on has not run the cell.
    const runsByItself = offer?.isLive && !context.readOnly &&
      (offer.lacks === "scripts" || (offer.lacks === "remote" && mayUseNetwork(surroundings?.storageName)));
    const running = runsByItself ? { library: "html" as const, spec: offer.page } : undefined;
    const view = await import("./markup.ts")
      .then(({ renderBundle }) => renderBundle(bundle, { context, path, surroundings }))
      .then((shown): View => ({ kind: "shown", shown, bundle, offer, running }))
      .catch((): View => ({ kind: "failed" }));
    if (output === atHand(this.output)) this.#view = view;
  }

  protected override render(): unknown {
    const { context, words } = this;
    const view = this.#view;
    switch (view?.kind) {
      case "chart":
        return html`
          <nb-frame .context=${context} .content=${view.chart} .label=${words.chart}>
            ${view.picture && this.#renderPicture(view.picture)}
          </nb-frame>
        `;
      case "picture":
        // One element shows the blank and then the image, so it keeps its size while that is decoded.
        return [
          view.standIn === "failed" ? this.#renderRetry() : nothing,
          this.#renderPicture(view.picture, view.standIn !== undefined),
        ];
      case "large":
        return largeNotice(view.size, words, () => this.#prepare(view.output));
      case "shown": {
        if (view.offer?.lacks !== "scripts" && EMPTY_PLACE.test(joinText(view.bundle["text/html"]))) return nothing;
        const { running } = view;
        const content = running
          ? keyed(
            running,
            html`<nb-frame .context=${context} .content=${running} .label=${words.sandboxTitle}></nb-frame>`,
          )
          : this.#renderShown(view.shown, view.bundle, view.offer);
        return html`${content}${view.offer ? this.#renderOffer(view, view.offer) : nothing}`;
      }
      case "failed":
        return html`<p class="note">${words.notLoaded}</p>`;
      default:
        return nothing;
    }
  }

  #renderPicture({ uri, description, width, height }: Picture, isStandIn = false): TemplateResult {
    const alt = description || this.words.image;
    return html`
      <img class="figure ${isStandIn ? "stand-in" : ""}" src=${uri} alt=${alt} width=${width ?? nothing}
        height=${height ?? nothing}>
    `;
  }

  #renderRetry(): TemplateResult {
    const { tryAgain, imageNotFetched } = this.words;
    const keepFocus = (event: Event): void => event.preventDefault();
    const button = html`<button @mousedown=${keepFocus} @click=${this.#begin}>${tryAgain}</button>`;
    return html`<p class="bar retry">${button}${imageNotFetched}</p>`;
  }

  #renderShown({ form, text, element }: Shown, bundle: MimeBundle, offer?: SandboxOffer): unknown {
    if (element) return focusableWhenWide(element);
    // The offer says more than a list of types would.
    if (form === "note") return offer ? nothing : html`<p class="note">${text}</p>`;
    if (form === "json") {
      const value = jsonOf(bundle["application/json"]);
      return html`<nb-json-tree .context=${this.context} .value=${value} .open=${true}></nb-json-tree>`;
    }
    return html`
      <nb-terminal .context=${this.context} .text=${text}></nb-terminal>
      ${WIDGET in bundle ? html`<p class="bar">${this.words.widget}</p>` : nothing}
    `;
  }

  #renderOffer(view: ShownView, { lacks, page }: SandboxOffer): TemplateResult {
    const { words } = this;
    const { sandboxed, remoteHeld } = sandboxText(this.context.language);
    const held = {
      scripts: [words.scriptsHeld, words.runScripts],
      styles: [words.stylesHeld, words.showStyled],
      remote: [remoteHeld, words.showStyled],
    };
    const [note, action] = view.running ? [sandboxed, words.stop] : held[lacks];
    const running = view.running ? undefined : { library: "html" as const, spec: page };
    const toggle = (): unknown => this.#view = { ...view, running };
    return html`
      <p class="bar"><button @click=${toggle}>${icon(view.running ? Square : Play)}${action}</button>${note}</p>
    `;
  }
}
