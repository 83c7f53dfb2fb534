/** What the board says of its own state. */
import { html, nothing } from "lit";
import { StickyNote, TriangleAlert } from "lucide";
import { icon } from "../kit/icon.ts";
import { openDraft } from "./actions/notes.ts";
import { perform } from "./commands.ts";
import type { Session } from "./session.ts";

export function notices(session: Session): unknown {
  const { drafts, model: { facts: { broken, problem } }, text } = session;
  const notice = (content: unknown): unknown =>
    html`<div class="notice" role="status">${icon(TriangleAlert)}${content}</div>`;
  const folded = (summary: string, lines: string[]): unknown =>
    notice(html`
      <details>
        <summary>${summary}</summary>
        <ul tabindex="0">${lines.map((line) => html`<li>${line}</li>`)}</ul>
      </details>
    `);
  return html`
    ${problem ? folded(text.canvasUnreadable, [problem.message]) : nothing}
    ${broken.length > 0
      ? folded(text.brokenFiles(broken.length), broken.map(({ path, message }) => `${path}: ${message}`))
      : nothing}
    ${drafts.stranded.map((draft) =>
      notice(html`
        <span>${text.stranded(draft.state.typed.title || text.untitled)}</span>
        <button @click=${() => openDraft(session, draft)}>${text.review}</button>
      `)
    )}
  `;
}

export function emptyState(session: Session): unknown {
  const { model, drafts, captions, text, isReadOnly } = session;
  if (model.layout.nodes.size > 0 || model.facts.problem || drafts.open || captions.open) return nothing;
  const invitation = html`
    <p>${text.emptyAdvice}</p>
    <button class="primary" @click=${() => perform(session, "newNote")}>${text.firstNote}</button>
  `;
  return html`<div class="empty">${icon(StickyNote, 36)}<h2>${text.emptyCanvas}</h2>${
    isReadOnly ? nothing : invitation
  }</div>`;
}
