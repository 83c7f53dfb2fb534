/// <reference lib="dom" />
/** The bars above and over the canvas. */
import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { live } from "lit/directives/live.js";
import { ChevronDown, Ellipsis, Heading, Search, Tags, X } from "lucide";
import { icon } from "../kit/icon.ts";
import { isComposing } from "../kit/keys.ts";
import type { MenuItem } from "../kit/menu.ts";
import { matchesOf, stepThroughMatches } from "./actions/walking.ts";
import { commandButton, iconButton, leaveKeyboard, menuButton, opensMenu } from "./buttons.ts";
import { type CommandName, perform } from "./commands.ts";
import { boardItems, canvasItems, headingItems } from "./menus.ts";
import { countTags, Filter } from "./model/filter.ts";
import type { Session } from "./session.ts";
import { libraryNotes } from "./sheets/library.ts";

const MOST_CHIPS = 16;
/** More than this may not fit, so a menu has them too. */
const FEW_CHIPS = 3;

const buttons = (session: Session, ...names: CommandName[]): unknown =>
  names.map((name) => commandButton(session, name));

export function topBar(session: Session): unknown {
  const { model, text } = session;
  return html`
    <div class="top">
      <h1 class="visually-hidden">${text.board}</h1>
      <button class="quiet canvases" aria-haspopup="menu" aria-label=${text.canvasNamed(model.facts.canvas)}
        @click=${opensMenu(() => canvasItems(session))}>
        <span>${model.facts.canvas}</span>${icon(ChevronDown, 14)}
      </button>
      ${searchField(session)} ${buttons(session, "library", "history")}
      ${menuButton(text.moreForBoard, Ellipsis, () => boardItems(session))}
    </div>
  `;
}

function searchField(session: Session): unknown {
  const { filter, frame, text } = session;
  const search = (query: string): void => session.set({ filter: new Filter(query, session.filter.tags) });
  function onKey(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    if (event.key === "Enter") stepThroughMatches(session, event.shiftKey ? -1 : 1);
    else if (event.key === "Escape") {
      search("");
      void frame.focusPart("canvas");
    }
  }
  return html`
    <label class="search">
      ${icon(Search, 14)}
      <input type="search" aria-label=${text.search} placeholder=${text.search} .value=${live(filter.query)}
        @input=${({ target }: Event) => search((target as HTMLInputElement).value)} @keydown=${onKey}>
    </label>
  `;
}

/** The tags of this canvas's notes, and what the filter has found. */
export function filterBar(session: Session): unknown {
  const { model, filter, text } = session;
  return guard([model.layout, model.notes, filter, text], () => {
    const tags = new Map(countTags(model.layout.nodeList.flatMap((node) => model.noteOn(node) ?? [])));
    if (tags.size === 0 && !filter.isOn) return nothing;
    const toggle = (tag: string): void =>
      session.set({ filter: new Filter(filter.query, filter.tags.symmetricDifference(new Set([tag]))) });
    const shown = new Set([...[...tags.keys()].slice(0, MOST_CHIPS), ...filter.tags]);
    const allTags = (): MenuItem[] =>
      [...tags.keys()].map((tag) => ({ label: tag, checked: filter.tags.has(tag), run: () => toggle(tag) }));
    return html`
      <div class="filters">
        <div class="chips" role="group" aria-label=${text.filterByTag}>
          ${[...shown].map((tag) =>
            html`
              <button class="chip" aria-pressed=${filter.tags.has(tag)} @click=${() => toggle(tag)}>
                ${tag} <span class="count">${tags.get(tag) ?? 0}</span>
              </button>
            `
          )}
        </div>
        ${tags.size > FEW_CHIPS ? menuButton(text.allTags, Tags, allTags) : nothing}
        ${filter.isOn ? findings(session) : nothing}
      </div>
    `;
  });
}

function findings(session: Session): unknown {
  const { text } = session;
  const elsewhere = libraryNotes(session, "elsewhere").length;
  function showElsewhere(): void {
    session.set({ libraryScope: "elsewhere" });
    session.showSheet("library");
  }
  return html`
    <button class="quiet" title=${text.nextMatch} @click=${() => stepThroughMatches(session, 1)}>
      <span aria-live="polite">${text.matches(matchesOf(session).length)}</span>
    </button>
    ${elsewhere > 0
      ? html`<button class="quiet elsewhere" @click=${showElsewhere}>${text.elsewhere(elsewhere)}</button>`
      : nothing}
    ${iconButton(text.clearFilter, X, () => session.set({ filter: new Filter() }))}
  `;
}

export function docks(session: Session): unknown {
  const { text, viewport, isReadOnly } = session;
  const tools = html`
    <div class="floating tools" role="toolbar" aria-label=${text.tools} @mousedown=${leaveKeyboard}>
      ${buttons(session, "newNote", "newText")} ${menuButton(text.newHeading, Heading, () => headingItems(session))}
      ${buttons(session, "newGroup")}<span class="rule"></span>${buttons(session, "undo", "redo")}
    </div>
  `;
  return html`
    <div class="floating view" role="toolbar" aria-label=${text.view} @mousedown=${leaveKeyboard}>
      ${buttons(session, "handTool", "zoomOut")}
      <button class="quiet zoom" title=${text.actualSize} @click=${() => perform(session, "actualSize")}>
        ${Math.round(viewport.zoom * 100)}%
      </button>
      ${buttons(session, "zoomIn", "fit")}
    </div>
    ${isReadOnly ? nothing : tools}
  `;
}
