/** Asks a notebook's kernel what it holds. Loaded on first use. */
import variables from "../../kernel/notebench_probe/variables.py" with { type: "text" };
import deadline from "../../kernel/notebench_probe/variables_deadline.py" with { type: "text" };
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

export interface TablePage {
  readonly rowCount: number;
  readonly columnCount: number;
  /** Where the page starts, counting from 0. */
  readonly row: number;
  readonly column: number;
  /** Nulls are counted for a page that starts at the first row, as far as time allows. */
  readonly columns: readonly { readonly name: string; readonly type: string; readonly nulls?: number }[];
  /** Each row's label. */
  readonly index: readonly (string | null)[];
  readonly rows: readonly (readonly (string | null)[])[];
}

export interface VariableDetail extends Variable {
  /** The first items or attributes. */
  readonly members?: readonly Variable[];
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
export type Answer<Value> = { state: "ready"; value: Value } | { state: Unavailable; value?: undefined };

interface Questions {
  listing(args: { pattern: string; values: boolean }): VariableList;
  detail(args: { name: string; values: boolean }): VariableDetail | null;
  table_page(args: { name: string; row: number; rows: number; column: number; columns: number }): TablePage | null;
}

/** Twice what the kernel allows itself. Past it, something else holds the kernel, or compiled code hangs. */
const PATIENCE_MS = 10_000;

const probe = new Probe({ variables_deadline: deadline, variables_text: text, variables_tables: tables, variables });
/** Those that still owe an answer which nobody waits for. More questions would only pile up. */
const overdue = new WeakSet<Kernel>();

/** Never starts a kernel, and never waits behind a run. */
export async function askKernel<Name extends keyof Questions>(
  { slot: { kernel }, kernelState }: LiveNotebook,
  question: Name,
  args: Parameters<Questions[Name]>[0],
): Promise<Answer<ReturnType<Questions[Name]>>> {
  if (!kernel) return { state: "no kernel" };
  if (kernelState !== "idle" || kernel.isBusy || overdue.has(kernel)) return { state: "busy" };
  type Result = Answer<ReturnType<Questions[Name]>>;
  const answer = kernelLanguage(kernel).then(async (language): Promise<Result> =>
    language === "python"
      ? { state: "ready", value: await probe.call(kernel, `variables.${question}`, args) }
      : { state: "not Python" }
  );
  const timely = await within(PATIENCE_MS, answer.finally(() => overdue.delete(kernel)));
  if (!timely) overdue.add(kernel);
  return timely ?? { state: "busy" };
}
