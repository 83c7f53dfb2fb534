/// <reference lib="dom" />
import { css, html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { Play, Square } from "lucide";
import { type Picture, pictureOf } from "../../server/export/html/picture.ts";
import { joinText, type MimeBundle, type Output } from "../../server/notebook/format.ts";
import { type Chart, chartOf } from "../../server/outputs/charts/spec.ts";
import { bundleOf, jsonOf, WIDGET } from "../../server/outputs/mime.ts";
import { icon } from "../kit/icon.ts";
import { ContentElement } from "./content_element.ts";
import "./frame.ts";
import type { FrameContent } from "./frame_messages.ts";
import "./json_tree.ts";
import { isLarge, largeNotice } from "./large_markup.ts";
import type { Shown } from "./markup.ts";
import { type SandboxOffer, sandboxOffer } from "./sandbox_offer.ts";
import { contentStyles } from "./styles.ts";
import "./terminal.ts";
import { focusableWhenWide, untrustedStyles } from "./untrusted.ts";

type View =
  | { kind: "chart"; chart: Chart; picture?: Picture }
  | { kind: "picture"; picture: Picture }
  | { kind: "large"; size: number }
  | { kind: "shown"; shown: Shown; bundle: MimeBundle; offer?: SandboxOffer }
  | { kind: "failed" };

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
      .note {
        margin: 0;
        overflow-wrap: anywhere;
      }
    `,
  ];

  @property({ attribute: false })
  accessor output!: Output;

  @property({ attribute: false })
  accessor path = "";

  @state()
  accessor #view: View | undefined;

  /** What the person has asked to run. The request does not pass on to an output that replaces this one. */
  @state()
  accessor #running: FrameContent | undefined;

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (!changed.has("output")) return;
    this.#running = undefined;
    const bundle = bundleOf(this.output);
    const chart = chartOf(bundle);
    const picture = pictureOf(this.output);
    const markup = joinText(bundle["text/html"] ?? bundle["text/markdown"] ?? bundle["text/latex"]);
    if (chart) this.#view = { kind: "chart", chart, picture };
    else if (picture) this.#view = { kind: "picture", picture };
    else if (isLarge(markup)) this.#view = { kind: "large", size: markup.length };
    else this.#prepare();
  }

  async #prepare(): Promise<void> {
    const { output, context, path } = this;
    const bundle = bundleOf(output);
    const view = await import("./markup.ts")
      .then(({ renderBundle }) => renderBundle(bundle, { context, path }))
      .then((shown): View => ({ kind: "shown", shown, bundle, offer: sandboxOffer(bundle) }))
      .catch((): View => ({ kind: "failed" }));
    if (output === this.output) this.#view = view;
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
        return this.#renderPicture(view.picture);
      case "large":
        return largeNotice(view.size, words, () => this.#prepare());
      case "shown": {
        const content = this.#running
          ? html`<nb-frame .context=${context} .content=${this.#running} .label=${words.sandboxTitle}></nb-frame>`
          : this.#renderShown(view.shown, view.bundle, view.offer);
        return html`${content}${view.offer ? this.#renderOffer(view.offer) : nothing}`;
      }
      case "failed":
        return html`<p class="note">${words.notLoaded}</p>`;
      default:
        return nothing;
    }
  }

  #renderPicture({ uri, description, width, height }: Picture): TemplateResult {
    const alt = description || this.words.image;
    return html`<img class="figure" src=${uri} alt=${alt} width=${width ?? nothing} height=${height ?? nothing}>`;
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

  #renderOffer({ lacks, page }: SandboxOffer): TemplateResult {
    const { words } = this;
    const held = lacks === "scripts" ? [words.scriptsHeld, words.runScripts] : [words.stylesHeld, words.showStyled];
    const [note, action] = this.#running ? [words.sandboxed, words.stop] : held;
    const toggle = (): unknown => this.#running = this.#running ? undefined : { library: "html", spec: page };
    return html`
      <p class="bar"><button @click=${toggle}>${icon(this.#running ? Square : Play)}${action}</button>${note}</p>
    `;
  }
}
