/// <reference lib="dom" />
import { css, html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { customElement, property, query, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { dig } from "../../server/common/outputs/charts/describe.ts";
import { oneLine } from "../../server/common/outputs/clip.ts";
import { ContentElement } from "./content_element.ts";
import type { FrameContent, FromFrame, ToFrame } from "./frame_messages.ts";
import { contentStyles } from "./styles.ts";

const PAGES = { plotly: "plotly", vega: "vega", vegalite: "vega", html: "html" };
const USUAL_HEIGHTS = { plotly: 450, vega: 350, vegalite: 350, html: 300 };
const MOST_HEIGHT = 10_000;
const NEAR = { rootMargin: "300px", scrollMargin: "300px" };

/**
 * Shows a chart, or HTML with its scripts, in a frame that has no origin. It loads once it is near the viewport. Its
 * children are shown in place of a chart that cannot be drawn.
 */
@customElement("nb-frame")
export class Frame extends ContentElement {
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
  accessor #isNear = false;

  @state()
  accessor #report: FromFrame = {};

  @query("iframe")
  accessor #frame!: HTMLIFrameElement | null;

  readonly #nearViewport = new IntersectionObserver((entries) => {
    this.#isNear ||= entries.some(({ isIntersecting }) => isIntersecting);
  }, NEAR);

  override connectedCallback(): void {
    super.connectedCallback();
    this.#nearViewport.observe(this);
    addEventListener("message", this.#onMessage);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#nearViewport.disconnect();
    removeEventListener("message", this.#onMessage);
    this.#isNear = false;
    this.#report = { height: this.#report.height };
  }

  readonly #onMessage = ({ source, data }: MessageEvent): void => {
    if (!source || source !== this.#frame?.contentWindow) return;
    const { ready, drawn, height, failure, refused } = Object(data) as Record<string, unknown>;
    this.#report = {
      ...this.#report,
      ...ready === true && { ready },
      ...drawn === true && { drawn },
      ...Number.isFinite(height) && { height: Math.min(height as number, MOST_HEIGHT) },
      ...typeof failure === "string" && { failure: oneLine(failure, 300) },
      ...typeof refused === "string" && { refused: oneLine(refused, 200) },
    };
    if (ready) this.#send();
  };

  #send(): void {
    const { color, fontFamily } = getComputedStyle(this);
    const message: ToFrame = { ...this.content, theme: { scheme: this.context.theme, text: color, font: fontFamily } };
    // A frame without an origin can be addressed in no other way.
    this.#frame?.contentWindow?.postMessage(message, "*");
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (changed.has("content")) this.#report = { ...this.#report, failure: undefined, refused: undefined };
  }

  protected override updated(changed: PropertyValues<this>): void {
    const isNewTheme = changed.has("context") && changed.get("context")?.theme !== this.context.theme;
    if (this.#report.ready && (isNewTheme || changed.has("content"))) this.#send();
  }

  protected override render(): TemplateResult {
    const { library, spec } = this.content;
    const { drawn, failure, refused } = this.#report;
    const asked = Math.min(Number(dig(spec, "layout", "height")), MOST_HEIGHT);
    const height = failure ? 0 : this.#report.height ?? (asked || USUAL_HEIGHTS[library]);
    const address = new URL(`frame_${PAGES[library]}.html`, import.meta.url).href;
    const frame = html`
      <iframe sandbox="allow-scripts" referrerpolicy="no-referrer" title=${this.label} src=${address}></iframe>
    `;
    const isWaiting = !drawn && !failure && library !== "html";
    return html`
      <div class="box" style="height: ${height}px" aria-busy=${isWaiting}>
        ${this.#isNear ? keyed(address, frame) : nothing}
        ${isWaiting ? html`<p class="bar waiting">${this.words.drawing}</p>` : nothing}
      </div>
      ${failure ? html`<slot></slot><p class="bar failure">${this.words.chartFailed(failure)}</p>` : nothing}
      ${refused ? html`<p class="bar">${this.words.notFetched(refused)}</p>` : nothing}
    `;
  }
}
