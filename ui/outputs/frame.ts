/// <reference lib="dom" />
import { css, html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { customElement, property, query, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { dig } from "../../server/common/outputs/charts/describe.ts";
import { oneLine } from "../../server/common/outputs/clip.ts";
import type { FrameContent, FromFrame, ToFrame } from "./frame_messages.ts";
import { FramedElement } from "./framed_element.ts";
import { allowNetwork, mayUseNetwork } from "./network.ts";
import { remoteAddressIn } from "./sandbox_offer.ts";
import { sandboxText } from "./sandbox_text.ts";
import { contentStyles } from "./styles.ts";
import { surroundingsOf } from "./surroundings.ts";

const PAGES = { plotly: "plotly", vega: "vega", vegalite: "vega", html: "html" };
const USUAL_HEIGHTS = { plotly: 450, vega: 350, vegalite: 350, html: 300 };
const MOST_HEIGHT = 10_000;
const NEAR = "300px";

/**
 * Shows a chart, or HTML with its scripts, in a frame that has no origin. Its children are shown in place of a chart
 * that cannot be drawn.
 */
@customElement("nb-frame")
export class Frame extends FramedElement {
  static override styles = [
    contentStyles,
    css`
      .box {
        position: relative;
      }
      iframe {
        display: block;
        width: 100%;
        height: 100%;
        border: 0;
      }
      .waiting {
        position: absolute;
        inset: 0;
        justify-content: center;
        align-content: center;
        margin: 0;
        border-radius: var(--nb-radius);
        background: var(--nb-code-bg);
      }
      .failure {
        color: var(--nb-danger);
      }
    `,
  ];

  @property({ attribute: false })
  accessor content!: FrameContent;

  @property({ attribute: false })
  accessor label = "";

  @state()
  accessor #report: FromFrame = {};

  @query("iframe")
  accessor #frame!: HTMLIFrameElement | null;

  /** Whether the frame's page is the one that may use the network. */
  @state()
  accessor #isOnline = false;

  /** What the context's `framePage` gave. */
  @state()
  accessor #inline: { name: string; page?: string } | undefined;

  #notebook?: string;

  constructor() {
    super(NEAR);
  }

  override connectedCallback(): void {
    super.connectedCallback();
    addEventListener("message", this.#onMessage);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    removeEventListener("message", this.#onMessage);
    this.#report = { height: this.#report.height };
  }

  protected override onNearChange(): void {
    this.requestUpdate();
  }

  protected override onNetworkChange(): void {
    this.requestUpdate();
  }

  readonly #onMessage = ({ source, data }: MessageEvent): void => {
    if (!source || source !== this.#frame?.contentWindow) return;
    const { ready, drawn, height, failure, refused, needsNetwork, touched } = Object(data) as Record<string, unknown>;
    this.#report = {
      ...this.#report,
      ...ready === true && { ready },
      ...drawn === true && { drawn },
      ...needsNetwork === true && { needsNetwork },
      ...Number.isFinite(height) && { height: Math.min(height as number, MOST_HEIGHT) },
      ...typeof failure === "string" && { failure: oneLine(failure, 300) },
      ...typeof refused === "string" && { refused: oneLine(refused, 200) },
    };
    if (ready) this.#send();
    // What is done inside an output's own page cannot be seen from here.
    if (touched || (drawn && this.content.library === "html")) this.askToBeKept();
  };

  #send(): void {
    const { color, fontFamily } = getComputedStyle(this);
    const theme = { scheme: this.context.theme, text: color, font: fontFamily };
    const message: ToFrame = {
      ...this.content,
      theme,
      isOnline: this.#isOnline,
      lacksEval: this.#inline !== undefined,
    };
    // A frame without an origin can be addressed in no other way.
    this.#frame?.contentWindow?.postMessage(message, "*");
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    const { ready, drawn, height } = this.#report;
    if (changed.has("content")) {
      this.#report = { ready, drawn, height };
      this.#notebook = surroundingsOf(this)?.storageName;
    }
    // A chart that can do without the network stays without, and keeps its zoom when the person allows it.
    const wantsNetwork = this.content.library === "html" || this.#isOnline || this.#lacksNetwork;
    const isOnline = wantsNetwork && mayUseNetwork(this.#notebook);
    if (isOnline !== this.#isOnline) this.#report = { height };
    this.#isOnline = isOnline;
    const name = PAGES[this.content.library];
    if (this.context.framePage && this.isNear && this.#inline?.name !== name) this.#loadInline(name);
  }

  async #loadInline(name: string): Promise<void> {
    const asked = this.#inline = { name };
    const page = await this.context.framePage!(name).catch(() => undefined);
    if (this.#inline !== asked) return;
    this.#inline = { name, page };
    if (page === undefined) this.#report = { failure: this.words.notLoaded };
  }

  #renderFrame(): unknown {
    const { label } = this;
    if (this.context.framePage) {
      const page = this.#inline?.page;
      return page && keyed(page, html`<iframe sandbox="allow-scripts" title=${label} srcdoc=${page}></iframe>`);
    }
    const file = `frame_${PAGES[this.content.library]}${this.#isOnline ? "_online" : ""}.html`;
    const address = new URL(file, import.meta.url).href;
    return keyed(
      address,
      html`<iframe sandbox="allow-scripts" referrerpolicy="no-referrer" title=${label} src=${address}></iframe>`,
    );
  }

  get #refused(): string | undefined {
    const { library, spec } = this.content;
    // A frame inside the output's page, as folium has, reports nothing.
    return this.#report.refused ?? (library === "html" && !this.#isOnline ? remoteAddressIn(spec) : undefined);
  }

  get #lacksNetwork(): boolean {
    return this.#report.needsNetwork || /^(?:https?|wss?):/i.test(this.#refused ?? "");
  }

  protected override updated(changed: PropertyValues<this>): void {
    const isNewTheme = changed.has("context") && changed.get("context")?.theme !== this.context.theme;
    if (this.#report.ready && (isNewTheme || changed.has("content"))) this.#send();
  }

  protected override render(): TemplateResult {
    const { library, spec } = this.content;
    const { drawn, failure } = this.#report;
    const asked = Math.min(Number(dig(spec, "layout", "height")), MOST_HEIGHT);
    const height = failure ? 0 : this.#report.height ?? (asked || USUAL_HEIGHTS[library]);
    const isWaiting = !drawn && !failure && library !== "html";
    return html`
      <div class="box" style="height: ${height}px" aria-busy=${isWaiting}>
        ${this.isNear ? this.#renderFrame() : nothing}
        ${isWaiting ? html`<p class="bar waiting">${this.words.drawing}</p>` : nothing}
      </div>
      ${failure ? html`<slot></slot><p class="bar failure">${this.words.chartFailed(failure)}</p>` : nothing}
      ${this.#renderNetwork()}
    `;
  }

  #renderNetwork(): unknown {
    const [notebook, refused, isOnline] = [this.#notebook, this.#refused, this.#isOnline];
    const words = sandboxText(this.context.language);
    const note = refused ? this.words.notFetched(oneLine(refused, 200)) : isOnline ? words.online : "";
    if (!notebook || !(isOnline || this.#lacksNetwork)) return note ? html`<p class="bar">${note}</p>` : nothing;
    const label = isOnline ? words.blockNetwork : words.allowNetwork;
    return html`<p class="bar"><button @click=${() => allowNetwork(notebook, !isOnline)}>${label}</button>${note}</p>`;
  }
}
