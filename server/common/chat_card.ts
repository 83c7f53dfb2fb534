/** What the card in a chat, which is an MCP App, and the server tell each other. None of it is for the model. */
import type { Card, CardCell } from "./card.ts";
import type { CellStatus } from "./cell_status.ts";
import type { FailureData } from "./failure.ts";

/** In a result's `_meta`: a {@link ChatCall} beside the card, or the {@link CardAnswer} of one of the card's own tools. */
export const CHAT_KEY = "notebench/chat";

export const CARD_PAGE = "ui://notebench/card";

/** The address of a large file that only some cards need: a chart's frame, MathJax or Mermaid. */
export function partUri(name: string): string {
  return `${CARD_PAGE}/${name}`;
}

export interface ChatCall {
  /** Names the card, so that it finds its drafts when it is drawn again. */
  readonly id: string;
  readonly tool: string;
  /** When it ended, in milliseconds since 1970. */
  readonly time: number;
  readonly isPreview: boolean;
  readonly hasPanel: boolean;
}

export type CardAnswer<Data> = { readonly data: Data } | { readonly failure: FailureData };

/** A card's cell as it is now. */
export interface PresentCell extends Partial<CellStatus> {
  /** Not the card's, if the notebook stores no ids and the host is another. */
  readonly id: string;
  readonly index: number;
  readonly type: string;
  readonly rev: string;
  readonly outputsRev: string;
  /** The `input()` at which it waits. */
  readonly prompt?: string;
  /** What kept the person's last run of it from starting, ending or being saved. */
  readonly failure?: FailureData;
  /** Whole and unmasked, since it is written back. Only for a cell that was asked for. */
  readonly source?: string;
  /** Those in `source`, by the mask that takes their place in whatever the chat stores. */
  readonly secrets?: Readonly<Record<string, string>>;
  /** Only for a cell that was asked for, and only if the card has others. */
  readonly outputs?: CardCell["outputs"];
}

export interface PresentNotebook extends Pick<Card, "definitions"> {
  /** Absent if the notebook is gone. */
  readonly path?: string;
  readonly language?: string;
  /** `was` is the id in the card. A cell that is gone is left out. */
  readonly cells: readonly (PresentCell & { readonly was: string })[];
}
