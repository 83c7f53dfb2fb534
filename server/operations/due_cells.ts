import * as z from "zod";
import { notebookAt } from "../clients/call.ts";
import { defineOperation, notebookPath } from "./operation.ts";

/** For a person who is asked to allow a run of stale cells. */
export const dueCells = defineOperation({
  name: "due_cells",
  description: "Names the cells that execute_cells with stale: true would run now, and runs none.",
  effect: "read",
  input: z.strictObject({ path: notebookPath }),
  async run({ path }, call): Promise<{ cellIds: string[] }> {
    const { sync, freshness, queue } = notebookAt(call, path);
    await sync.read();
    return { cellIds: await freshness.dueCells(() => queue.active.flatMap((run) => run.steps)) };
  },
});
