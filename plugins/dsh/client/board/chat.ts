/// <reference lib="dom" />
/** DSH's chat as rows in the page, each of which stands for an event of the conversation's log. */
import { delay } from "../../../../server/common/delay.ts";
import { type ChatNodes, type ChatSession, contained } from "../dsh.ts";
import type { Page } from "../page.ts";

/** Later versions also put rows in groups, which have a key too. A turn's tail is only its clock and statistics. */
const ROW = "[data-chat-flow-key]:not([data-chat-group-key], [data-chat-flow-kind=turn-tail])";
const PATIENCE_MS = 15_000;
const LOOK_AGAIN_MS = 30;

export const chatRows = (): HTMLElement[] => [...document.querySelectorAll<HTMLElement>(ROW)];

export const isUnfolded = (row: Element): boolean => !row.closest("[hidden]");

function sessionOf(page: Page, sessionId: string): ChatSession | undefined {
  return page.ctx.get("sessions")?.binding?.(sessionId)?.session;
}

function nodesOf(page: Page, sessionId: string): ChatNodes | undefined {
  const session = sessionOf(page, sessionId);
  if (!session) return undefined;
  return session.getSnapshot().chat ??
    contained(() => page.ctx.get("uiConversation")?.binding(sessionId).target("chat").getSnapshot());
}

/** An interrupted answer is placed between two events. */
function seqIn(chat: ChatNodes | undefined, key: string | undefined): number | undefined {
  const seq = chat?.nodes.get(key ?? "")?.anchorSeq;
  return seq && Math.floor(seq);
}

/** Gives the function that tells a row's event. Several rows may have the same. */
export function seqReader(page: Page, sessionId: string): (row: HTMLElement) => number | undefined {
  const chat = nodesOf(page, sessionId);
  return ({ dataset }) => seqIn(chat, dataset.chatNodeKey ?? dataset.chatFlowKey);
}

/** Gives undefined if DSH takes too long. It has no event for React having drawn something. */
export async function eventually<Value>(
  look: () => Value,
  signal?: AbortSignal,
  patienceMs = PATIENCE_MS,
): Promise<Value | undefined> {
  for (const end = Date.now() + patienceMs; Date.now() < end && !signal?.aborted;) {
    const value = look();
    if (value) return value;
    await delay(LOOK_AGAIN_MS);
  }
}

/** Loads the open conversation back to an event, or to its start, and gives the rows for it once they are drawn. */
export async function rowsAt(page: Page, id: string, seq: number, signal: AbortSignal): Promise<HTMLElement[]> {
  const session = await eventually(() => sessionOf(page, id), signal);
  if (!session) return [];
  const settledChat = (): ChatNodes | undefined => {
    const { openState, loadingOlder } = session.getSnapshot();
    return (openState === "open" || openState === "error") && !loadingOlder ? nodesOf(page, id) : undefined;
  };
  let earliest: number | undefined;
  while (true) {
    const chat = await eventually(settledChat, signal);
    if (!chat) return [];
    const seqs = chat.order.map((key) => seqIn(chat, key) ?? 0);
    // A page that fails to load throws nothing, and brings nothing.
    if (seqs[0] === earliest) return [];
    if (!session.getSnapshot().hasMore || seqs[0] <= seq) {
      // An answer that was captured while it was being written has since moved to its last event.
      const found = seqs.includes(seq) ? seq : seqs.find((one) => one > seq);
      const drawn = (): HTMLElement[] | undefined => {
        const seqOf = seqReader(page, id);
        const rows = chatRows().filter((row) => seqOf(row) === found);
        return rows.length > 0 ? rows : undefined;
      };
      return found === undefined ? [] : await eventually(drawn, signal) ?? [];
    }
    earliest = seqs[0];
    await session.loadOlder();
    await eventually(() => nodesOf(page, id) !== chat || !session.getSnapshot().hasMore, signal);
  }
}
