/// <reference lib="dom" />
/** DSH's chat as rows in the page, each of which stands for an event of the conversation's log. */
import { delay } from "../../../../server/common/delay.ts";
import type { ChatSession } from "../dsh.ts";
import type { Page } from "../page.ts";
import { copyOf, elementOf, type SelectionCopy } from "./selection_markdown.ts";

const ROW = "[data-chat-flow-key]";
const PATIENCE_MS = 15_000;
const LOOK_AGAIN_MS = 30;

export interface Passage {
  readonly sessionId: string;
  readonly seq?: number;
  readonly text: string;
  readonly copy: SelectionCopy;
  readonly range: Range;
}

export const chatRows = (): HTMLElement[] => [...document.querySelectorAll<HTMLElement>(ROW)];

function sessionOf(page: Page, sessionId: string): ChatSession | undefined {
  return page.ctx.get("sessions")?.binding?.(sessionId)?.session;
}

export function selectedPassage(page: Page): Passage | undefined {
  const selection = getSelection();
  const { sessionId } = page;
  const text = selection?.toString().trim();
  if (!selection || !text || !sessionId) return undefined;
  const range = selection.getRangeAt(0);
  const key = elementOf(range.startContainer)?.closest<HTMLElement>(ROW)?.dataset.chatFlowKey;
  if (!key) return undefined;
  // An interrupted answer is placed between two events.
  const seq = sessionOf(page, sessionId)?.getSnapshot().chat?.nodes.get(key)?.anchorSeq;
  return { sessionId, seq: seq && Math.floor(seq), text, copy: copyOf(range, text), range };
}

/** Gives undefined if DSH takes too long. It has no event for React having drawn something. */
export async function eventually<Value>(look: () => Value, signal?: AbortSignal): Promise<Value | undefined> {
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end && !signal?.aborted;) {
    const value = look();
    if (value) return value;
    await delay(LOOK_AGAIN_MS);
  }
}

/** Loads the open conversation back to an event, or to its start, and gives the row for it once that is drawn. */
export async function rowAt(
  page: Page,
  id: string,
  seq: number,
  signal: AbortSignal,
): Promise<HTMLElement | undefined> {
  const session = await eventually(() => sessionOf(page, id), signal);
  if (!session) return undefined;
  const isSettled = (): boolean => {
    const { openState, loadingOlder } = session.getSnapshot();
    return (openState === "open" || openState === "error") && !loadingOlder;
  };
  let earliest: number | undefined;
  while (await eventually(isSettled, signal)) {
    const { chat, hasMore } = session.getSnapshot();
    if (!chat) return undefined;
    const seqOf = (key: string): number => chat.nodes.get(key)?.anchorSeq ?? 0;
    const first = seqOf(chat.order[0]);
    // A page that fails to load throws nothing, and brings nothing.
    if (first === earliest) return undefined;
    if (!hasMore || first <= seq) {
      // An answer that was captured while it was being written has since moved to its last event.
      const key = chat.order.find((key) => seqOf(key) >= seq);
      return key
        ? await eventually(() => chatRows().find((row) => row.dataset.chatFlowKey === key), signal)
        : undefined;
    }
    earliest = first;
    await session.loadOlder();
    await eventually(() => session.getSnapshot().chat !== chat || !session.getSnapshot().hasMore, signal);
  }
}
