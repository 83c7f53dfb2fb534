/// <reference lib="dom" />
/** Whether a cell's outputs still stand for its code and for the kernel's variables. */
import { html, nothing } from "lit";
import { CircleCheck, CircleDashed, type IconNode, PencilLine, RefreshCw, Unlink } from "lucide";
import { icon } from "../kit/icon.ts";
import type { Cell } from "./model/cell.ts";
import type { Session } from "./session.ts";

const MOST_NAMES = 4;

export function isOutdated({ state }: Cell): boolean {
  return state === "stale" || state === "edited since it ran";
}

/** The cells that a run of the stale ones is for. The host adds those that they need. */
export function dueCells(cells: readonly Cell[]): Cell[] {
  return cells.filter((cell) => {
    if (cell.type !== "code" || cell.state === "queued" || cell.state === "running") return false;
    const isCurrent = (cell.state === "fresh" || cell.state === "ran") && !cell.run?.failed;
    const { tags } = cell.metadata;
    return !isCurrent && cell.text.trim() !== "" && !(Array.isArray(tags) && tags.includes("skip-execution"));
  });
}

function mark(kind: string, sign: IconNode, words: string, title: string): unknown {
  return html`<span class="freshness ${kind}" title=${title}>${icon(sign, 12)}${words}</span>`;
}

function listed(names: readonly string[]): string {
  return [...names.slice(0, MOST_NAMES), ...names.length > MOST_NAMES ? ["…"] : []].join(", ");
}

export function freshnessMark({ text }: Session, { state, staleNames, run, draft }: Cell): unknown {
  // The host cannot know of typing that has not reached it.
  switch (draft && (state === "fresh" || state === "ran") ? "edited since it ran" : state) {
    case "fresh":
      return !run?.failed && mark("fresh", CircleCheck, text.fresh, text.freshWhy);
    case "not run on this kernel":
      return mark("not-run", CircleDashed, text.notRunHere, text.notRunHereWhy);
    case "edited since it ran":
      return mark("outdated", PencilLine, text.editedSinceRun, text.editedSinceRunWhy);
    case "stale": {
      const words = staleNames?.length ? text.staleBecause(listed(staleNames)) : text.stale;
      return mark("outdated", RefreshCw, words, [text.staleWhy, ...staleNames ?? []].join("\n"));
    }
  }
}

export function missingNamesMark({ text }: Session, { missingNames }: Cell): unknown {
  if (!missingNames?.length) return undefined;
  return mark("missing", Unlink, text.usesMissing(listed(missingNames)), text.usesMissingWhy);
}

/** It appears once something that has run is out of date. Cells that have merely not run yet are no cause for alarm. */
export function staleButton({ model, text }: Session, run: () => void): unknown {
  if (!model.cells.some(isOutdated)) return nothing;
  const due = dueCells(model.cells);
  if (due.length === 0) return nothing;
  const outdated = due.filter(isOutdated).length;
  return html`
    <button class="run-stale" aria-label="${text.runStale} ${due.length}"
      title=${text.runStaleWhy(outdated, due.length - outdated)}
      @mousedown=${(event: Event) => event.preventDefault()} @click=${run}>
      ${icon(RefreshCw, 13)}<span>${text.runStale}</span> <b>${due.length}</b>
    </button>
  `;
}
