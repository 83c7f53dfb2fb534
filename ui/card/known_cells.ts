import type { Card } from "../../server/common/card.ts";
import { digest } from "../../server/common/notebook/digest.ts";
import { oneLine } from "../../server/common/outputs/clip.ts";

const FIRST_WORDS = 200;

/** What the server needs to find a card's cells again, after a rename or in a notebook that stores no ids. */
export function knownCellsOf(card?: Card): { id: string; index: number; rev: string; text: string }[] {
  return (card?.cells ?? []).flatMap(({ id, index, source, rev }) =>
    id === undefined || index === undefined || source === undefined
      ? []
      : { id, index, rev: rev ?? digest(source), text: oneLine(source, FIRST_WORDS) }
  );
}
