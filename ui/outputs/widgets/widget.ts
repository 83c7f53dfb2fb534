/// <reference lib="dom" />
import { css, html, nothing, type PropertyValues } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { isRecord } from "../../../server/common/is_record.ts";
import type { Output } from "../../../server/common/notebook/format.ts";
import { oneLine } from "../../../server/common/outputs/clip.ts";
import { bundleOf } from "../../../server/common/outputs/mime.ts";
import { REQUEST_LIMIT } from "../../../server/common/request_limit.ts";
import { shownModel } from "../../../server/common/widgets/models.ts";
import type { ToView, WidgetStatus } from "../../../server/common/widgets/packets.ts";
import { FramedElement } from "../framed_element.ts";
import { allowNetwork, mayUseNetwork } from "../network.ts";
import "../rich_output.ts";
import { sandboxText } from "../sandbox_text.ts";
import { contentStyles } from "../styles.ts";
import { surroundingsOf } from "../surroundings.ts";
import { type Watch, WidgetChannel } from "./channel.ts";
import type { Opening, ToFrame } from "./messages.ts";
import { widgetText } from "./text.ts";
import { type CheckedWish, checkWish, followsGesture } from "./wishes.ts";

const USUAL_HEIGHT = 32;
const MOST_HEIGHT = 20_000;
const LONGEST_NAME = 300;
const NEAR = "600px";
const COMM_TYPES = ["comm_open", "comm_msg", "comm_close"] as const;

/** So that a widget which is scrolled back to takes its room at once. */
const heights = new Map<string, number>();

const isName = (value: unknown): value is string => typeof value === "string" && value.length <= LONGEST_NAME;

/** What is known of one drawing of the widget. Each has a frame of its own. */
interface Drawing {
  readonly status: WidgetStatus;
  readonly channel: MessageChannel;
  readonly isOnline: boolean;
  isOpened?: boolean;
}

/** A widget output. Its code runs in a frame that has no origin, and this passes its messages to and from the host. */
@customElement("nb-widget")
export class Widget extends FramedElement {
  static override styles = [
    contentStyles,
    css`
      iframe {
        display: block;
        width: 100%;
        border: 0;
      }
      .bar button {
        max-width: 100%;
        white-space: normal;
      }
      .failure {
        color: var(--nb-danger);
      }
    `,
  ];

  @property({ attribute: false })
  accessor output!: Output;

  @property({ attribute: false })
  accessor path = "";

  @state()
  accessor #drawing: Drawing | undefined;

  @state()
  accessor #shown: {
    hasEnded?: boolean;
    failure?: string;
    notice?: string;
    refused?: string;
    /** The last one that no click came with. */
    wish?: CheckedWish;
    log?: readonly Output[];
  } = {};

  #id = "";
  #watch?: Watch;
  #notebook?: string;

  constructor() {
    super(NEAR);
  }

  protected override onNearChange(): void {
    this.#watchAnew();
  }

  protected override onNetworkChange(): void {
    if (this.#drawing?.status === "live" && this.#drawing.isOnline !== mayUseNetwork(this.#notebook)) this.#watchAnew();
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    // The output itself is replaced whenever its text follows the widget's value.
    const id = shownModel(bundleOf(this.output)) ?? "";
    if (id !== this.#id || changed.has("path")) {
      this.#id = id;
      this.#watchAnew();
    }
    if (changed.has("context")) {
      this.#post({ type: "look", theme: this.context.theme, language: this.context.language });
    }
  }

  #watchAnew(): void {
    this.#watch?.stop();
    this.#watch = undefined;
    this.#draw(undefined);
    if (!this.isNear) return;
    this.#notebook = surroundingsOf(this)?.storageName;
    if (!isName(this.#id)) return this.#draw("missing");
    const onPacket = (packet: ToView): void => this.#fromHost(packet);
    this.#watch = WidgetChannel.of(this.context.api).watch({ path: this.path, id: this.#id, onPacket });
  }

  #draw(status: WidgetStatus | undefined): void {
    this.#drawing?.channel.port1.close();
    const isOnline = status === "live" && mayUseNetwork(this.#notebook);
    this.#drawing = status && { status, isOnline, channel: new MessageChannel() };
    this.#shown = {};
    if (this.#drawing) this.#drawing.channel.port1.onmessage = (event) => this.#fromFrame(event);
  }

  /** The port keeps these until the frame has loaded. */
  #post(message: ToFrame): void {
    if (!this.#shown.failure) this.#drawing?.channel.port1.postMessage(message);
  }

  #fromHost(packet: ToView): void {
    if (packet.type === "begin") return this.#draw(packet.status);
    if (packet.type === "log") return void (this.#shown = { ...this.#shown, log: packet.outputs });
    if (packet.type === "ended") this.#shown = { ...this.#shown, hasEnded: true };
    this.#post(packet);
  }

  #fromFrame(event: MessageEvent): void {
    const message: Record<string, unknown> = Object(event.data);
    const { type, id, data, cause, buffers, name, height, address, module, reason } = message;
    const words = widgetText(this.context.language);
    const commType = COMM_TYPES.find((one) => one === type);
    if (commType && isName(id) && isName(cause) && isRecord(data) && Array.isArray(buffers)) {
      if (this.context.readOnly || !buffers.every((one) => one instanceof Uint8Array)) return;
      if (this.#watch?.send({ type: commType, id, data, cause, buffers })) return;
      this.#shown = { ...this.#shown, notice: words.tooLarge(REQUEST_LIMIT / 1e6) };
      this.#post({ type: "idle", cause });
    } else if (type === "module" && isName(name)) this.#watch?.send({ type, name });
    else if (type === "height" && Number.isFinite(height)) {
      heights.set(this.#id, Math.min(height as number, MOST_HEIGHT));
      this.requestUpdate();
    } else if (type === "touched") this.askToBeKept();
    else if (type === "refused") {
      this.#shown = { ...this.#shown, refused: oneLine(String(address), 200) };
    } else if (type === "link" || type === "download") {
      const wish = checkWish(message, { context: this.context, path: this.path, place: this.renderRoot });
      if (followsGesture(event)) this.#grant(wish);
      else if (wish) this.#shown = { ...this.#shown, wish };
    } else if (type === "failed") {
      this.#shown = { failure: isName(module) ? words.noModule(module) : words.failed(oneLine(String(reason), 300)) };
    }
  }

  #grant(wish?: CheckedWish): void {
    this.#shown = { ...this.#shown, wish: undefined };
    wish?.grant();
  }

  /** Only the first document gets the port. One that the frame has navigated to hears nothing. */
  #open({ target }: Event): void {
    const drawing = this.#drawing;
    if (!drawing || drawing.isOpened) return;
    drawing.isOpened = true;
    const { theme, language, readOnly: isReadOnly } = this.context;
    const { status, isOnline } = drawing;
    const opening: Opening = { id: this.#id, isLive: status === "live", isOnline, isReadOnly, theme, language };
    (target as HTMLIFrameElement).contentWindow!.postMessage(opening, "*", [drawing.channel.port2]);
  }

  #renderRefusal({ status, isOnline }: Drawing): unknown {
    const [notebook, { refused }] = [this.#notebook, this.#shown];
    if (!refused) return nothing;
    const label = sandboxText(this.context.language).allowNetwork;
    const offer = notebook && status === "live" && !isOnline &&
      html`<button @click=${() => allowNetwork(notebook, true)}>${label}</button>`;
    return html`<p class="bar">${offer || nothing}${this.words.notFetched(refused)}</p>`;
  }

  protected override render(): unknown {
    const { context, path } = this;
    const [drawing, words] = [this.#drawing, widgetText(context.language)];
    const { hasEnded, failure, notice, wish, log } = this.#shown;
    const size = `height: ${heights.get(this.#id) ?? USUAL_HEIGHT}px`;
    if (!drawing) return html`<div style=${size}></div>`;
    if (drawing.status === "closed") return nothing;
    if (drawing.status === "missing" || failure) {
      return html`
        <nb-rich-output .context=${context} .output=${this.output} .path=${path}></nb-rich-output>
        ${failure ? html`<p class="bar failure">${failure}</p>` : nothing}
      `;
    }
    const address = new URL("frame_widget.html", import.meta.url).href;
    const frame = html`
      <iframe sandbox="allow-scripts" referrerpolicy="no-referrer" title=${words.title} style=${size} src=${address}
        @load=${this.#open}></iframe>
    `;
    const isSaved = drawing.status === "saved" || hasEnded;
    const note = !isSaved ? notice : context.api.connection === "online" ? words.saved : words.offline;
    return html`
      ${keyed(drawing, frame)} ${note ? html`<p class="bar">${note}</p>` : nothing}
      ${this.#renderRefusal(drawing)}
      ${wish
        ? html`<p class="bar"><button @click=${() => this.#grant(wish)}>${wish.label}</button>${words.wished}</p>`
        : nothing}
      ${log ? html`<nb-output-area .context=${context} .path=${path} .outputs=${log}></nb-output-area>` : nothing}
    `;
  }
}
