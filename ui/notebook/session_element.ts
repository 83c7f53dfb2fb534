/// <reference lib="dom" />
import { LitElement } from "lit";
import type { Session } from "./session.ts";

/**
 * A part of `<nb-notebook>` that is drawn again whenever its session changes. It has no shadow root of its own, so
 * that one copy of the styles, CodeMirror's among them, serves every cell.
 */
export class SessionElement extends LitElement {
  /** Set once, before the element is connected. */
  session!: Session;
  #stopListening?: () => void;

  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.#stopListening = this.session.model.listen(() => this.requestUpdate());
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#stopListening?.();
  }

  /** Draws what is pending now, for callers that cannot wait for a microtask. */
  drawNow(): void {
    this.performUpdate();
  }
}
