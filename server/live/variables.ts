/** Asks a notebook's kernel what it holds. Loaded on first use. */
import variables from "../../kernel/notebench_probe/variables.py" with { type: "text" };
import deadline from "../../kernel/notebench_probe/variables_deadline.py" with { type: "text" };
import failure from "../../kernel/notebench_probe/variables_failure.py" with { type: "text" };
import filters from "../../kernel/notebench_probe/variables_filters.py" with { type: "text" };
import frames from "../../kernel/notebench_probe/variables_frames.py" with { type: "text" };
import inert from "../../kernel/notebench_probe/variables_inert.py" with { type: "text" };
import outputs from "../../kernel/notebench_probe/variables_outputs.py" with { type: "text" };
import running from "../../kernel/notebench_probe/variables_running.py" with { type: "text" };
import sources from "../../kernel/notebench_probe/variables_sources.py" with { type: "text" };
import stack from "../../kernel/notebench_probe/variables_stack.py" with { type: "text" };
import summaries from "../../kernel/notebench_probe/variables_summaries.py" with { type: "text" };
import tables from "../../kernel/notebench_probe/variables_tables.py" with { type: "text" };
import text from "../../kernel/notebench_probe/variables_text.py" with { type: "text" };
import { within } from "../common/delay.ts";
import type { Kernel } from "../kernels/kernel.ts";
import { kernelLanguage, Probe } from "../kernels/probe.ts";
import type { LiveNotebook } from "./live_notebook.ts";

export interface Variable {
  readonly name: string;
  readonly type: string;
  /** Of a table or array. */
  readonly shape?: readonly number[];
  readonly bytes?: number;
  /** Of a string or a built-in container. */
  readonly length?: number;
  /** Absent for a read-only client. */
  readonly value?: string;
  readonly isTable?: boolean;
}

/** Of the rows that pass the filters. Missing values count towards `nulls` alone. */
export interface ColumnSummary {
  readonly nulls: number;
  readonly distinct?: number;
  readonly min?: string;
  readonly median?: string;
  readonly mean?: string;
  readonly max?: string;
  /** How many of the finite numbers lie in each of equal steps from the least to the greatest. */
  readonly histogram?: readonly number[];
  readonly commonest?: readonly { readonly value: string; readonly count: number }[];
}

export interface TableColumn {
  readonly name: string;
  readonly type: string;
  /** Counted for a page that starts at the first row and is neither filtered nor sorted, as far as time allows. */
  readonly nulls?: number;
  readonly summary?: ColumnSummary;
}

/** A column goes by its position, as names may repeat. The name tells whether it is still the same one. */
export interface ColumnRef {
  readonly column: number;
  readonly name: string;
}

export interface TableQuery {
  readonly name: string;
  readonly row: number;
  readonly rows: number;
  readonly column: number;
  readonly columns: number;
  readonly filters: readonly (ColumnRef & { readonly text: string })[];
  readonly sort: (ColumnRef & { readonly descending: boolean }) | null;
  readonly summaries: boolean;
}

/** Why a filter or a sort was not applied. variables_filters.py raises these. */
export interface TableRefusal {
  readonly refused:
    | "not a number"
    | "not a date"
    | "not a duration"
    | "not a category"
    | "no value"
    | "no order"
    | "too many rows"
    | "column gone"
    | "slow";
  readonly column?: number;
}

export interface TablePage {
  /** Of those that pass the filters. */
  readonly rowCount: number;
  /** Only a table that can be filtered, sorted and summarised has it. */
  readonly unfilteredRowCount?: number;
  readonly columnCount: number;
  /** Where the page starts, counting from 0. */
  readonly row: number;
  readonly column: number;
  readonly columns: readonly TableColumn[];
  /** Each row's label. */
  readonly index: readonly (string | null)[];
  readonly rows: readonly (readonly (string | null)[])[];
}

export interface VariableDetail extends Variable {
  /** The first items or attributes, a query's columns or a database's tables. While a cell runs, a list's last items. */
  readonly members?: readonly Variable[];
  /** How many columns or tables there are. */
  readonly memberCount?: number;
  readonly table?: TablePage | null;
}

export interface VariableList {
  /** The newest, if there are too many. */
  readonly variables: readonly Variable[];
  readonly total: number;
  /** The names that modules were imported under. */
  readonly modules: readonly string[];
}

export type Unavailable = "no kernel" | "busy" | "not Python";
export type Answer<Value> =
  /** With `isRunning`, it was read beside a cell that is running. */
  | { state: "ready"; value: Value; isRunning?: true }
  | { state: Unavailable; value?: undefined };

/** The innermost frame of the user's own code in a traceback. */
export interface FailedFrame {
  /** Null for the body of a cell or a module. */
  readonly function: string | null;
  readonly variables: readonly Variable[];
  readonly total: number;
}

interface Questions {
  listing(args: { pattern: string; values: boolean }): VariableList;
  detail(args: { name: string; values: boolean }): VariableDetail | null;
  table_page(args: TableQuery): TablePage | TableRefusal | null;
  find_table(args: { count: number | null; text: string }): string | null;
}

/** Twice what the kernel allows itself. Past it, something else holds the kernel, or compiled code hangs. */
const PATIENCE_MS = 10_000;

/** Another program may have queued a long cell just behind the one that failed. */
const SHARED_PATIENCE_MS = 2_000;

const SOURCES = {
  variables_deadline: deadline,
  variables_text: text,
  variables_tables: tables,
  variables_filters: filters,
  variables_frames: frames,
  variables_summaries: summaries,
  variables_outputs: outputs,
  variables_sources: sources,
  variables,
  variables_inert: inert,
  variables_stack: stack,
};
const probe = new Probe({ ...SOURCES, variables_failure: failure });
const runningProbe = new Probe({ ...SOURCES, variables_running: running });
/** Those that still owe an answer which nobody waits for. More questions would only pile up. */
const overdue = new WeakSet<Kernel>();

/** Never starts a kernel, and never waits behind a run. */
export async function askKernel<Name extends keyof Questions>(
  { slot: { kernel }, kernelState }: LiveNotebook,
  question: Name,
  args: Parameters<Questions[Name]>[0],
): Promise<Answer<ReturnType<Questions[Name]>>> {
  if (!kernel) return { state: "no kernel" };
  const isRunning = kernelState !== "idle" || kernel.isBusy;
  const canPeek = kernel.canPeek && (question === "listing" || question === "detail");
  if ((isRunning && !canPeek) || overdue.has(kernel)) return { state: "busy" };
  const ask = async (): Promise<Answer<ReturnType<Questions[Name]>>> => {
    if (isRunning) {
      return {
        state: "ready",
        isRunning,
        value: await runningProbe.peek(kernel, `variables_running.${question}`, args),
      };
    }
    if (await kernelLanguage(kernel) !== "python") return { state: "not Python" };
    return { state: "ready", value: await probe.call(kernel, `variables.${question}`, args) };
  };
  const timely = await within(PATIENCE_MS, ask().finally(() => overdue.delete(kernel)));
  if (!timely) overdue.add(kernel);
  return timely ?? { state: "busy" };
}

/** For just after code has raised `ename`. It never fails, since the error is worth having without this. */
export async function failedFrame(kernel: Kernel, ename: string): Promise<FailedFrame | undefined> {
  if (kernel.isBusy) return undefined;
  const answer = probe.call<FailedFrame | null>(kernel, "variables_failure.failed_frame", { ename }).catch(() => null);
  return await within(kernel.sharedWith ? SHARED_PATIENCE_MS : PATIENCE_MS, answer) ?? undefined;
}
