/// <reference lib="dom" />
import { html, type ReactiveController, type ReactiveControllerHost } from "lit";
import { recall, remember } from "../kit/storage.ts";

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
    return html`
      <div class="splitter" role="separator" tabindex="0" aria-orientation="vertical" aria-label=${label}
        aria-valuemin=${WIDTH.least} aria-valuemax=${WIDTH.most} aria-valuenow=${this.width}
        @pointerdown=${(event: PointerEvent) => this.#grab(event)}
        @pointermove=${(event: PointerEvent) => this.#drag(event)}
        @keydown=${(event: KeyboardEvent) => this.#nudge(event)} @dblclick=${() => this.#resize(WIDTH.usual)}></div>
    `;
  }

  #grab(event: PointerEvent): void {
    event.preventDefault();
    (event.target as Element).setPointerCapture(event.pointerId);
  }

  #drag({ target, pointerId, clientX }: PointerEvent): void {
    if ((target as Element).hasPointerCapture(pointerId)) this.#resize(clientX - this.#host.getBoundingClientRect().x);
  }

  #nudge({ key }: KeyboardEvent): void {
    const steps = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (steps) this.#resize(this.width + steps * WIDTH.step);
  }

  #resize(width: number): void {
    this.#column.width = Math.round(Math.min(WIDTH.most, Math.max(WIDTH.least, width)));
    this.#changed();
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
