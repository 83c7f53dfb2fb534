import * as z from "zod";
import { type Call, notebookAt } from "../clients/call.ts";
import { Failure } from "../common/failure.ts";
import type { Checkpoint, CheckpointLimit } from "../common/rewound.ts";
import { noCheckpoint } from "../live/checkpoints/rewinder.ts";
import type { LiveNotebook } from "../live/live_notebook.ts";
import { followRuns, startRun } from "./follow_runs.ts";
import { defineOperation, notebookPath } from "./operation.ts";
import { describeOffered, describeResumed } from "./replies/rewound.ts";
import { presentRunReport, tellOfOthersRewind } from "./report_runs.ts";

/** For a call that needs the variables before any run. One that `willRun` leaves the way back to the run's report. */
export async function wakeAndTell(
  notebook: LiveNotebook,
  { client, progress }: Call,
  { willRun = false } = {},
): Promise<void> {
  const { slot, hibernation, queue } = notebook;
  if (queue.active.length === 0 && hibernation.asleep && !client.grant.readOnly) await notebook.preloader.offer();
  if (queue.active.length === 0) await hibernation.wake(client, progress);
  if (client.grant.readOnly && hibernation.asleep) {
    client.notices.push("Its last kernel's variables are saved. A read-only client cannot load them.");
  }
  const offered = !willRun && slot.isUnused && !client.grant.readOnly && hibernation.offered();
  if (offered) client.notices.push(describeOffered(client.show(notebook.path), offered));
  tellOfOthersRewind(notebook, client);
  const [view, { resumed }] = [client.view(notebook), hibernation];
  if (!resumed || view.kernelGeneration === slot.generation) return;
  view.kernelGeneration = slot.generation;
  client.notices.push(typeof resumed === "string" ? resumed : describeResumed(resumed));
}

export const rewindKernel = defineOperation({
  name: "rewind_kernel",
  description: "Returns the variables to what they were before the last run that changed any, also after a crash. " +
    "Nothing is recomputed.",
  effect: "destroy",
  isOpenWorld: true,
  input: z.strictObject({
    path: notebookPath,
    before: z.string().optional().describe("A cell's id: before its last run"),
    checkpoint: z.number().int().optional().describe("From kernel_status"),
  }),
  effectOf: () => "writes",
  async run({ path, ...target }, call) {
    if (target.before !== undefined && target.checkpoint !== undefined) {
      throw new Failure("invalid_arguments", "before cannot go with checkpoint. Give one or the other.");
    }
    const notebook = notebookAt(call, path);
    const { slot, hibernation, rewinder } = notebook;
    await notebook.readForRun();
    if (!slot.isOccupied) {
      await hibernation.settled();
      if (!hibernation.offered() && !hibernation.asleep) throw noCheckpoint(target);
    }
    const run = startRun(notebook, call, [], { needsKernel: true, task: () => rewinder.rewind(target, call.client) });
    return await followRuns(notebook, call, [run]);
  },
  present: presentRunReport,
});

export const listCheckpoints = defineOperation({
  name: "list_checkpoints",
  description: "Gives the moments to which the kernel's variables can be rewound, the latest first.",
  effect: "read",
  input: z.strictObject({ path: notebookPath }),
  async run({ path }, call): Promise<{ checkpoints: Checkpoint[]; limit?: CheckpointLimit }> {
    const notebook = notebookAt(call, path);
    if (!notebook.sync.known) await notebook.sync.read();
    return { checkpoints: await notebook.rewinder.list(call.client), limit: notebook.rewinder.limit };
  },
});
