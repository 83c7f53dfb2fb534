import { html, nothing } from "lit";
import { FileText, Globe, type IconNode, MessageSquareQuote, NotebookText, RefreshCw, TriangleAlert } from "lucide";
import type { Note, NoteSource, PinState } from "../../server/common/board/types.ts";
import { icon } from "../kit/icon.ts";
import { openCell, refreshPin } from "./actions/notes.ts";
import type { Session } from "./session.ts";

const WARNINGS = {
  changed: "cellChanged",
  gone: "cellGone",
  moved: "notebookMoved",
  missing: "notebookMissing",
  unknown: "cellUnknown",
} as const;

/** Only the web is linked to, since the address comes from a file. */
export function webLink(url: string, label: unknown): unknown {
  if (!/^https?:\/\//i.test(url)) return html`<span>${label}</span>`;
  return html`<a href=${url} target="_blank" rel="noopener noreferrer" title=${url}>${label}</a>`;
}

/** Where a note came from, as the way back there, and for a pinned cell whether it is still the same. */
export function sourceLine(session: Session, note: Note): unknown {
  if (!note.source) return nothing;
  return html`<div class="source">${origin(session, note.id, note.source)}${pinMark(session, note)}</div>`;
}

function origin(session: Session, id: string, source: NoteSource): unknown {
  const { frame, model, text } = session;
  const { label, notebook, sessionId, url, path, startLine, endLine } = source;
  const named = (picture: IconNode, name: unknown): unknown =>
    html`${icon(picture, 13)}<span class="name">${String(name)}</span>`;
  const button = (action: string, content: unknown, run: () => unknown): unknown =>
    html`<button title=${action} @click=${() =>
      session.attempt(run)}><span class="visually-hidden">${action}:</span>${content}</button>`;
  if (notebook) {
    const now = model.facts.pinnedCells[id] ?? { notebook, cellId: source.cellId };
    const name = now.notebook === notebook && label || now.notebook;
    return button(text.openCell, named(NotebookText, name), () => openCell(frame, now.notebook, now.cellId));
  }
  if (sessionId && frame.host) {
    const content = named(MessageSquareQuote, label || text.conversation);
    return button(text.openConversation, content, () => frame.host!.openConversation(source));
  }
  if (sessionId) return html`<span>${named(MessageSquareQuote, label || text.conversation)}</span>`;
  if (url) return webLink(url, named(Globe, label || url));
  const lines = [...new Set([startLine, endLine])].filter(Boolean).join("–");
  const place = [path, lines].filter(Boolean).join(":");
  return label || place ? html`<span title=${place}>${named(FileText, label || place)}</span>` : nothing;
}

/** Undefined unless the note's pinned cell may differ from it. */
export function pinWarning({ model, text }: Session, id: string): { state: PinState; words: string } | undefined {
  const state = model.facts.pins[id];
  if (typeof state !== "string" || state === "current") return undefined;
  return { state, words: text[WARNINGS[state]] };
}

function pinMark(session: Session, note: Note): unknown {
  const { text } = session;
  const { state, words } = pinWarning(session, note.id) ?? {};
  if (!state) return nothing;
  const refresh = html`
    <button class="refresh" title=${text.refresh} aria-label=${text.refresh}
      @click=${() => session.attempt(() => refreshPin(session, note))}>${icon(RefreshCw, 13)}</button>
  `;
  return html`
    <span class="pin ${state}">${icon(TriangleAlert, 12)}${words}</span>
    ${(state === "changed" || state === "moved") && !session.isReadOnly ? refresh : nothing}
  `;
}
