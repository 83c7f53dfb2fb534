/// <reference lib="dom" />
import { ContentElement } from "./content_element.ts";
import { networkListeners } from "./network.ts";

/** Content that runs in a frame of its own. A frame is costly, so there is none until it comes near the viewport. */
export abstract class FramedElement extends ContentElement {
  /** From when it has come near until it leaves the document. */
  protected isNear = false;
  readonly #nearViewport: IntersectionObserver;
  #stopListening?: () => void;

  /** `margin` is how near, as a CSS length. */
  constructor(margin: string) {
    super();
    const near = { rootMargin: margin, scrollMargin: margin };
    this.#nearViewport = new IntersectionObserver((entries) => {
      if (this.isNear || !entries.some(({ isIntersecting }) => isIntersecting)) return;
      this.isNear = true;
      this.onNearChange();
    }, near);
  }

  protected abstract onNearChange(): void;

  /** The person may have allowed or blocked the network, for any notebook. */
  protected abstract onNetworkChange(): void;

  /** Fires `nb-keep`, since the frame has a state that would be lost if its cell left the document. */
  protected askToBeKept(): void {
    this.dispatchEvent(new Event("nb-keep", { bubbles: true, composed: true }));
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.#nearViewport.observe(this);
    this.#stopListening = networkListeners.add(() => this.onNetworkChange());
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#nearViewport.disconnect();
    this.#stopListening?.();
    this.isNear = false;
    this.onNearChange();
  }
}
