/** Asks a notebook's kernel what it holds. Loaded on first use. */
import { within } from "../common/delay.ts";
import type { Kernel } from "../kernels/kernel.ts";
import { kernelLanguage } from "../kernels/probe.ts";
import type { LiveNotebook } from "./live_notebook.ts";
import { PATIENCE_MS, probe, runningProbe } from "./variable_probes.ts";
import type { Variable } from "./variable_types.ts";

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

interface Questions {
  listing(args: { pattern: string; values: boolean }): VariableList;
  detail(args: { name: string; values: boolean }): VariableDetail | null;
  table_page(args: TableQuery): TablePage | TableRefusal | null;
  find_table(args: { count: number | null; text: string }): string | null;
}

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
