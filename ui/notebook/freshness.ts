/// <reference lib="dom" />
/** Whether a cell's outputs still stand for its code and for the kernel's variables. */
import { html } from "lit";
import { CircleCheck, CircleDashed, CircleHelp, type IconNode, PencilLine, RefreshCw, Unlink } from "lucide";
import { tagsOf } from "../../server/common/notebook/format.ts";
import { icon } from "../kit/icon.ts";
import { caveatText, planText } from "./freshness_text.ts";
import type { Cell } from "./model/cell.ts";
import type { Session } from "./session.ts";

const MOST_NAMES = 4;

export function isOutdated({ state }: Cell): boolean {
  return state === "stale" || state === "edited since it ran";
}

/** The cells that a run of the stale ones is for. The host adds those that they need. */
export function dueCells(cells: readonly Cell[]): Cell[] {
  return cells.filter((cell) => {
    if (cell.type !== "code" || cell.isBusy) return false;
    const isCurrent = (cell.state === "fresh" || cell.state === "ran") && !cell.run?.failed;
    return !isCurrent && cell.text.trim() !== "" && !tagsOf(cell).includes("skip-execution");
  });
}

function mark(kind: string, sign: IconNode, words: string, title: string): unknown {
  return html`<span class="freshness ${kind}" title=${title}>${icon(sign, 12)}${words}</span>`;
}

export function listed(names: readonly string[]): string {
  return [...names.slice(0, MOST_NAMES), ...names.length > MOST_NAMES ? ["…"] : []].join(", ");
}

export function freshnessMark({ text, frame }: Session, { state, staleNames, caveat, run, draft }: Cell): unknown {
  const { language } = frame.context;
  const reason = caveat && caveatText(language)[caveat.kind](caveat.name ?? "");
  // The host cannot know of typing that has not reached it.
  switch (draft && (state === "fresh" || state === "ran") ? "edited since it ran" : state) {
    case "fresh":
      return !run?.failed && mark("fresh", CircleCheck, text.fresh, text.freshWhy);
    case "ran":
      // That lasts a moment after most runs.
      if (!reason || caveat.kind === "checking" || run?.failed) return undefined;
      return mark("not-run", CircleHelp, reason, planText(language).unknown);
    case "not run on this kernel":
      return mark("not-run", CircleDashed, text.notRunHere, text.notRunHereWhy);
    case "edited since it ran":
      return mark("outdated", PencilLine, text.editedSinceRun, text.editedSinceRunWhy);
    case "stale": {
      const words = staleNames?.length ? text.staleBecause(listed(staleNames)) : reason ?? text.stale;
      return mark("outdated", RefreshCw, words, [text.staleWhy, ...staleNames ?? []].join("\n"));
    }
  }
}

export function missingNamesMark({ text }: Session, { missingNames }: Cell): unknown {
  if (!missingNames?.length) return undefined;
  return mark("missing", Unlink, text.usesMissing(listed(missingNames)), text.usesMissingWhy);
}
