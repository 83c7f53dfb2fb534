/// <reference lib="dom" />
import { html, LitElement, type PropertyValues } from "lit";
import { property, state } from "lit/decorators.js";
import type { Card, CardCell } from "../../server/common/card.ts";
import type { Output } from "../../server/common/notebook/format.ts";
import type { Language, Theme } from "../kit/context.ts";
import type { SurroundingCell, SurroundingsRequest } from "../outputs/surroundings.ts";
import type { CardHost } from "./host.ts";
import { cardText } from "./text.ts";

type Outputs = CardCell["outputs"];

/** Cuts the list at each output that was left out. */
function stretchesOf(outputs: Outputs): Outputs[] {
  const gaps = [...outputs.keys()].filter((at) => outputs[at]?.output_type === "omitted");
  return [-1, ...gaps].map((gap, at) => outputs.slice(gap + 1, gaps[at]));
}

/** A cell's outputs in a card, drawn by the panel's own elements. */
export class CardOutputs extends LitElement {
  @property({ attribute: false })
  accessor host!: CardHost;
  @property({ attribute: false })
  accessor outputs: Outputs = [];
  @property({ attribute: false })
  accessor path = "";
  @property({ attribute: false })
  accessor theme: Theme = "light";
  @property({ attribute: false })
  accessor language: Language = "en";
  /** Of the cell. Scratch code has none, and comes after all cells. */
  @property({ attribute: false })
  accessor index: number | undefined;
  @property({ attribute: false })
  accessor definitions: Card["definitions"];
  @state()
  private accessor loading: "under way" | "done" | "failed" = "under way";

  #stretches: Outputs[] = [];
  /** The panel's elements draw again whenever it is replaced. */
  #context?: object;

  constructor() {
    super();
    this.addEventListener("nb-surroundings", (event) => {
      const { definitions = [], index = Infinity } = this;
      const cells: SurroundingCell[] = definitions.map(({ source }) => (
        { type: "markdown", text: source, outputs: [], isLive: false }
      ));
      const place = definitions.filter((one) => one.index < index).length;
      cells.splice(place, 0, { type: "code", text: "", outputs: this.outputs as Output[], isLive: false });
      (event as SurroundingsRequest).detail.answer = { cells, index: place };
    });
  }

  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  override firstUpdated(): void {
    void this.#load();
  }

  async #load(): Promise<void> {
    this.loading = await this.host.loadOutputs().then(() => "done" as const, () => "failed" as const);
  }

  override willUpdate(changed: PropertyValues<this>): void {
    const { host, theme, language } = this;
    if (changed.has("outputs")) this.#stretches = stretchesOf(this.outputs);
    if (changed.has("theme") || changed.has("language") || !this.#context) {
      this.#context = { api: { file: host.file }, framePage: host.framePage, theme, language, readOnly: true };
    }
  }

  /** An error comes last, and would be out of sight under a long output. */
  override updated(changed: PropertyValues): void {
    if (!changed.has("loading") || this.outputs.at(-1)?.output_type !== "error") return;
    const untouched = new ResizeObserver(() => this.scrollTop = this.scrollHeight);
    for (const area of this.children) untouched.observe(area);
    for (const event of ["wheel", "pointerdown", "keydown"]) this.addEventListener(event, () => untouched.disconnect());
  }

  override render(): unknown {
    const text = cardText(this.language);
    if (this.loading === "under way") return undefined;
    if (this.loading === "failed") {
      return html`<button class="muted" @click=${this.#load}>${text.outputsNotLoaded}</button>`;
    }
    return this.#stretches.map((outputs, at) => [
      at > 0 ? html`<p class="muted">${text.omittedOutput}</p>` : undefined,
      html`<nb-output-area .context=${this.#context} .path=${this.path} .outputs=${outputs}></nb-output-area>`,
    ]);
  }
}

// An application may load the card's code again without a reload of its page.
if (!customElements.get("nb-card-outputs")) customElements.define("nb-card-outputs", CardOutputs);
