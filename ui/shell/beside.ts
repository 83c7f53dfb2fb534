/// <reference lib="dom" />
import type { LitElement, ReactiveController } from "lit";
import { recall, remember } from "../kit/storage.ts";
import { splitter } from "./splitter.ts";

/** Twice the least width at which the notebook and the board are each of use, with some to spare. */
const ROOM = 800;
const LEAST_WIDTH = 360;
const USUAL_SHARE = 55;

/** Whether the board stands beside the notebook, and how the two divide the stage. */
export class Beside implements ReactiveController {
  readonly #host: LitElement;
  readonly #observer = new ResizeObserver(([{ contentRect }]) => this.#measure(contentRect.width));
  #choice = { isWanted: false, share: USUAL_SHARE, ...recall<object>("board-beside") };
  #width = 0;
  #stage?: Element;

  constructor(host: LitElement) {
    this.#host = host;
    host.addController(this);
  }

  get hasRoom(): boolean {
    return this.#width >= ROOM;
  }

  get isOn(): boolean {
    return this.hasRoom && this.#choice.isWanted;
  }

  set isOn(isWanted: boolean) {
    this.#change({ isWanted });
  }

  /** The notebook's part of the width, in per cent. */
  get share(): number {
    return Math.min(100 - this.#leastShare, Math.max(this.#leastShare, this.#choice.share));
  }

  get #leastShare(): number {
    return Math.ceil(100 * LEAST_WIDTH / Math.max(ROOM, this.#width));
  }

  hostUpdated(): void {
    if (!this.#stage) this.#observer.observe(this.#stage = this.#host.renderRoot.querySelector(".stage")!);
  }

  hostDisconnected(): void {
    this.#observer.disconnect();
    this.#stage = undefined;
  }

  splitter(label: string): unknown {
    return splitter({
      label,
      value: this.share,
      range: { least: this.#leastShare, usual: USUAL_SHARE, most: 100 - this.#leastShare, step: 2 },
      at: (x) => 100 * (x - this.#stage!.getBoundingClientRect().x) / this.#width,
      set: (share) => this.#change({ share }),
    });
  }

  /** A box of no width is hidden, not narrow. */
  #measure(width: number): void {
    if (width === 0) return;
    const hadRoom = this.hasRoom;
    this.#width = width;
    if (this.isOn || hadRoom !== this.hasRoom) this.#host.requestUpdate();
  }

  #change(fields: { isWanted: boolean } | { share: number }): void {
    remember("board-beside", this.#choice = { ...this.#choice, ...fields });
    this.#host.requestUpdate();
  }
}
