/// <reference lib="dom" />
/** Draws a session's comparison: a bar under the cells, and each difference at its cell. */
import { html, nothing } from "lit";
import { Check, ChevronDown, ChevronUp, GitCompareArrows, Undo2, X } from "lucide";
import type { CellDiff } from "../../../server/common/cell_diff.ts";
import { oncePerGesture } from "../../kit/clicks.ts";
import { diffView } from "../../kit/diff.ts";
import { icon, iconButton } from "../../kit/icon.ts";
import { historyText } from "../../kit/notebook/text.ts";
import { outputElements } from "../later.ts";
import type { Cell } from "../model/cell.ts";
import type { Session } from "../session.ts";
import { reviewText } from "./text.ts";

const PARTS = ["source", "type", "tags", "metadata", "outputs"] as const;

/** The indexes of the cells that show a difference. That of a deleted cell is shown by the one before it, or the first. */
function placesOf({ comparison, model: { cells } }: Session): number[] {
  const ids = new Set(comparison.diffs.map(({ cellId, after }) => after === null ? cells[0]?.id : after ?? cellId));
  return cells.flatMap(({ id }, index) => ids.has(id) ? index : []);
}

/** Goes to the nearest cell with a difference in that direction, and round at the end. */
function step(session: Session, direction: 1 | -1, from = session.index): void {
  const places = placesOf(session);
  if (direction < 0) places.reverse();
  const cell = session.model.cells[places.find((index) => (index - from) * direction > 0) ?? places[0]];
  if (!cell) return;
  session.command(cell);
  // A difference stands below the cell's source, which may be taller than the view.
  session.frame.list?.showPart(cell, ".change:not(.inserted)");
}

function verdicts(session: Session, diffs: readonly CellDiff[], labels: Record<"keep" | "undo", string>): unknown {
  const { comparison, frame } = session;
  return (["keep", "undo"] as const).map((verdict) => {
    // By a double click's second half, the next change may have moved under the pointer.
    const settle = oncePerGesture(() => {
      // The button is about to go, and would take the keyboard along.
      frame.list?.focus({ preventScroll: true });
      session.attempt(comparison[verdict]!(diffs));
    });
    return comparison[verdict] &&
      html`<button @click=${settle}>${icon(verdict === "keep" ? Check : Undo2, 14)}${labels[verdict]}</button>`;
  });
}

/** An inserted cell's figures are in the cell itself. */
function figuresOf(session: Session, { figures, only }: CellDiff): unknown {
  if (!figures || only === "inserted") return nothing;
  const { frame: { context }, model } = session;
  const text = reviewText(context.language);
  outputElements.for(session);
  const side = (name: "before" | "after"): unknown =>
    html`
      <figure aria-label=${text[name]}>
        <figcaption>${text[name]}</figcaption>
        ${figures[name].length > 0
          ? html`<nb-output-area .context=${context} .path=${model.path} .outputs=${figures[name]}></nb-output-area>`
          : text.noFigure}
      </figure>
    `;
  return html`<div class="figures">${side("before")}${only ? nothing : side("after")}</div>`;
}

function change(session: Session, diff: CellDiff): unknown {
  const { language } = session.frame.context;
  const text = reviewText(language);
  const parts = PARTS.filter((part) => diff[part] !== undefined);
  const moved = diff.movedFrom === undefined ? [] : [text.moved(diff.movedFrom + 1)];
  const what = diff.only ? text[diff.only] : [...parts.map((part) => text[part]), ...moved].join(" · ");
  const remark = session.comparison.remark(diff);
  // An inserted cell shows its own text.
  const lines = parts.filter((part) => diff[part] && diff.only !== "inserted").map((part) =>
    part === "source" ? diff.source : `@@ ${text[`${part}Heading`]} @@\n${diff[part]!.replace(/^@@ line 1 @@\n/, "")}`
  );
  const nameHunk = (hunk: string): string => hunk.replace(/^line (\d+)$/, (_, at) => historyText(language).line(at));
  return html`
    <div class="change ${diff.only ?? ""}" role="group" aria-label=${text.change(what)}>
      <div class="about">
        <span><b>${what}</b>${remark && ` · ${remark}`}</span>${verdicts(session, [diff], text)}
      </div>
      ${diffView(lines.join("\n"), what, nameHunk)}${figuresOf(session, diff)}
    </div>
  `;
}

/** A cell's own difference is inside it. Deleted cells stand above or below. */
export function changesAt(session: Session, cell: Cell, side: "above" | "inside" | "below"): unknown {
  const { comparison: { diffs, isOpen }, model } = session;
  if (!isOpen) return nothing;
  const isHere = ({ cellId, after }: CellDiff): boolean =>
    after === null
      ? side === "above" && cell === model.cells[0]
      : side === (after ? "below" : "inside") && cell.id === (after ?? cellId);
  const shown = diffs.filter(isHere).map((diff) => change(session, diff));
  return side === "above" && shown.length > 0 ? html`<div class="deleted-above">${shown}</div>` : shown;
}

/** Shows the differences and goes to the first, or hides them. */
export function toggleComparison(session: Session): void {
  const { comparison, model } = session;
  comparison.isOpen = !comparison.isOpen;
  model.notify();
  if (comparison.isOpen) step(session, 1, -1);
}

export function comparisonBar(session: Session): unknown {
  const { comparison, model, frame } = session;
  const { diffs, isOpen } = comparison;
  if (diffs.length === 0 && !comparison.close) return nothing;
  const text = reviewText(frame.context.language);
  const close = (): void => {
    frame.list?.focus({ preventScroll: true });
    comparison.close!();
  };
  const tools = () => [
    iconButton(text.previous, ChevronUp, () => step(session, -1)),
    iconButton(text.next, ChevronDown, () => step(session, 1)),
    verdicts(session, diffs, { keep: text.keepAll, undo: text.undoAll }),
  ];
  return html`
    <div class="comparison">
      ${icon(GitCompareArrows, 14)}<span role="status">${comparison.title}</span>${isOpen ? tools() : nothing}
      <button aria-expanded=${isOpen} @click=${() => toggleComparison(session)}>${isOpen
        ? text.hide
        : text.review}</button>
      ${comparison.close ? iconButton(text.end, X, close) : nothing}
    </div>
    ${isOpen && model.cells.length === 0
      ? html`<div class="all-deleted">${diffs.map((diff) => change(session, diff))}</div>`
      : nothing}
  `;
}
