/** Gathers a call's card from the same data as its reply. It is loaded only for a client that asks for cards. */
import type { Note } from "../../common/board/types.ts";
import { type Card, type CardCell, type CellMark, type CellName, mergeCells, type Outcome } from "../../common/card.ts";
import { digest } from "../../common/notebook/digest.ts";
import { hasError } from "../../common/notebook/format.ts";
import type { Notebook } from "../../common/notebook/notebook.ts";
import { makePatch } from "../../common/notebook/text_patch.ts";
import { showPatch } from "../../common/outputs/diff.ts";
import { maskJson, maskSecrets } from "../../common/secrets/mask.ts";
import { outcomeOf, type VerifyOutcome, type VerifyReport } from "../../common/verify_report.ts";
import type { LiveNotebook } from "../../live/live_notebook.ts";
import type { ShownCell } from "../../live/shown_cell.ts";
import { definitionsFor } from "./card_definitions.ts";
import { currentOutputs, fitOutputs, shortened } from "./card_outputs.ts";
import type { ShownChange } from "./changes.ts";
import type { RunReport } from "./runs.ts";
import type { StepReport } from "./steps.ts";

const MAX_CELLS = 100;
const MAX_STALE = 10;
const EXCERPT = 400;
/** Shared among the cells, since an application keeps a card for as long as its conversation. */
const SOURCE_BUDGET = 200_000;

const STEP_MARKS: Record<string, CellMark> = {
  ok: "ran",
  queued: "queued",
  running: "unfinished",
  skipped: "skipped",
  interrupted: "interrupted",
  "not run": "notRun",
};

function markOf({ before, after, moved, fields }: ShownChange): CellMark {
  if (!before || !after) return before ? "deleted" : "inserted";
  return fields.includes("source") ? "edited" : moved ? "moved" : "changed";
}

function outcomeOfRun({ state, interrupted, steps, stoppedAt, failures }: RunReport): Outcome | undefined {
  if (state !== "finished") return state === "waiting for input" ? "waiting" : "unfinished";
  if (failures.length > 0) return "failed";
  if (interrupted) return "interrupted";
  return stoppedAt || steps.some(({ state }) => state === "error") ? "failed" : undefined;
}

const VERIFY_OUTCOMES: Record<VerifyOutcome, Outcome> = {
  running: "unfinished",
  stopped: "interrupted",
  "could not run": "failed",
  "does not reproduce": "differs",
  "no code": "notCompared",
  "nothing compared": "notCompared",
  "partly compared": "partlyCompared",
  reproduces: "reproduces",
};

/** The last cell, where a run ends, and the first of the others, those that failed before the rest. */
function keptOf(cells: readonly CardCell[]): CardCell[] {
  const failed = cells.filter(({ marks }) => marks.includes("failed"));
  const kept = new Set([...new Set([...cells.slice(-1), ...failed, ...cells])].slice(0, MAX_CELLS));
  return cells.filter((cell) => kept.has(cell));
}

export class CardBuilder {
  /** The one that the call named. */
  notebook?: LiveNotebook;
  #facts: Omit<Card, "cells"> = {};
  readonly #cells: CardCell[] = [];

  set(facts: Omit<Card, "cells">): void {
    this.#facts = { ...this.#facts, ...facts };
  }

  async addChanges(changes: readonly ShownChange[]): Promise<void> {
    let diffs = 0;
    for (const change of changes) {
      const { id, index, before, after, fields } = change;
      const { type, source } = after ?? before!;
      const hasDiff = fields.includes("source") && diffs++ < MAX_CELLS;
      const diff = hasDiff ? await showPatch(makePatch(before!.source, source)) : undefined;
      this.#cells.push({ id, index, type, source, diff, marks: [markOf(change)], outputs: [] });
    }
  }

  addRun(report: RunReport): void {
    const { unapproved, resumed, rewound } = report;
    this.set({ outcome: outcomeOfRun(report), unapproved, resumed, rewound });
    for (const step of report.steps) {
      const { cellId: id, at, source = at?.cell.source, state, outputs } = step;
      const marks = [STEP_MARKS[state] ?? "failed"];
      const detail = hasError(outputs) ? undefined : step.detail;
      this.#cells.push({ id, index: at?.index, source, marks, detail, outputs, outputsRev: this.#outputsRevOf(step) });
    }
  }

  #outputsRevOf({ at, executionCount }: StepReport): string | undefined {
    const cell = at && this.notebook?.sync.known?.cell(at.cell.id);
    if (!cell) return undefined;
    const now = currentOutputs(this.notebook!, cell);
    return executionCount === null || executionCount === now.executionCount ? now.outputsRev : "";
  }

  addRead(cells: readonly ShownCell[]): void {
    for (const { index, cell: { id, type, source }, outputs } of cells) {
      this.#cells.push({ id, index, type, source, marks: [], outputs });
    }
  }

  addStale(cells: readonly CellName[]): void {
    if (cells.length > 0) this.set({ stale: cells.slice(0, MAX_STALE).map(({ id, index }) => ({ id, index })) });
  }

  /** The cells that it found fault with. `snapshot` has their code, unless the notebook has changed since. */
  addVerification(report: VerifyReport, snapshot?: Notebook): void {
    this.set({ outcome: VERIFY_OUTCOMES[outcomeOf(report)] });
    for (const { id, index, verdict, diff, detail, traceback } of report.cells) {
      if (verdict !== "fails" && verdict !== "differs") continue;
      const source = report.isOutdated ? undefined : snapshot?.cell(id)?.source;
      const marks = [verdict === "fails" ? "failed" : "otherOutput"] as const;
      this.#cells.push({ id, index, source, diff, marks, detail: traceback ?? detail, outputs: [] });
    }
  }

  addNotes(notes: readonly Note[], canvas?: string): void {
    const shown = notes.map(({ id, title, body, color, tags }) => (
      { id, title, excerpt: body.slice(0, EXCERPT).toWellFormed(), color, tags }
    ));
    this.set({ notes: shown, canvas });
  }

  async finish(): Promise<Card> {
    const all = mergeCells(this.#cells);
    const kept = keptOf(all);
    const outputs = await fitOutputs(kept.map((cell) => cell.outputs));
    // Sources are masked too: nobody writes a card back, and it goes into a log.
    const fitted = async (text?: string): Promise<string | undefined> =>
      text && shortened(await maskSecrets(text), SOURCE_BUDGET / kept.length);
    const cells = await Array.fromAsync(kept, async (cell, at) => (
      {
        ...cell,
        rev: cell.id === undefined || cell.source === undefined ? undefined : digest(cell.source),
        source: await fitted(cell.source),
        diff: await fitted(cell.diff),
        detail: await fitted(cell.detail),
        outputs: outputs[at],
      }
    ));
    const { notes, resumed, rewound } = this.#facts;
    const snapshot = this.notebook?.sync.known;
    return {
      ...this.#facts,
      ...notes && { notes: await maskJson(notes) },
      ...resumed && { resumed: await maskJson(resumed) },
      ...rewound && { rewound: await maskJson(rewound) },
      cells,
      definitions: snapshot && await definitionsFor(snapshot, outputs.flat()),
      omittedCells: all.length - kept.length || undefined,
    };
  }
}
