import { html, nothing } from "lit";
import { FileQuestion, Globe } from "lucide";
import { CARD, type NoteColor, PIN_LINK } from "../../../server/common/board/choices.ts";
import type { CanvasNode, Note } from "../../../server/common/board/types.ts";
import { icon } from "../../kit/icon.ts";
import "../prose.ts";
import { tintOfCode, TINTS } from "../colors.ts";
import { openingOf } from "../excerpt.ts";
import { captionOf } from "../model/filter.ts";
import type { Session } from "../session.ts";
import { sourceLine, webLink } from "../source_line.ts";
import "./file_node.ts";
import type { Box } from "./geometry.ts";

/** A card shows no more than this until it is selected and can scroll. */
const LONGEST_EXCERPT = 4_000;

/** The numbers come from a file, and are made numbers again before they go into a style. */
export function styleOf({ x, y, width, height }: Box, tint?: string): string {
  return `left: ${+x}px; top: ${+y}px; width: ${+width}px; height: ${+height}px;${tint ? ` --tint: ${tint}` : ""}`;
}

export function group(session: Session, node: CanvasNode): unknown {
  const hasLabel = node.label && session.captions.open?.node?.id !== node.id;
  return html`
    <div class="group" role="group" aria-label=${session.titleOf(node)} data-node=${node.id}
      style=${styleOf(session.boxOf(node), tintOfCode(node.color))} ?data-selected=${isMarked(session, node)}>
      ${hasLabel ? html`<div class="group-label" data-item=${node.id}>${captionOf(node)}</div>` : nothing}
    </div>
  `;
}

function isMarked({ selection, passing }: Session, { id }: CanvasNode): boolean {
  return selection.has(id) || passing.link?.target?.node === id;
}

/** A dimmed card is inert, so that Tab and screen readers pass over it as the eye does. */
export function card(session: Session, node: CanvasNode): unknown {
  if (session.captions.open?.node?.id === node.id) return nothing;
  const note = session.model.noteOn(node);
  const kind = node.noteboard?.kind;
  const look = note ? "note" : kind === "heading" || kind === "text" ? "bare" : "plain";
  return html`
    <div class="card ${look}" role="group" aria-label=${session.titleOf(node)} data-node=${node.id}
      style=${styleOf(session.boxOf(node), note ? TINTS[note.color] : tintOfCode(node.color))}
      ?data-colored=${Boolean(note ?? node.color)} ?data-selected=${isMarked(session, node)} ?inert=${session.isDimmed(
        node,
      )}>
      ${note ? noteContent(session, note) : otherContent(session, node)}
    </div>
  `;
}

function isAlone({ selection }: Session, id: string): boolean {
  return selection.size === 1 && selection.has(id);
}

function body(session: Session, id: string, content: unknown): unknown {
  const scrolls = isAlone(session, id);
  return html`<div class="body ${scrolls ? "scrolls" : ""}" tabindex=${scrolls ? 0 : nothing}>${content}</div>`;
}

function prose(session: Session, id: string, source: string, path = ""): unknown {
  const shown = isAlone(session, id) ? source : openingOf(source, LONGEST_EXCERPT);
  const { context } = session.frame;
  return body(session, id, html`<nb-board-prose .context=${context} .source=${shown} .path=${path}></nb-board-prose>`);
}

function noteContent(session: Session, note: Note): unknown {
  const tags = note.tags.map((tag) => html`<span class="tag">${tag}</span>`);
  return html`
    <div class="title">${note.title}</div>
    ${prose(session, note.id, note.source?.notebook ? note.body.replace(PIN_LINK, "") : note.body, note.path)}
    ${tags.length > 0 ? html`<div class="tags">${tags}</div>` : nothing} ${sourceLine(session, note)}
  `;
}

function otherContent(session: Session, node: CanvasNode): unknown {
  const caption = captionOf(node);
  const { frame, model, text } = session;
  if (node.noteboard?.kind === "note") {
    return html`<div class="absent">${icon(FileQuestion, 22)}${text.missingNote}</div>`;
  }
  if (node.type === "link") return html`<div class="absent">${icon(Globe, 22)}${webLink(caption, caption)}</div>`;
  // A heading that was moved is free text, and still looks as it did.
  const isHeading = node.noteboard?.sourceTag !== undefined && !caption.includes("\n");
  if (isHeading) return html`<div class="heading">${caption}</div>`;
  if (node.type !== "file") return prose(session, node.id, caption);
  const file = html`
    <nb-board-file .context=${frame.context} .canvas=${model.facts.canvas} .nodeId=${node
      .id} .path=${caption}></nb-board-file>
  `;
  return body(session, node.id, file);
}

/** Holds the place of a new note until it has a file. */
export function unsavedCard({ drafts, model, text }: Session): unknown {
  const { place, typed } = drafts.open?.state ?? {};
  if (!typed || place?.canvas !== model.facts.canvas) return nothing;
  return html`
    <div class="card note unsaved" data-colored style=${styleOf(
      { ...place.at, ...CARD },
      TINTS[typed.color as NoteColor],
    )}>
      <div class="title">${typed.title || text.newNote}</div>
    </div>
  `;
}
