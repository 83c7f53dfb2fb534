/// <reference lib="dom" />
import type { ReactiveController, ReactiveControllerHost } from "lit";
import { recall, remember } from "../kit/storage.ts";
import { splitter } from "./splitter.ts";

const DRAWER_BELOW = 720;
const DRAWER_WIDTH = 300;
const WIDTH = { least: 200, usual: 252, most: 480, step: 16 };

/** Where the files list is: a column that can be resized or put away, or in a narrow box a drawer. */
export class SideBar implements ReactiveController {
  isDrawer = false;

  readonly #host: ReactiveControllerHost & HTMLElement;
  readonly #observer = new ResizeObserver(() => this.#measure());
  #column = { isOpen: true, width: WIDTH.usual, ...recall<object>("side-bar") };
  #isDrawerOpen = false;

  constructor(host: ReactiveControllerHost & HTMLElement) {
    this.#host = host;
    host.addController(this);
  }

  get isOpen(): boolean {
    return this.isDrawer ? this.#isDrawerOpen : this.#column.isOpen;
  }

  set isOpen(isOpen: boolean) {
    if (this.isDrawer) this.#isDrawerOpen = isOpen;
    else this.#column.isOpen = isOpen;
    this.#changed();
  }

  get width(): number {
    return this.isDrawer ? DRAWER_WIDTH : this.#column.width;
  }

  hostConnected(): void {
    this.#observer.observe(this.#host);
    this.#measure();
  }

  hostDisconnected(): void {
    this.#observer.disconnect();
  }

  splitter(label: string): unknown {
    return splitter({
      label,
      value: this.width,
      range: WIDTH,
      at: (x) => x - this.#host.getBoundingClientRect().x,
      set: (width) => {
        this.#column.width = width;
        this.#changed();
      },
    });
  }

  /** A box of no width is hidden, not narrow. */
  #measure(): void {
    const width = this.#host.clientWidth;
    if (width === 0 || this.isDrawer === width < DRAWER_BELOW) return;
    this.isDrawer = !this.isDrawer;
    this.#isDrawerOpen = false;
    this.#host.requestUpdate();
  }

  #changed(): void {
    remember("side-bar", this.#column);
    this.#host.requestUpdate();
  }
}
