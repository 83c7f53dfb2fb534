/// <reference lib="dom" />
/** The part of the chat that the person has selected. */
import type { Page } from "../page.ts";
import { shortened } from "../references.ts";
import { chatRows, isUnfolded, seqReader } from "./chat.ts";
import { QuoteFinder } from "./quote.ts";
import { SelectedRange } from "./selected_range.ts";
import { copyOf, type SelectionCopy } from "./selection_markdown.ts";
import { ancestorsOf, rangeIn } from "./shown_content.ts";

/** A note's source quotes this much. Both ends are kept, and they find the passage again. */
const LONGEST_QUOTE = 8_000;

export interface Passage {
  /** What a note keeps to find it again. `occurrence` counts the times that its message has the quote before it. */
  readonly source: { sessionId: string; seq?: number; text: string; occurrence?: number };
  readonly copy: SelectionCopy;
  readonly ends: readonly [Range, Range];
}

export function selectedPassage(page: Page): Passage | undefined {
  const selection = getSelection();
  const { sessionId } = page;
  if (!selection?.rangeCount || !sessionId) return undefined;
  const roughly = new SelectedRange(selection);
  if (!ancestorsOf(roughly.start).some((element) => element.matches("[data-conversation-scroll]"))) return undefined;
  const all = chatRows().filter(isUnfolded);
  const rows = all.filter((row) => roughly.touches(row));
  const copy = copyOf(new SelectedRange(selection, rows), rows);
  const [first, last] = [copy.leaves[0], copy.leaves.at(-1)!];
  if (!first) return undefined;

  const seqOf = seqReader(page, sessionId);
  const around = ancestorsOf(first.node);
  const own = rows.find((row) => around.includes(row))!;
  const [seq, text] = [seqOf(own), shortened(copy.text, LONGEST_QUOTE)];
  const message = seq === undefined ? [] : all.filter((row) => seqOf(row) === seq);
  const finder = new QuoteFinder(message, rows.slice(rows.indexOf(own)).filter((row) => !message.includes(row)));
  const occurrence = finder.countBefore(text, first.node, first.span[0]) || undefined;
  const ends = [rangeIn(first, ...first.span), rangeIn(last, ...last.span)] as const;
  return { source: { sessionId, seq, text, occurrence }, copy, ends };
}
