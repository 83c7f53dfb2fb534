/// <reference lib="dom" />
import { html } from "lit";

export interface Split {
  readonly label: string;
  readonly value: number;
  readonly range: { readonly least: number; readonly usual: number; readonly most: number; readonly step: number };
  /** The value that puts the splitter at a pointer's `clientX`. */
  at(x: number): number;
  set(value: number): void;
}

/** A line between two columns, moved by pointer or arrow keys. A double click puts it back. */
export function splitter({ label, value, range, at, set }: Split): unknown {
  const move = (to: number): void => set(Math.round(Math.min(range.most, Math.max(range.least, to))));
  const grab = (event: PointerEvent): void => {
    event.preventDefault();
    (event.target as Element).setPointerCapture(event.pointerId);
  };
  const drag = ({ target, pointerId, clientX }: PointerEvent): void => {
    if ((target as Element).hasPointerCapture(pointerId)) move(at(clientX));
  };
  const nudge = ({ key }: KeyboardEvent): void => {
    const steps = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (steps) move(value + steps * range.step);
  };
  return html`
    <div class="splitter" role="separator" tabindex="0" aria-orientation="vertical" aria-label=${label}
      aria-valuemin=${range.least} aria-valuemax=${range.most} aria-valuenow=${value}
      @pointerdown=${grab} @pointermove=${drag} @keydown=${nudge} @dblclick=${() => move(range.usual)}></div>
  `;
}
