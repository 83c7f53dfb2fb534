import { roomForImages } from "../../outputs/references.ts";
import type { Cell } from "./cell.ts";

const LINE_HEIGHT = 20;

/** Where each cell lies in the scrolled column: by measure if it has been on screen, and otherwise by estimate. */
export class Layout {
  cells: readonly Cell[] = [];
  /** The top of each cell, and then the end of the last. */
  #tops: number[] = [0];
  #indexes = new Map<Cell, number>();
  readonly #heights = new WeakMap<Cell, number>();

  get height(): number {
    return this.#tops.at(-1)!;
  }

  /** Counts from the next `arrange`. Says whether it is news. */
  measured(cell: Cell, height: number): boolean {
    const isNews = this.#heights.get(cell) !== height;
    this.#heights.set(cell, height);
    return isNews;
  }

  arrange(cells: readonly Cell[]): void {
    if (cells !== this.cells) this.#indexes = new Map(cells.map((cell, index) => [cell, index]));
    this.cells = cells;
    this.#tops = [0];
    for (const cell of cells) {
      if (!this.#heights.has(cell)) this.#heights.set(cell, estimate(cell));
      this.#tops.push(this.height + this.#heights.get(cell)!);
    }
  }

  indexOf(cell?: Cell): number {
    return this.#indexes.get(cell!) ?? -1;
  }

  top(index: number): number {
    return this.#tops[index];
  }

  /** The cell that covers `y`, or the nearest. */
  indexAt(y: number): number {
    let [low, high] = [0, this.cells.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.#tops[middle] <= y) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}

function estimate({ text, outputs }: Cell): number {
  const outputHeight = roomForImages(outputs) || Math.min(outputs.length, 5) * 3 * LINE_HEIGHT;
  return 32 + text.split("\n").length * LINE_HEIGHT + outputHeight;
}
