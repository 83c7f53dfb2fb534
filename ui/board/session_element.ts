import { LitElement } from "lit";
import { property } from "lit/decorators.js";
import type { Session } from "./session.ts";

/** A part of the board that is drawn again whenever its session changes. It keeps one session for life. */
export class SessionElement extends LitElement {
  @property({ attribute: false })
  accessor session!: Session;

  /** Whether it is also drawn at each step of a drag. */
  protected readonly followsGestures: boolean = false;
  #stopListening?: () => void;

  override connectedCallback(): void {
    super.connectedCallback();
    this.#stopListening = this.session.listen((isPassing) => {
      if (!isPassing || this.followsGestures) this.requestUpdate();
    });
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#stopListening?.();
  }
}
