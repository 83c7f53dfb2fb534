import { clipWithNote, fairShare } from "../../common/outputs/budget.ts";
import { abridge } from "../../common/quantities.ts";
import {
  type CellFinding,
  NO_STORED_OUTPUT,
  outcomeOf,
  type Verdict,
  VERDICTS,
  type VerifyOutcome,
  type VerifyReport,
} from "../../common/verify_report.ts";
import { type Reply, suggestCall } from "./reply.ts";

/** With more, no diff would have room to say anything. */
const MAX_EXPLAINED = 40;
const MAX_FILES = 10;

const OUTCOMES: Record<VerifyOutcome, string> = {
  running: "is still being verified",
  stopped: "was not verified to the end",
  "could not run": "could not be verified",
  "does not reproduce": "does not reproduce",
  "no code": "has no code to verify",
  "nothing compared": "runs, but nothing was compared",
  "partly compared": "runs, and what could be compared is the same",
  reproduces: "reproduces",
};

/** One line, such as `n.ipynb does not reproduce: 3 same, 1 differs (0.4 s).` */
export function verdictLine(report: VerifyReport): string {
  const { path, counts, seconds } = report;
  const outcome = OUTCOMES[outcomeOf(report)];
  const tally = VERDICTS.filter((verdict) => counts[verdict] > 0).map((verdict) => `${counts[verdict]} ${verdict}`);
  if (tally.length === 0) return `${path} ${outcome}.`;
  return `${path} ${outcome}: ${tally.join(", ")} (${seconds.toFixed(1)} s).`;
}

export function wroteLine(files: readonly string[]): string {
  return `Its cells wrote ${abridge(files, MAX_FILES)}.`;
}

export function findingText({ index, id, verdict, detail, diff, traceback, storedState }: CellFinding): string {
  const outcome = storedState ? `${verdict}, and was ${storedState}` : verdict;
  const heading = `[${index}] code id=${id} ${outcome}${diff ? " (- stored, + fresh)" : detail ? `: ${detail}` : ""}`;
  return [heading, diff, traceback].filter(Boolean).join("\n");
}

export function presentVerification(reply: Reply, report: VerifyReport): void {
  reply.add(verdictLine(report), { ...report, wrote: report.wrote?.slice(0, 100), cells: [] });
  if (report.failure) reply.fail(report.failure);
  if (report.kernel) reply.add(`On a fresh kernel: ${report.kernel}. The live kernel and the file are as they were.`);
  if (report.wrote?.length) reply.add(wroteLine(report.wrote));
  if (report.isOutdated) reply.add("The notebook has changed since this began. This is about the earlier version.");
  if (report.state === "running") {
    reply.add("It goes on. Call verify_notebook again to wait for the rest, or with stop: true to end it.");
  }
  if (outcomeOf(report) === "nothing compared" && report.cells.some(({ detail }) => detail === NO_STORED_OUTPUT)) {
    reply.add("To have outputs to compare with, run the cells with execute_cells, then verify again.");
  }
  const outdated = report.cells.filter(({ storedState }) => storedState).length;
  const mend = suggestCall("execute_cells", { path: report.path, stale: true });
  if (outdated > 0) {
    reply.add(
      `Stale or edited since they ran: ${outdated} of ${report.counts.differs} that differ. Run ${mend}, then verify again.`,
    );
  }
  if (outdated === 0 && report.counts.differs > 0) {
    reply.add(`To bring the cells that differ up to date, run ${mend}, then verify again.`);
  }
  const cells = report.failure ? [] : fitFindings(reply, report.cells);
  for (const cell of cells) if (!isOnlyCounted(cell)) reply.add(findingText(cell));
  const countNotable = (some: readonly CellFinding[]): number => some.filter((cell) => !isOnlyCounted(cell)).length;
  const omitted = report.failure ? 0 : countNotable(report.cells) - countNotable(cells);
  if (omitted > 0) reply.add(`${omitted} more cells are only counted above; \`notebench verify --json\` lists all.`);
  reply.json = { ...report, wrote: report.wrote?.slice(0, 100), cells };
}

/** A line for such a cell would say nothing that the tally does not. */
function isOnlyCounted({ verdict, detail }: CellFinding): boolean {
  return verdict === "same" || (verdict === "not run" && !detail);
}

/** The failure and the first differences share most of the room, and the other cells get a line while it lasts. */
function fitFindings(reply: Reply, all: readonly CellFinding[]): CellFinding[] {
  const cost = (cell: CellFinding): number => reply.costOf(findingText(cell), cell);
  const withVerdict = (...verdicts: Verdict[]): CellFinding[] =>
    verdicts.flatMap((verdict) => all.filter((cell) => cell.verdict === verdict));
  const problems = withVerdict("fails", "differs").slice(0, MAX_EXPLAINED);
  const share = fairShare(problems.map(cost), reply.room * 0.6);
  const clipped = (text?: string): string | undefined => text && clipWithNote(text, share, () => "run the cell");
  const explained = problems.map((cell) => ({ ...cell, diff: clipped(cell.diff), traceback: clipped(cell.traceback) }));
  const others = withVerdict("running", "unchecked", "skipped", "not run", "same");
  let { room } = reply;
  return [...explained, ...others].filter((cell) => (room -= cost(cell)) >= 0).sort((a, b) => a.index - b.index);
}
