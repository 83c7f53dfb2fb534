/** Decides what a refresh takes from a cell. It never trades a result for something that is not its successor. */
import { Failure, type FailureCode } from "../common/failure.ts";
import type { CellSource } from "../common/board/types.ts";
import type { Cell } from "../common/notebook/cell.ts";
import type { LiveNotebook } from "../live/live_notebook.ts";
import { isOutdated } from "../live/shown_cell.ts";
import { findOutput, hadOutputs, NO_FIGURE, shownBy } from "./pin_outputs.ts";
import { pinnedPartOf, showsFigure } from "./pinned_part.ts";

const REFUSALS = {
  notRun: {
    why: "has not run since it, or what it uses, changed. Call execute_cells with stale: true, and refresh again",
    en: "The cell's outputs are out of date. Run it, and then refresh.",
    zh: "单元格的输出已过期。请先运行它，再刷新。",
  },
  running: {
    why: "is running or queued. Call wait_for_run, and refresh again",
    en: "The cell is still running. Refresh when it has finished.",
    zh: "单元格仍在运行。请等它结束后再刷新。",
  },
  failed: {
    why: "failed when it last ran. Mend it, run it, and refresh again",
    en: "The cell's last run failed. Mend it and run it, and then refresh.",
    zh: "单元格上次运行失败。请修正并运行后再刷新。",
  },
  absent: {
    why: "no longer shows the pinned output. Run it, or pin another with canvas_add_note",
    en: "The cell no longer shows this output. Run it, or pin another output.",
    zh: "单元格已不再显示此输出。请运行它，或固定其他输出。",
  },
  ambiguous: {
    why: "now has several outputs that could be the pinned one. Pin the right one with canvas_add_note",
    en: "Several of the cell's outputs could be this one now. Pin the right one anew.",
    zh: "单元格现在有多个输出都可能是它。请重新固定正确的那个。",
  },
};

function refusal(code: FailureCode, { id }: Cell, reason: keyof typeof REFUSALS): Failure {
  const { why, en, zh } = REFUSALS[reason];
  return new Failure(code, `The note was left as it is, because cell ${id} ${why}.`, { forPerson: { en, zh } });
}

/** The number that the pinned output has now, or undefined for a pin of the whole cell. */
export async function outputToRefresh(
  live: LiveNotebook,
  cell: Cell,
  source: CellSource,
  body: string,
): Promise<number | undefined> {
  const wanted = { ...source, kind: source.kind ?? (showsFigure(body) ? "figure" : NO_FIGURE) };
  const showsSame = shownBy(cell, wanted) === source.shown;
  // If nothing differs, only the notebook's path is to be brought up to date.
  if (cell.type === "code" && !(showsSame && cell.rev === source.rev)) {
    await live.freshness.settle();
    const state = live.cellStatuses()(cell)?.state;
    if (state === "queued" || state === "running") throw refusal("locked", cell, "running");
    const hasRunHere = state === "fresh" || state === "ran";
    const isLeftOver = isOutdated(state) || (showsSame && !hasRunHere);
    if (cell.outputs.length > 0 && isLeftOver) throw refusal("revision_conflict", cell, "notRun");
    const error = cell.outputs.find((output) => output.output_type === "error");
    const hadFailed = source.written === undefined
      ? error && pinnedPartOf(body).includes(`${error.ename}:`)
      : source.kind === "error";
    if (error && !hadFailed) throw refusal("revision_conflict", cell, "failed");
    if (cell.outputs.length === 0 && hadOutputs(source)) throw refusal("not_found", cell, "absent");
  }
  if (source.output === undefined) return undefined;
  const found = findOutput(cell, wanted);
  if (found.length === 1) return found[0];
  throw found.length === 0 ? refusal("not_found", cell, "absent") : refusal("ambiguous_match", cell, "ambiguous");
}
