import * as z from "zod";
import { type Call, notebookAt } from "../clients/call.ts";
import type { View } from "../clients/view.ts";
import type { Notebook } from "../common/notebook/notebook.ts";
import type { Preflight } from "../common/problems.ts";
import type { LiveNotebook } from "../live/live_notebook.ts";
import { defineOperation, notebookPath } from "./operation.ts";
import { describeProblems } from "./replies/problems.ts";
import type { Reply } from "./replies/reply.ts";

const MAX_PROBLEMS = 200;
/** Those for which a check is under way in the background. */
const awaited = new WeakSet<View>();

export const checkNotebook = defineOperation({
  name: "check_notebook",
  description: "Finds, without running anything, the names, imports and files that a run from the top would lack.",
  effect: "read",
  input: z.strictObject({ path: notebookPath }),
  async run({ path }, call): Promise<Preflight> {
    const notebook = notebookAt(call, path);
    const { preflight } = await import("../live/preflight.ts");
    const { problems, python } = await preflight(notebook, call.client, await notebook.sync.read());
    return { problems: problems.slice(0, MAX_PROBLEMS), python };
  },
});

/** Adds what will break to a reply. What is found in a long notebook comes with a later one. */
export async function presentProblems(reply: Reply, notebook: LiveNotebook, { client }: Call): Promise<void> {
  const snapshot: Notebook | undefined = notebook.sync.known;
  if (!snapshot?.cells.some(({ type, source }) => type === "code" && source)) return;
  const { isQuickToCheck, preflight, untilQuiet } = await import("../live/preflight.ts");
  if (isQuickToCheck(notebook, snapshot)) {
    const found = await preflight(notebook, client, snapshot);
    if (found.problems.length === 0) return;
    const problems = found.problems.slice(0, 20);
    reply.json = { ...reply.json, problems };
    return reply.add(describeProblems(found), problems);
  }
  const view = client.view(notebook);
  if (awaited.has(view)) return;
  awaited.add(view);
  untilQuiet(notebook)
    .then(() => preflight(notebook, client, snapshot))
    // Cells may have been edited or run meanwhile.
    .then((found) =>
      notebook.sync.known === snapshot ? found : preflight(notebook, client, notebook.sync.known ?? snapshot)
    )
    .then((found) => {
      const notice = `In ${client.show(notebook.path)}: ${describeProblems(found)}`;
      if (found.problems.length > 0 && !client.notices.includes(notice)) client.notices.push(notice);
    })
    .catch((error) => console.error("Failed to check a notebook:", error))
    .finally(() => awaited.delete(view));
}
