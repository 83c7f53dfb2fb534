/// <reference lib="dom" />
import { html, nothing } from "lit";
import { Scan } from "lucide";
import { ApiError } from "../../api/client.ts";
import { base64Of } from "../../kit/base64.ts";
import { iconButton } from "../../kit/icon.ts";
import { nameOf } from "../paths.ts";
import { notice, whyNotShown } from "./notices.ts";
import type { Pane, PaneHost } from "./pane.ts";
import { viewText } from "./text.ts";

const IMAGE_LIMIT = 50_000_000;

/** An SVG that is opened from a `blob:` address would have the page's origin. One from a `data:` address has none. */
async function addressOf(blob: Blob): Promise<string> {
  if (!blob.type.includes("svg")) return URL.createObjectURL(blob);
  return `data:image/svg+xml;base64,${await base64Of(blob)}`;
}

export class ImagePane implements Pane {
  readonly #host: PaneHost;
  #address?: string;
  #problem?: string;
  #dimensions = "";
  #isActualSize = false;

  constructor(host: PaneHost) {
    this.#host = host;
  }

  async load(): Promise<void> {
    const { path, context: { api, language } } = this.#host;
    try {
      const { size } = await api.call("stat_file", { path });
      if (size > IMAGE_LIMIT) throw new ApiError("too_large", `Cannot show "${path}": it has ${size} bytes`);
      const address = await addressOf(await api.download(path));
      this.close();
      this.#address = address;
      this.#show(undefined, this.#dimensions);
    } catch (error) {
      this.#show(whyNotShown(language, path, error));
    }
  }

  close(): void {
    if (this.#address) URL.revokeObjectURL(this.#address);
  }

  tools(): unknown {
    const toggle = (): void => {
      this.#isActualSize = !this.#isActualSize;
      this.#host.requestUpdate();
    };
    const { actualSize } = viewText(this.#host.context.language);
    return html`<span>${this.#dimensions}</span>${
      iconButton(actualSize, Scan, toggle, { pressed: this.#isActualSize })
    }`;
  }

  render(): unknown {
    if (this.#problem) return notice(this.#problem);
    const { path, context: { language } } = this.#host;
    const onLoad = ({ target }: Event): void => {
      const { naturalWidth, naturalHeight } = target as HTMLImageElement;
      this.#show(undefined, `${naturalWidth} × ${naturalHeight}`);
    };
    return !this.#address ? nothing : html`
      <div class="picture ${this.#isActualSize ? "" : "fitted"}" tabindex="0" role="group" aria-label=${nameOf(path)}>
        <img src=${this.#address} alt=${nameOf(path)} @load=${onLoad}
          @error=${() => this.#show(viewText(language).notImage)}>
      </div>
    `;
  }

  #show(problem: string | undefined, dimensions = ""): void {
    this.#problem = problem;
    this.#dimensions = dimensions;
    this.#host.requestUpdate();
  }
}
