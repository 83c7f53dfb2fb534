import * as z from "zod";
import { Failure } from "../common/failure.ts";
import type { VariablesReport } from "./replies/variables.ts";
import { notebookAt } from "../clients/call.ts";
import type { TablePage } from "../live/variables.ts";
import { defineOperation, notebookPath } from "./operation.ts";

const NOTHING = { variables: [], total: 0, modules: [] };

export const inspectVariables = defineOperation({
  name: "inspect_variables",
  description: "Lists the kernel's variables, or shows one in depth (a table's columns, nulls and first rows).",
  effect: "read",
  input: z.strictObject({ path: notebookPath, name: z.string().optional().describe("With *, filters the list") }),
  // Showing a value runs its `__repr__`, which may import a file that the agent has just written.
  effectOf: ({ name }) => name && !name.includes("*") ? "runs" : "looks",
  plan: ({ name }) => ({ variable: name }),
  async run({ path, name }, call): Promise<VariablesReport> {
    const notebook = notebookAt(call, path);
    notebook.slot.requireOpenTo(call.client);
    // A live kernel stays within reach even when its file is broken or gone.
    if (!notebook.slot.kernel) await notebook.sync.read();
    const { askKernel } = await import("../live/variables.ts");
    // Showing a value runs its __repr__, and memory may hold a secret that the file does not.
    const values = !call.client.grant.readOnly;
    const report = { path: call.client.show(notebook.path), ...NOTHING };
    if (!name || name.includes("*")) {
      const { state, value } = await askKernel(notebook, "listing", { pattern: name || "*", values });
      return { ...report, state, ...value };
    }
    const { state, value } = await askKernel(notebook, "detail", { name, values });
    if (value !== null) return { ...report, state, variable: value };
    throw new Failure(
      "not_found",
      `The kernel has no variable ${JSON.stringify(name.slice(0, 200))}. ` +
        "Leave name out to list them, or evaluate an expression with run_code.",
    );
  },
  async present(report, reply, _input, { client }) {
    (await import("./replies/variables.ts")).presentVariables(reply, report, client.grant.readOnly);
  },
});

export const readTable = defineOperation({
  name: "read_table",
  description: "Gives a page of the rows and columns of a data frame, series or array in the kernel.",
  // Showing a cell runs its __str__.
  effect: "write",
  input: z.strictObject({
    path: notebookPath,
    name: z.string(),
    row: z.int().min(0).default(0),
    rows: z.int().min(1).max(200).default(50),
    column: z.int().min(0).default(0),
    columns: z.int().min(1).max(100).default(50),
  }),
  async run({ path, ...page }, call): Promise<{ state: VariablesReport["state"]; table?: TablePage }> {
    const { askKernel } = await import("../live/variables.ts");
    const notebook = notebookAt(call, path);
    notebook.slot.requireOpenTo(call.client);
    const { state, value: table } = await askKernel(notebook, "table_page", page);
    if (table !== null) return { state, table };
    throw new Failure(
      "not_found",
      `The kernel has no readable table ${JSON.stringify(page.name.slice(0, 200))}. List the variables again.`,
    );
  },
});
