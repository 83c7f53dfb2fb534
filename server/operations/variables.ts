import * as z from "zod";
import { Failure } from "../common/failure.ts";
import type { VariablesReport } from "./replies/variables.ts";
import { notebookAt } from "../clients/call.ts";
import type { TablePage, TableRefusal } from "../live/variables.ts";
import { wakeAndTell } from "./rewind.ts";
import { defineOperation, notebookPath } from "./operation.ts";

const NOTHING = { variables: [], total: 0, modules: [] };

export const inspectVariables = defineOperation({
  name: "inspect_variables",
  description: "Lists the kernel's variables, or shows one in depth (a table's columns, nulls and first rows).",
  effect: "write",
  isOpenWorld: true,
  mostlyReads: true,
  input: z.strictObject({ path: notebookPath, name: z.string().optional().describe("With *, filters the list") }),
  // Showing a value runs its `__repr__`, which may import a file that the agent has just written.
  effectOf: ({ name }) => name && !name.includes("*") ? "runs" : "looks",
  plan: ({ name }) => ({ variable: name }),
  async run({ path, name }, call): Promise<VariablesReport> {
    const notebook = notebookAt(call, path);
    notebook.slot.requireOpenTo(call.client);
    // A live kernel stays within reach even when its file is broken or gone.
    if (!notebook.slot.kernel) await notebook.sync.read();
    await wakeAndTell(notebook, call);
    const { askKernel } = await import("../live/variables.ts");
    // Showing a value runs its __repr__, and memory may hold a secret that the file does not.
    const values = !call.client.grant.readOnly;
    const report = { path: call.client.show(notebook.path), ...NOTHING };
    if (!name || name.includes("*")) {
      const { value, ...how } = await askKernel(notebook, "listing", { pattern: name || "*", values });
      return { ...report, ...how, ...value };
    }
    const { value, ...how } = await askKernel(notebook, "detail", { name, values });
    if (value !== null) return { ...report, ...how, variable: value };
    throw new Failure(
      "not_found",
      `The kernel has no variable ${JSON.stringify(name.slice(0, 200))}. ` +
        "Leave name out to list them. run_code evaluates an expression.",
    );
  },
  async present(report, reply, _input, { client }) {
    (await import("./replies/variables.ts")).presentVariables(reply, report, client.grant.readOnly);
  },
});

const columnRef = z.strictObject({ column: z.int().min(0), name: z.string() });

interface TableReport {
  readonly state: VariablesReport["state"];
  readonly name?: string;
  readonly table?: TablePage;
  readonly refusal?: TableRefusal;
}

export const readTable = defineOperation({
  name: "read_table",
  description: "Gives a page of the rows and columns of a data frame, series or array in the kernel. " +
    "Those of pandas and polars can be filtered, sorted and summarised.",
  // Showing a cell runs its __str__.
  effect: "write",
  input: z.strictObject({
    path: notebookPath,
    name: z.union([z.string(), z.strictObject({ count: z.int().optional(), text: z.string() })])
      .describe("A variable, or the execution count and plain text of an output that shows the table"),
    row: z.int().min(0).default(0),
    rows: z.int().min(1).max(200).default(50),
    column: z.int().min(0).default(0),
    columns: z.int().min(1).max(100).default(50),
    filters: z.array(columnRef.extend({ text: z.string().max(1_000) })).max(100).default([]),
    sort: columnRef.extend({ descending: z.boolean().default(false) }).optional(),
    summaries: z.boolean().default(false),
  }),
  async run({ path, name: given, sort = null, ...page }, call): Promise<TableReport> {
    const { askKernel } = await import("../live/variables.ts");
    const notebook = notebookAt(call, path);
    notebook.slot.requireOpenTo(call.client);
    const found = typeof given === "string"
      ? { state: "ready", value: given } as const
      : await askKernel(notebook, "find_table", { count: given.count ?? null, text: given.text });
    const name = found.value;
    if (name === undefined) return { state: found.state };
    if (name === null) {
      throw new Failure("not_found", "The kernel does not hold that output's table. Run its cell, or give a name.", {
        forPerson: {
          en:
            "The kernel does not hold this table. Run the cell again, with the table as its last line or in a variable.",
          zh: "内核中没有这个表格。请将表格放在最后一行或存入变量，再重新运行单元格。",
        },
      });
    }
    const { state, value } = await askKernel(notebook, "table_page", { ...page, name, sort });
    if (value && "refused" in value) return { state, name, refusal: value };
    if (value !== null) return { state, name, table: value };
    throw new Failure(
      "not_found",
      `The kernel has no readable table ${JSON.stringify(name.slice(0, 200))}. List the variables again.`,
      { forPerson: { en: "The kernel no longer has this table.", zh: "内核中已没有这个表格。" } },
    );
  },
});
