/// <reference lib="dom" />
import { html, LitElement, nothing, type PropertyValues } from "lit";
import { property, state } from "lit/decorators.js";
import "../common.ts";
import type { PanelContext } from "../context.ts";
import { reloader } from "../reloader.ts";
import { describeError, errorDetail } from "../toast.ts";

/** A run of many cells changes the version many times a second, so loads are spaced out. */
const RELOAD_GAP_MS = 250;

/** A view of something that the host is asked for, and asked again whenever `version` changes. */
export abstract class Inspector extends LitElement {
  @property({ attribute: false })
  accessor context!: PanelContext;
  @property()
  accessor path = "";
  @property({ attribute: false })
  accessor version: unknown;
  @state()
  protected accessor failure: unknown;

  protected readonly reload: () => Promise<void> = reloader(
    this,
    RELOAD_GAP_MS,
    () => this.load().then(() => this.failure = undefined, (error) => this.failure = error),
  );

  protected abstract load(): Promise<void>;

  override willUpdate(changed: PropertyValues): void {
    if (changed.has("path") || changed.has("version")) void this.reload();
  }

  protected renderFailure(failure = this.failure): unknown {
    if (!failure) return nothing;
    const { language } = this.context;
    const { message } = describeError(failure, language);
    return html`<div class="note failure" role="alert">${message}${errorDetail(failure, language)}</div>`;
  }
}
