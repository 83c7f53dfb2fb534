/** One session that calls every tool, in an order in which each has something to work on. */
import assert from "node:assert/strict";
import { cellId } from "../notebooks.ts";
import { NOTEBOOK, type ToolClient } from "../product.ts";

/** Times some work under a name, and gives what it printed or replied. */
export type Timer = (name: string, work: () => Promise<string>) => Promise<string>;

export interface Setting {
  readonly cells: number;
  readonly jupyter: { readonly url: string; readonly token: string };
}

/** The first word of `step` is the tool. A reply that does not match `expected` ends the sweep. */
type Step = (step: string, args: Record<string, unknown>, expected?: RegExp) => Promise<string>;

const WAIT = { timeoutSeconds: 600 };

async function notebookSteps(step: Step, { cells }: Setting): Promise<void> {
  const [path, trivial, heavy] = [NOTEBOOK, cellId(0), cellId(cells - 1)];
  const update = (source: string): object[] => [{ op: "update", cellId: trivial, source }];
  await step("list_notebooks", {}, /bench\.ipynb/);
  await step("list_notebooks, query", { query: "edits =" }, /^1 matching cell/);
  await step("open_notebook", { path }, /id=c0000000/);
  await step("read_notebook", { path }, /edits = 0/);
  await step("read_notebook, heavy cell", { path, cellIds: [heavy] }, new RegExp(heavy));
  await step("manage_notebook, copy", { path, action: "copy", to: "copy.ipynb" });
  await step("edit_notebook", { path, operations: update("edits = 1") }, / edited$/m);
  await step("verify_notebook", { path, ...WAIT }, /reproduces/);
  await step("execute_cells, all", { path, all: true, ...WAIT }, new RegExp(`^Ran ${cells} cells`, "m"));
  await step("execute_cells, trivial cell", { path, cellIds: [trivial], ...WAIT }, /^Ran 1 cell/m);
  await step("execute_cells, heavy cell", { path, cellIds: [heavy], ...WAIT }, /^Ran 1 cell/m);
  await step(
    "edit_notebook, run",
    { path, operations: update("edits = 2; print(6 * 7)"), run: true, ...WAIT },
    /^42$/m,
  );
  await step("execute_cells, dry run", { path, stale: true, dryRun: true });
  await step("execute_cells, stale", { path, stale: true, ...WAIT });
  await step("run_code", { path, code: "edits * 21", ...WAIT }, /42/);
  await step("run_code, discard", { path, code: "edits = 9", discard: true, ...WAIT }, /^Discarded/);
  await step("run_code, a change", { path, code: "edits += 1", ...WAIT });
  await step("rewind_kernel", { path }, /Restored: edits/);
  await step("wait_for_run", { path });
  await step("inspect_variables", { path }, /variables?/);
  await step("kernel_status", {}, /bench\.ipynb/);
  await step("interrupt_kernel", { path });
  await step(
    "edit_notebook, delete heavy cell",
    { path, operations: [{ op: "delete", cellId: heavy }] },
    new RegExp(heavy),
  );
  await step("notebook_history", { path }, new RegExp(heavy));
  await step("notebook_history, restore", { path, restore: true }, new RegExp(heavy));
  await step("restart_kernel", { path });
  for (const format of ["markdown", "html", "script"]) {
    await step(`export_notebook, ${format}`, { path, format }, /bench\./);
  }
  await step(
    "export_notebook, report",
    { path, format: "html", hideCode: true, output: "report.html" },
    /report\.html/,
  );
  await step("manage_notebook, import", { path: "bench.py", action: "import", to: "imported.ipynb" }, /imported/);
  await step("notebook_history, diff", { path, against: "copy.ipynb" }, /\+edits = 2/);
  await step("manage_notebook, rename", { path: "copy.ipynb", action: "rename", to: "moved.ipynb" });
  await step("manage_notebook, delete", { path: "moved.ipynb", action: "delete" });
}

async function boardSteps(step: Step, client: ToolClient, { cells }: Setting): Promise<void> {
  const look = async (): Promise<{ notes: { id: string; version: string }[]; canvasVersion: string }> =>
    JSON.parse(await client.call("noteboard_query", { responseFormat: "json" }));
  await step("canvas_add_note, heavy cell", { notebook: NOTEBOOK, cellId: cellId(cells - 1) });
  await step("noteboard_create", { notes: [{ title: "Finding", body: "Sales rose." }] });
  await step("noteboard_query", { query: "sales" }, /Finding/);
  const [{ id, version }] = (await look()).notes;
  await step("noteboard_update", { notes: [{ id, version, title: "Renamed" }] });
  await step("noteboard_remove", { ids: [id] });
  await step("noteboard_add", { ids: [id] });
  await step("noteboard_layout", { action: "rearrange", canvasVersion: (await look()).canvasVersion });
  await step("noteboard_save_as", { name: "Copy" });
  const history = await step("noteboard_history", { responseFormat: "json" });
  await step("noteboard_restore", { entry: JSON.parse(history).entries[0].entry });
}

export async function callEveryTool(client: ToolClient, time: Timer, setting: Setting): Promise<void> {
  const step: Step = async (name, args, expected = /./) => {
    const reply = await time(name, () => client.call(name.split(",")[0], args));
    assert.ok(expected.test(reply), `${name} should match ${expected}: ${reply.slice(0, 500)}`);
    return reply;
  };
  await notebookSteps(step, setting);
  await boardSteps(step, client, setting);
  const { url, token } = setting.jupyter;
  await step("connect_server", { url, token, name: "other" });
  await step("list_servers", {}, /other/);
  await step("disconnect_server", { server: "other" });
}
