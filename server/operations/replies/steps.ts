/** Lists the steps of runs within a reply's budget. What tells the client nothing new is only counted. */
import type { Cell } from "../../common/notebook/cell.ts";
import { hasError, type Output } from "../../common/notebook/format.ts";
import { clipWithNote, fairShare, fitEnds, keepEnds } from "../../common/outputs/budget.ts";
import { joinLines } from "../../common/outputs/clip.ts";
import type { SeenOutputs } from "../../common/outputs/likeness.ts";
import type { CellFrame } from "../../common/outputs/traceback.ts";
import { countOf } from "../../common/quantities.ts";
import { cellName } from "./cell_text.ts";
import { changeLine, diffsOfLosses, type ShownChange } from "./changes.ts";
import { listPositions } from "./positions.ts";
import { BUDGET, type Reply, suggestCall } from "./reply.ts";
import { addFigures, type WordedOutputs, wordOutputs, wordRerun } from "./step_outputs.ts";

export interface StepReport {
  /** Absent for scratch code. */
  readonly cellId?: string;
  /** Absent also for a cell that has been deleted since. */
  readonly at?: { readonly index: number; readonly cell: Cell };
  /** The code that ran, where `at` does not have it. */
  readonly source?: string;
  readonly state: string;
  readonly detail?: string;
  readonly executionCount: number | null;
  readonly seconds?: number;
  readonly outputs: readonly Output[];
  /** Earlier outputs of this step were in an earlier reply, with about this many characters of text. */
  readonly continued: boolean;
  readonly earlier: number;
}

export interface StepContext {
  readonly seen: SeenOutputs;
  /** What the step's cell showed before the run. */
  readonly previousOf: (step: StepReport) => readonly Output[] | undefined;
  /** All that a step has put out, in this reply or an earlier one. */
  readonly allOutputsOf: (step: StepReport) => readonly Output[];
  /** The call asked for images in so many words, and so gets those that it has seen too. */
  readonly wantsFigures: boolean;
  readonly cellOf: (frame: CellFrame) => StepReport["at"];
  /** Whether the client last read another source of this cell. */
  readonly isBehindOn: (cell: Cell) => boolean;
  /** The edit that led to the run. Each of its cells is listed once, in the edit's order. */
  readonly changes?: readonly ShownChange[];
}

/** One cell in the reply. */
interface Block {
  readonly index?: number;
  readonly change?: ShownChange;
  readonly step?: StepReport;
  readonly worded: WordedOutputs;
  /** The code that ran is not what the client takes it to be. */
  readonly isUnread?: boolean;
}

/** Up to this many steps each get a heading, and a short output is given again. */
const FEW_STEPS = 5;
const SHORT_OUTPUT = 200;
const NOTABLE_SECONDS = 0.5;
const MOST_NAMES = 3;
const LEAST_SHARE = 300;
const NOTE_LENGTH = 160;
const SEEN = "same output as you saw";
const NO_OUTPUTS: WordedOutputs = { text: "", isFolded: false, figures: [] };

export function nameOf({ cellId, at }: Pick<StepReport, "cellId" | "at">): string {
  return cellId === undefined ? "the scratch code" : `cell ${at ? `[${at.index}] ` : ""}id=${cellId}`;
}

export function namesOf(steps: readonly StepReport[]): string {
  const named = steps.length > MOST_NAMES ? 1 : steps.length;
  const rest = steps.slice(named);
  const more = rest.length > 0 ? ` and ${rest.length} more${positionsOf(rest.map(({ at }) => at?.index))}` : "";
  return steps.slice(0, named).map(nameOf).join(", ") + more;
}

function positionsOf(indexes: readonly (number | undefined)[]): string {
  const list = listPositions(indexes.filter((index) => index !== undefined));
  return list && `: ${list}`;
}

async function word(step: StepReport, { seen, previousOf, allOutputsOf }: StepContext): Promise<WordedOutputs> {
  const { at, state, outputs, continued } = step;
  // No call gives the folded lines of what is not in the notebook, so those are folded only in place of being cut.
  if (at?.cell.type !== "code") return wordOutputs(outputs, BUDGET);
  if (state === "ok" && !continued) {
    return wordRerun(outputs, { seen: seen.get(at.cell.id), previous: previousOf(step) });
  }
  // The client is about to see part of other outputs, which nothing can be set against.
  if (state !== "error" && outputs.length > 0) seen.delete(at.cell.id);
  const worded = await wordOutputs(outputs);
  const previous = state === "ok" ? previousOf(step) : undefined;
  if (!previous?.length) return worded;
  const { news, remark } = await wordRerun(allOutputsOf(step), { previous });
  return { ...worded, news, remark };
}

function headingOf({ change, step, worded, isUnread }: Block): string {
  if (!step) return changeLine(change!);
  const { cellId, at, state, detail, seconds = 0, outputs, continued } = step;
  const place = at ? cellName(at.index, at.cell) : `id=${cellId} (deleted since)`;
  const label = cellId === undefined ? "scratch" : change && at ? changeLine({ ...change, index: at.index }) : place;
  const notes = [
    detail && !hasError(outputs) ? `${state}: ${joinLines(detail, 200)}` : state,
    seconds >= NOTABLE_SECONDS && `${seconds.toFixed(1)} s`,
    at && step.source !== undefined && "from its code before an edit",
    isUnread && "its code has changed since you read it",
    continued
      ? outputs.length > 0 ? "output continued" : "no new output"
      : outputs.length === 0 && worded.news === "changed" && "no output",
    worded.news === "seen" ? outputs.length > 0 && "unchanged" : worded.remark,
  ];
  return `${label} (${notes.filter(Boolean).join(", ")})`;
}

/** Whether a block can go into a count, and which. */
function tallyFor(block: Block, isOneOfMany: boolean, wantsFigures: boolean): "seen" | "silent" | undefined {
  const { step, change, isUnread, worded: { news, text, figures } } = block;
  if (isUnread) return undefined;
  if (step?.state !== "ok" || !step.at || step.source !== undefined || news === "changed") return undefined;
  if (step.outputs.length > 0) {
    const isWorthCounting = figures.length > 0 ? !wantsFigures : isOneOfMany || text.length > SHORT_OUTPUT;
    return news === "seen" && isWorthCounting ? "seen" : undefined;
  }
  return isOneOfMany && !change && !step.continued && step.seconds! < NOTABLE_SECONDS ? "silent" : undefined;
}

const isChanged = ({ worded }: Block): boolean => worded.news === "changed";

/** The edit's cells in its order, and then the rest in the run's. Of many, those that changed come first. */
async function blocksOf(steps: readonly StepReport[], context: StepContext): Promise<Block[]> {
  const blocks = await Array.fromAsync(
    steps,
    async (step): Promise<Block> => ({
      index: step.at?.index,
      step,
      worded: await word(step, context),
      isUnread: step.at && step.source === undefined && context.isBehindOn(step.at.cell),
    }),
  );
  const latest = new Map(blocks.map((block) => [block.step!.cellId, block]));
  const edited = (context.changes ?? []).map((change): Block => (
    { index: change.index, worded: NO_OUTPUTS, ...latest.get(change.id), change }
  ));
  const taken = new Set(edited.map(({ step }) => step));
  const others = blocks.filter(({ step }) => !taken.has(step));
  return steps.length > FEW_STEPS
    ? [...edited, ...others.filter(isChanged), ...others.filter((one) => !isChanged(one))]
    : [...edited, ...others];
}

/** Gives the lines that name the steps which it did not list. */
export async function presentSteps(
  reply: Reply,
  path: string,
  steps: readonly StepReport[],
  context: StepContext,
): Promise<string[]> {
  const [listed, seen, silent]: Block[][] = [[], [], []];
  for (const block of await blocksOf(steps, context)) {
    const tally = tallyFor(block, steps.length > FEW_STEPS, context.wantsFigures);
    if (!tally) listed.push(block);
    // An edited cell's line has its new revision, so it stays where its outputs do not.
    else if (block.change) {
      listed.push({ ...block, worded: { ...NO_OUTPUTS, remark: SEEN } });
    } else (tally === "seen" ? seen : silent).push(block);
  }
  const positions = (blocks: readonly Block[]): string => positionsOf(blocks.map(({ index }) => index));
  const changed = listed.filter(isChanged);
  const isBuried = listed.slice(0, listed.findLastIndex(isChanged) + 1).some((one) =>
    !isChanged(one) && one.worded.text
  );
  if (isBuried) reply.add(`Changed output${positions(changed)}.`);
  await presentBlocks(reply, path, listed, context.seen);
  return [
    ...seen.length > 0 ? [`Same output as you saw${positions(seen)}.`] : [],
    ...silent.length > 0 ? [`No output${positions(silent)}.`] : [],
  ];
}

async function presentBlocks(reply: Reply, path: string, blocks: readonly Block[], seen: SeenOutputs): Promise<void> {
  const headings = blocks.map(headingOf);
  const losses = await diffsOfLosses(blocks.flatMap(({ change }) => change ?? []), reply.room / 4);
  const diffs = blocks.map(({ change }) => (change && losses.get(change)) ?? "");
  const lengths = blocks.map(({ worded }) => worded.text.length);
  const overheads = lengths.map((length, at) =>
    headings[at].length + diffs[at].length + 2 + (length > LEAST_SHARE ? NOTE_LENGTH : 0)
  );
  const room = Math.max(reply.room - 1_000, 4_000);
  const ends = fitEnds(lengths.map((length, at) => overheads[at] + Math.min(length, LEAST_SHARE)), room);
  const { head, tail } = ends;
  const roomForText = keepEnds(overheads, ends).reduce((left, overhead) => left - overhead, room);
  const share = fairShare(keepEnds(lengths, ends), roomForText);

  blocks.forEach(({ step, worded: { text, figures, whole } }, position) => {
    const isOmitted = position >= head && position < blocks.length - tail;
    const origin = step?.cellId ?? "scratch";
    if (whole) seen.delete(origin);
    const isWhole = whole && !isOmitted && text.length <= share;
    addFigures(reply, origin, figures, isWhole ? () => seen.set(origin, whole) : undefined);
    if (isOmitted) {
      if (position === head) reply.add(omissionNote(path, blocks.slice(head, blocks.length - tail)));
      return;
    }
    reply.add(headings[position]);
    if (diffs[position]) reply.addSource(`${diffs[position]}${text && "\n--- output"}`);
    if (text) reply.add(clipWithNote(text, share, (shown) => howToGetRest(path, step!, shown)));
  });
  const folded = keepEnds(blocks, ends).filter(({ worded }) => worded.isFolded);
  const cellIds = folded.flatMap(({ step }) => step!.at?.cell.id ?? []).slice(0, MOST_NAMES);
  if (cellIds.length === 0 && folded.length > 0) reply.add("To see the similar lines, print fewer.");
  if (cellIds.length > 0 && reply.needsAdviceOn("folded logs")) {
    reply.add(`${suggestCall("read_notebook", { path, cellIds })} gives the similar lines.`);
  }
}

function howToGetRest(path: string, { at, earlier }: StepReport, shown: number): string {
  if (!at) return "to see them, show a smaller part";
  // read_notebook gives logs, library frames and warnings whole, so it may begin before the cut.
  const offset = at.cell.source.length + earlier + shown;
  return `${suggestCall("read_notebook", { path, cellIds: [at.cell.id], offset })} gives them`;
}

function omissionNote(path: string, blocks: readonly Block[]): string {
  const indexes = blocks.flatMap(({ index }) => index ?? []).sort((a, b) => a - b);
  const failed = blocks.flatMap(({ step }) => step?.state === "error" ? step : []);
  const errors = failed.length > 0 ? `, with errors in ${namesOf(failed)}` : "";
  const call = suggestCall("read_notebook", { path, from: indexes[0], to: indexes.at(-1) });
  return `[… ${countOf(blocks.length, "cell")} omitted${errors}; ${call} gives them …]`;
}
