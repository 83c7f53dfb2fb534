/**
 * Takes a notebook tool's reply apart. DSH keeps the reply for as long as the conversation, so a card shows what happened
 * then, whatever has become of the notebook. Only this folder knows the server's wording, and its test holds it to that.
 */
import type { Mark } from "../client/text.ts";

export interface CardCell {
  /** Absent for scratch code, as are `index` and `rev`. */
  readonly id?: string;
  readonly index?: number;
  readonly rev?: string;
  count?: number;
  readonly marks: Mark[];
  readonly source: string[];
  readonly diff: string[];
  readonly output: string[];
  /** Their files, from the root. */
  readonly figures: string[];
}

export type OutputPart = { readonly text: string } | { readonly rows: string[][] };

const CELL_HEADING = /^\[(\d+)\] \w+ id=(\S+) rev=([\da-f]+)(.*)$/;
const FINDING = /^\[(\d+)\] code id=(\S+) (differs|fails)\b[^:]*(?:: (.*))?/;
const SCRATCH_HEADING = /^scratch( \(.*\))$/;
const RUN_STATE = /^(?: count=(\d+))?(?: tags=\S+)? \(([a-z ]+)/;
const DIFF_LINE = /^(?:[-+ ]|@@ |\[… )/;
/** What follows the last cell's output. */
const AFTERWORD =
  /^(?:Figure from \S+(?:$|:| \()|(?:Queued|Not run): cell |\d+ cells? ran with no output\.$|\d+ figures? not attached;|Next: read_notebook |Now stale: cell \[|No cell above defines these names, )/;
const FIGURE_FILE = /^Figure from (\S+)(?: \(.*\))?: (\.notebench\/figures\/\S+)$/;
/** The lines of an output that stand for a figure and for a chart. */
export const FIGURE_CAPTION = /^\[image\/[^\]]*\]/;
export const CHART_SUMMARY = /^\[(?:Plotly|Vega)/;
const LINES_IN_SIGHT = 12;
const CHANGES = ["inserted", "deleted", "edited", "moved"] as const;
const RUN_MARKS: Record<string, Mark> = {
  ok: "ran",
  skipped: "skipped",
  running: "unfinished",
  interrupted: "interrupted",
};
const OUTCOMES: [RegExp, Mark][] = [
  [/^Interrupted\. /m, "interrupted"],
  [/^Stopped: .* failed with |^Ran \d+ cells?, of which \d+ failed/m, "failed"],
  [/^Waiting for input, /m, "waiting"],
  [/^Still running[.:] /m, "unfinished"],
];
const VERDICTS: [RegExp, Mark][] = [
  [/^.* (?:reproduces|runs, and what could be compared is the same): \d/m, "reproduces"],
  [/^.* does not reproduce: \d/m, "differs"],
  [/^.* is still being verified[.:]/m, "unfinished"],
  [/^.* was not verified to the end[.:]/m, "interrupted"],
];
const WITHOUT_CELLS = ["open_notebook", "list_notebooks", "kernel_status", "inspect_variables"];

/** What comes before any cell's output, which could say anything. */
function headlineOf(reply: string): string {
  const lines = reply.split("\n");
  const end = lines.findIndex((line) =>
    SCRATCH_HEADING.test(line) || RUN_STATE.test(CELL_HEADING.exec(line)?.[4] ?? "")
  );
  return end < 0 ? reply : lines.slice(0, end).join("\n");
}

/** The exception at the end of a long traceback, where it would be out of sight. */
export function errorOf({ marks, output }: CardCell): string | undefined {
  const isBuried = marks.includes("failed") && output.length > LINES_IN_SIGHT;
  const start = isBuried ? output.findLastIndex((line) => /^(?:File|Cell) /.test(line)) : -1;
  return start < 0 ? undefined : output.slice(start).find((line) => /^[A-Za-z_][\w.]*(?::|$)/.test(line));
}

/** Anything about a run other than that it went well. */
export function outcomeOf(reply: string): Mark | undefined {
  const headline = headlineOf(reply);
  return OUTCOMES.find(([pattern]) => pattern.test(headline))?.[1];
}

export function verdictOf(reply: string): Mark | undefined {
  const [headline] = reply.split(/^\[\d+\] /m, 1);
  return VERDICTS.find(([pattern]) => pattern.test(headline))?.[1];
}

function namedIn(line: string): { index: number; id: string }[] {
  return [...line.matchAll(/cell \[(\d+)\] id=([^\s,.]+)/g)].map(([, index, id]) => ({ index: Number(index), id }));
}

/** The cells that the call made stale. */
export function staleIn(reply: string): { index: number; id: string }[] {
  return namedIn(/^Now stale: .*/m.exec(headlineOf(reply))?.[0] ?? "");
}

function emptyCell(id?: string, index?: string, rev?: string): CardCell {
  return { id, index: id ? Number(index) : undefined, rev, marks: [], source: [], diff: [], output: [], figures: [] };
}

/** The cells that a verification found fault with. A diff is of their outputs. */
function findingsOf(reply: string): CardCell[] {
  return reply.split(/^(?=\[\d+\] code id=)/m).flatMap((finding) => {
    const [heading, ...lines] = finding.trimEnd().split("\n");
    const [, index, id, verdict, detail = ""] = FINDING.exec(heading) ?? [];
    if (!verdict) return [];
    const cell = emptyCell(id, index);
    cell.marks.push(verdict === "fails" ? "failed" : "otherOutput");
    if (verdict === "differs") cell.diff.push(...lines.filter((line) => DIFF_LINE.test(line)));
    if (cell.diff.length === 0) cell.output.push(...lines.length > 0 ? lines : [detail]);
    return cell;
  });
}

export function cellsOf(tool: string, reply: string): CardCell[] {
  if (tool === "verify_notebook") return findingsOf(reply);
  if (WITHOUT_CELLS.includes(tool)) return [];
  const cells = new Map<string | undefined, CardCell>();
  let cell: CardCell | undefined;
  let part: "source" | "diff" | "output" = "output";
  for (const line of reply.split("\n")) {
    const [, index, id, rev, rest = SCRATCH_HEADING.exec(line)?.[1]] = CELL_HEADING.exec(line) ?? [];
    if (rest !== undefined) {
      // An edit that also runs names a cell twice.
      cell = cells.get(id) ?? emptyCell(id, index, rev);
      cells.set(id, cell);
      const [, count, state] = RUN_STATE.exec(rest) ?? [];
      if (count) cell.count = Number(count);
      part = tool === "read_notebook" ? "source" : state ? "output" : "diff";
      if (part === "output") cell.marks.push(RUN_MARKS[state] ?? "failed");
      if (part === "diff") cell.marks.push(CHANGES.find((change) => rest.includes(` ${change}`)) ?? "changed");
    } else if (AFTERWORD.test(line) || (part === "diff" && !DIFF_LINE.test(line))) {
      cell = undefined;
      const [, origin, file] = FIGURE_FILE.exec(line) ?? [];
      if (file) (cells.get(origin) ?? cells.get(undefined))?.figures.push(file);
      if (line.startsWith("Not run: ")) namedIn(line).forEach(({ id }) => cells.get(id)?.marks.push("notRun"));
    } else if (part === "source" && line === "--- output") part = "output";
    else cell?.[part].push(line);
  }
  return [...cells.values()];
}

/** Finds the Markdown tables among an output's lines. */
export function partsOf(lines: readonly string[]): OutputPart[] {
  const pieces = lines.join("\n").split(/^(\| .* \|\n\|(?:---\|)+(?:\n\| .* \|$)*)/m);
  const columnsOf = (row: string) =>
    row.slice(1, -1).split(/(?<!\\)\|/).map((text) => text.trim().replaceAll("\\|", "|"));
  return pieces.flatMap((piece, at): OutputPart[] => {
    if (at % 2 === 1) return [{ rows: piece.split("\n").toSpliced(1, 1).map(columnsOf) }];
    return piece.trim() ? [{ text: piece.replace(/^\n+/, "").trimEnd() }] : [];
  });
}
