/// <reference lib="dom" />
/** What a chat puts into the slots of a card's cell. */
import { html, nothing } from "lit";
import { History, type IconNode, Pencil, Play, Square } from "lucide";
import { markWords } from "../card/text.ts";
import { isOvertaken } from "../kit/autosave.ts";
import { oncePerGesture } from "../kit/clicks.ts";
import type { Language } from "../kit/context.ts";
import { codeOf } from "../kit/error_code.ts";
import { icon } from "../kit/icon.ts";
import { describeError, errorDetail } from "../kit/toast.ts";
import { listed } from "../notebook/freshness.ts";
import { text as notebookText } from "../notebook/text.ts";
import type { LiveCard } from "./live_card.ts";
import type { LiveCell } from "./live_cell.ts";
import { chatText } from "./text.ts";

export interface CellScene {
  readonly card: LiveCard;
  readonly cell: LiveCell;
  readonly language: Language;
  edit(): unknown;
}

export function button(label: string, act: () => unknown, picture?: IconNode): unknown {
  return html`
    <button class=${picture ? "quiet" : ""} @click=${oncePerGesture(act)}>${picture &&
      icon(picture, 13)}${label}</button>
  `;
}

export function news(slot: string, ...content: unknown[]): unknown {
  return html`<div class="news" role="status" slot=${slot}>${content}</div>`;
}

/** The panel's words for a lost host speak of reconnecting, which a card does not do. */
export function explained(error: unknown, language: Language, lead = "", ...buttons: unknown[]): unknown[] {
  const isLost = codeOf(error) === "host_unavailable";
  const message = isLost ? chatText(language).unreachable : describeError(error, language).message;
  return [html`<span>${lead} ${message}</span>`, buttons, isLost ? nothing : errorDetail(error, language)];
}

function state(words: string, look = ""): unknown {
  return html`<span class="state ${look}">${words}</span>`;
}

/** Staleness is told of the call's outputs too, while they are still the cell's. */
function stateOf({ card, cell, language }: CellScene): unknown {
  const [text, panel] = [chatText(language), notebookText(language)];
  if (cell.isUnsaved) {
    return cell.isDueToSave && !cell.saveFailure ? state(text.saving) : state(text.unsaved, "outdated");
  }
  if (!cell.now || card.failure || (!cell.isLive && cell.change)) return nothing;
  const { state: now, staleNames = [] } = cell.now;
  if (now === "running" || now === "queued") return state(markWords(language)[now]);
  if (now === "stale") {
    return state(staleNames.length > 0 ? panel.staleBecause(listed(staleNames)) : panel.stale, "outdated");
  }
  if (!cell.isLive) return nothing;
  if (now === "edited since it ran") return state(panel.editedSinceRun, "outdated");
  return now === "not run on this kernel" ? state(panel.notRunHere) : nothing;
}

export function cellTools(scene: CellScene, showsNow: boolean): unknown {
  const { card, cell, language, edit } = scene;
  const text = chatText(language);
  const mayWrite = cell.now !== null;
  const runOrStop = cell.isBusy
    ? button(text.stop, () => card.stop(cell), Square)
    : button(text.run, () => card.run(cell), Play);
  return html`
    <div class="tools" slot="tools ${cell.id}">
      ${!showsNow || cell.isUnsaved
        ? nothing
        : card.failure || !cell.now
        ? state(text.lastKnown)
        : state(text.now, "now")}
      ${stateOf(scene)}
      <span class="actions">
        ${showsNow && !cell.isUnsaved ? button(text.showPast, () => card.show(cell, false), History) : nothing}
        ${mayWrite && !showsNow ? button(text.edit, edit, Pencil) : nothing} ${mayWrite && cell.isCode
          ? runOrStop
          : nothing}
      </span>
    </div>
  `;
}

/** The one thing that the person most needs to know of the cell. */
export function cellNews({ card, cell, language }: CellScene, showsNow: boolean): unknown {
  const text = chatText(language);
  const say = (...content: unknown[]): unknown => news(`news ${cell.id}`, ...content);
  const save = (): unknown => card.settle(() => cell.isRestored = false);
  const discard = button(text.discard, () => card.settle(() => cell.discard()));
  const failure = cell.runFailure ?? (showsNow ? cell.now?.failure : undefined);
  if (cell.now === null) {
    if (cell.isUnsaved) return say(text.orphaned, discard);
    return card.present?.path ? say(text.deleted) : nothing;
  }
  if (cell.theirs) return nothing;
  if (cell.isRestored) return say(text.restored, button(text.save, save), discard);
  if (cell.saveFailure) return say(explained(cell.saveFailure, language, text.notSaved, button(text.tryAgain, save)));
  // The cell may also change while it waits for its turn.
  if (isOvertaken(failure) || codeOf(failure) === "plan_changed") return say(text.notRun);
  if (failure) return say(explained(failure, language));
  if (cell.now?.prompt !== undefined) return say(text.asks(cell.now.prompt.trim()));
  return cell.change && !showsNow ? say(text[cell.change], button(text.showNow, () => card.show(cell, true))) : nothing;
}
