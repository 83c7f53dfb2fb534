import { Listeners } from "../../../server/common/listeners.ts";
import { type Box, centreOf, clamp, contains, type Point, type Size } from "./geometry.ts";

/** The point of the canvas that is in the middle. */
export interface View extends Point {
  readonly zoom: number;
}

const LEAST_ZOOM = 0.005;
const MOST_ZOOM = 3;
/** Room for the bars that float over the canvas, in pixels. */
const FIT_MARGIN = { x: 24, y: 64 };

/** Which part of the canvas shows. "Screen" points are pixels from the top left of its box. */
export class Viewport {
  view: View = { x: 0, y: 0, zoom: 1 };
  size: Size = { width: 0, height: 0 };
  readonly #listeners = new Listeners();
  /** What was asked for while the box had no size. */
  #whenSized?: () => void;

  get zoom(): number {
    return this.view.zoom;
  }

  get visible(): Box {
    return {
      ...this.toCanvas({ x: 0, y: 0 }),
      width: this.size.width / this.zoom,
      height: this.size.height / this.zoom,
    };
  }

  onChange(listener: () => void): () => void {
    return this.#listeners.add(listener);
  }

  toCanvas({ x, y }: Point): Point {
    const { view, size } = this;
    return { x: view.x + (x - size.width / 2) / view.zoom, y: view.y + (y - size.height / 2) / view.zoom };
  }

  toScreen({ x, y }: Point): Point {
    const { view, size } = this;
    return { x: (x - view.x) * view.zoom + size.width / 2, y: (y - view.y) * view.zoom + size.height / 2 };
  }

  set({ x, y, zoom }: View): void {
    this.#whenSized = undefined;
    this.view = { x, y, zoom: clamp(zoom, LEAST_ZOOM, MOST_ZOOM) };
    this.#listeners.tell();
  }

  /** The top left stays where it is, so that nothing jumps when a sheet opens. */
  resize({ width, height }: Size): void {
    if (width === 0 || height === 0) return;
    const before = this.size;
    this.size = { width, height };
    if (this.#whenSized) this.#whenSized();
    else if (before.width === 0) this.set(this.view);
    else this.pan((before.width - width) / 2, (before.height - height) / 2);
  }

  /** Moves the canvas by so many pixels. */
  pan(across: number, down: number): void {
    const { x, y, zoom } = this.view;
    this.set({ x: x - across / zoom, y: y - down / zoom, zoom });
  }

  /** Whatever is at `screen`, by default the middle, stays there. */
  zoomBy(factor: number, screen?: Point): void {
    const { x, y, zoom: before } = this.view;
    const zoom = clamp(before * factor, LEAST_ZOOM, MOST_ZOOM);
    const fixed = screen ? this.toCanvas(screen) : this.view;
    this.set({ x: fixed.x + (x - fixed.x) * before / zoom, y: fixed.y + (y - fixed.y) * before / zoom, zoom });
  }

  /** Shows all of a box, at no more than its natural size. */
  fit(box: Box): void {
    const { width, height } = this.size;
    if (width === 0) return void (this.#whenSized = () => this.fit(box));
    const zoom = Math.min(1, (width - 2 * FIT_MARGIN.x) / box.width, (height - 2 * FIT_MARGIN.y) / box.height);
    this.set({ ...centreOf(box), zoom });
  }

  /** Pans as little as will show a box, or its top left if it is too large. */
  keepInView(box: Box): void {
    const { visible, zoom } = this;
    if (contains(visible, box)) return;
    const shift = (axis: "x" | "y", length: keyof Size): number => {
      const before = visible[axis] + FIT_MARGIN[axis] / zoom - box[axis];
      const after = before + visible[length] - 2 * FIT_MARGIN[axis] / zoom - box[length];
      return Math.max(before, Math.min(after, 0)) * zoom;
    };
    this.pan(shift("x", "width"), shift("y", "height"));
  }
}
