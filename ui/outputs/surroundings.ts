/// <reference lib="dom" />
/** How content learns of the notebook around it, through however many shadow roots. A pin has none. */
import type { SentOutput } from "../../server/doors/http/events.ts";

export interface SurroundingCell {
  readonly type: string;
  readonly text: string;
  readonly outputs: readonly SentOutput[];
  /** Whether its outputs come from a run on this host. */
  readonly isLive: boolean;
}

export interface Surroundings {
  readonly cells: readonly SurroundingCell[];
  /** Of the cell that the content is in. */
  readonly index: number;
  /** Under which the browser keeps the person's choices for this notebook. A card keeps none. */
  readonly storageName?: string;
}

export type SurroundingsRequest = CustomEvent<{ answer?: Surroundings }>;

export function surroundingsOf(element: Element): Surroundings | undefined {
  const request: SurroundingsRequest = new CustomEvent("nb-surroundings", {
    detail: {},
    bubbles: true,
    composed: true,
  });
  element.dispatchEvent(request);
  return request.detail.answer;
}
