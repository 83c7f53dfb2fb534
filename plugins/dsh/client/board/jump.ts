/// <reference lib="dom" />
/** Goes from a note to the passage that it came from, and back. */
import type { NoteSource } from "../../../../server/common/board/types.ts";
import type { Page } from "../page.ts";
import { chatRows, rowAt } from "./chat.ts";
import type { Notice } from "./notices.ts";
import { findQuote } from "./quote.ts";
import { boardText } from "./text.ts";

const HIGHLIGHT = "notebench-passage";
const RULE = `::highlight(${HIGHLIGHT}) { background: rgb(250 204 21 / 40%) }`;

/** Where the board was when the person left it. */
export interface Origin {
  readonly sessionId?: string;
  readonly rootKey: string;
  /** The id of its tab. Without one, it was beside the conversation. */
  readonly tab?: string;
}

let leaveLast: (() => void) | undefined;

function highlight(range: Range, until: AbortSignal): void {
  const style = document.head.appendChild(Object.assign(document.createElement("style"), { textContent: RULE }));
  // An older browser has no highlights, and only scrolls.
  const registry = CSS.highlights as unknown as Map<string, Highlight> | undefined;
  registry?.set(HIGHLIGHT, new Highlight(range));
  until.addEventListener("abort", () => {
    style.remove();
    registry?.delete(HIGHLIGHT);
  });
}

/** To the range itself, since its paragraph may be taller than the window. */
function scrollTo(range: Range, row: Element): void {
  row.scrollIntoView({ block: "start" });
  const scroller = row.closest("[data-conversation-scroll]");
  if (!scroller) return;
  const { top, height } = scroller.getBoundingClientRect();
  scroller.scrollTop += range.getBoundingClientRect().top - top - height / 4;
}

async function showPassage(
  page: Page,
  source: NoteSource,
  signal: AbortSignal,
): Promise<"found" | "foundMessage" | "notFound"> {
  const sessionId = source.sessionId!;
  // The file may have been written by hand.
  const seq = /^\d+$/.test(String(source.seq)) ? Number(source.seq) : undefined;
  await page.showTab(sessionId, "chat");
  const row = await rowAt(page, sessionId, seq ?? 0, signal);
  if (!row || signal.aborted) return "notFound";
  const rows = chatRows();
  const quoted = findQuote(rows.slice(rows.indexOf(row)), String(source.text ?? ""), seq !== undefined);
  if (!quoted && seq === undefined) return "notFound";
  const range = quoted ?? new Range();
  if (!quoted) range.selectNodeContents(row);
  highlight(range, signal);
  scrollTo(range, row);
  return quoted ? "found" : "foundMessage";
}

export async function openConversation(page: Page, source: NoteSource, origin: Origin): Promise<void> {
  const text = boardText(page.language);
  const sessions = page.ctx.get("sessions");
  const sessionId = String(source.sessionId);
  if (!sessions?.list.getSnapshot().byId[sessionId]) throw new Error(text.conversationGone);
  leaveLast?.();
  sessions.open(sessionId);

  const visit = new AbortController();
  const leave = leaveLast = (): void => visit.abort();
  function goBack(): void {
    if (origin.sessionId && sessions!.list.getSnapshot().byId[origin.sessionId]) sessions!.open(origin.sessionId);
    void page.showBoard({ rootKey: origin.rootKey }, origin);
  }
  const notice = (words: string): Notice => ({ words, actions: [{ label: text.back, run: goBack }], onEnd: leave });
  const shown = page.notices.show(notice(text.finding));
  visit.signal.addEventListener("abort", shown.end);
  const outcome = await showPassage(page, { ...source, sessionId }, visit.signal).catch(() => "notFound" as const);
  shown.replace(notice(text[outcome]));
  // The way back means nothing once the person has gone elsewhere. Until now, it was we who changed the page.
  const leaveIfGone = (): unknown => page.sessionId !== sessionId && leave();
  page.addEventListener("change", leaveIfGone, { signal: visit.signal });
  page.addEventListener("board-shown", leave, { signal: visit.signal });
  leaveIfGone();
}
