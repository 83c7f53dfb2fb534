/// <reference lib="dom" />
/** Goes from a note to the passage that it came from, and back. */
import type { NoteSource } from "../../../../server/common/board/types.ts";
import { oneLine } from "../../../../server/common/outputs/clip.ts";
import type { Page } from "../page.ts";
import { chatRows, eventually, isUnfolded, rowsAt } from "./chat.ts";
import type { Notice } from "./notices.ts";
import { QuoteFinder } from "./quote.ts";
import { ancestorsOf, leavesOf, rangeIn, shadowRootsIn, unfoldAround } from "./shown_content.ts";
import { boardText } from "./text.ts";

const HIGHLIGHT = "notebench-passage";
const RULE = `::highlight(${HIGHLIGHT}) { background: rgb(250 204 21 / 40%) }`;
const DRAWING_MS = 3_000;
const ARCHIVED_NOTICE_MS = 30_000;
const LONGEST_SHOWN_QUOTE = 400;

/** Where the board was when the person left it. */
export interface Origin {
  readonly sessionId?: string;
  readonly rootKey: string;
  /** The id of its tab. Without one, it was beside the conversation. */
  readonly tab?: string;
}

let leaveLast: (() => void) | undefined;

function highlight(ranges: readonly Range[], until: AbortSignal): void {
  const style = document.head.appendChild(Object.assign(document.createElement("style"), { textContent: RULE }));
  // An older browser has no highlights, and only scrolls.
  const registry = CSS.highlights as unknown as Map<string, Highlight> | undefined;
  registry?.set(HIGHLIGHT, new Highlight(...ranges));
  until.addEventListener("abort", () => {
    style.remove();
    registry?.delete(HIGHLIGHT);
  });
}

/** To the range itself, since its paragraph may be taller than the window. A card has scrollers of its own. */
function scrollTo(range: Range): void {
  for (const scroller of ancestorsOf(range.startContainer)) {
    if (!/auto|scroll/.test(getComputedStyle(scroller).overflowY)) continue;
    const { top, height } = scroller.getBoundingClientRect();
    scroller.scrollTop += range.getBoundingClientRect().top - top - height / 4;
  }
}

/** A card's outputs come after it does. They may hold the passage, and those above move it. */
function cardsAreDrawn(rows: readonly Element[]): boolean {
  return rows.flatMap(shadowRootsIn).every((root) =>
    (root.firstElementChild || !root.host.matches("notebench-card, nb-card, nb-rich-output")) &&
    !root.querySelector("nb-card-outputs:not(:has(*)), nb-rich-output:not(:defined)")
  );
}

function unfoldCards(rows: readonly Element[]): void {
  for (const root of rows.flatMap(shadowRootsIn).filter(({ host }) => host.matches("nb-card"))) {
    root.querySelector<HTMLElement>('.toggle[aria-expanded="false"], .more, details:not([open]) > summary')?.click();
  }
}

async function showPassage(
  page: Page,
  source: NoteSource,
  signal: AbortSignal,
): Promise<"found" | "foundMessage" | "notFound"> {
  const sessionId = source.sessionId!;
  // The file may have been written by hand.
  const [seq, occurrence] = [source.seq, source.occurrence].map((one) =>
    /^\d+$/.test(`${one}`) ? Number(one) : undefined
  );
  await page.showTab(sessionId, "chat");
  const rows = await rowsAt(page, sessionId, seq ?? 0, signal);
  if (rows.length === 0) return "notFound";
  rows.forEach(unfoldAround);
  await eventually(() => rows.every(isUnfolded), signal, DRAWING_MS);

  const all = chatRows().filter(isUnfolded);
  const message = seq === undefined ? all : rows;
  const following = all.slice(all.indexOf(message.at(-1)!) + 1);
  const find = () => new QuoteFinder(message, following).find(String(source.text ?? ""), occurrence);
  await eventually(() => cardsAreDrawn(all), signal, DRAWING_MS);
  const hasCard = rows.some((row) => row.querySelector("notebench-card"));
  const quoted = find() ??
    (hasCard ? await eventually(() => find() ?? unfoldCards(rows), signal, DRAWING_MS) : undefined);
  if (signal.aborted || (!quoted && seq === undefined)) return "notFound";
  const ranges = quoted ?? rows.flatMap((row) => [...leavesOf(row)]).map((leaf) => rangeIn(leaf));
  highlight(ranges, signal);
  rows[0].scrollIntoView({ block: "start" });
  const first = ranges.find((range) => range.getClientRects().length > 0);
  if (first) scrollTo(first);
  return quoted ? "found" : "foundMessage";
}

function isListed({ ctx }: Page, sessionId: string): boolean {
  return ctx.get("sessions")?.list.getSnapshot().byId[sessionId] !== undefined;
}

/** DSH leaves an archived conversation as soon as it has been opened. */
function isArchived({ ctx }: Page, sessionId: string): boolean {
  return ctx.get("workspaces")?.list.getSnapshot().archivedSessionIds?.includes(sessionId) ?? false;
}

function goTo({ ctx }: Page, sessionId: string): void {
  const later = ctx.get("uiWorkspace");
  if (later?.openSession) later.openSession(sessionId);
  else ctx.get("sessions")!.open!(sessionId);
}

/** Only later versions of DSH can bring a conversation back, so the note's own quote is shown. */
function tellOfArchive(page: Page, source: NoteSource, origin: Origin): void {
  const text = boardText(page.language);
  const workspaces = page.ctx.get("workspaces")!;
  async function restore(): Promise<void> {
    try {
      await workspaces.unarchiveSession!(String(source.sessionId));
      await eventually(() => !isArchived(page, String(source.sessionId)));
      await openConversation(page, source, origin);
    } catch (error) {
      page.notices.show({ words: (error as Error).message, isFailure: true });
    }
  }
  const quote = source.text ? text.quoted(oneLine(String(source.text), LONGEST_SHOWN_QUOTE)) : "";
  const actions = workspaces.unarchiveSession ? [{ label: text.unarchive, run: restore }] : [];
  const { end } = page.notices.show({ words: text.archived + quote, actions, lastsMs: ARCHIVED_NOTICE_MS });
  leaveLast = end;
}

export async function openConversation(page: Page, source: NoteSource, origin: Origin): Promise<void> {
  const text = boardText(page.language);
  const sessionId = String(source.sessionId);
  leaveLast?.();
  if (isArchived(page, sessionId)) return tellOfArchive(page, source, origin);
  if (!isListed(page, sessionId)) throw new Error(text.conversationGone);
  goTo(page, sessionId);

  const visit = new AbortController();
  const leave = leaveLast = (): void => visit.abort();
  function goBack(): void {
    const { sessionId: home = "", rootKey, tab } = origin;
    const isThere = isListed(page, home) && !isArchived(page, home);
    if (isThere) goTo(page, home);
    void page.showBoard({ rootKey }, isThere ? origin : { sessionId, tab });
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
