import * as z from "zod";
import { Failure } from "../common/failure.ts";
import type { RunReport } from "./replies/runs.ts";
import { notebookAt } from "../clients/call.ts";
import { chooseKernel, tryKernel } from "../live/kernel_choice.ts";
import { followRuns, startRun, timeoutSeconds } from "./follow_runs.ts";
import { defineOperation, notebookPath } from "./operation.ts";
import { plannedCode } from "./planning.ts";
import { presentRunReport, reportRuns } from "./report_runs.ts";

const INTERRUPT_PATIENCE_MS = 5_000;

export const interruptKernel = defineOperation({
  name: "interrupt_kernel",
  description: "Stops the running cell and drops the queued ones. Variables and the output so far are kept.",
  effect: "write",
  input: z.strictObject({
    path: notebookPath,
    onlyMine: z.boolean().optional().describe("Spare what others are running"),
  }),
  effectOf: () => "stops",
  async run(
    { path, onlyMine },
    call,
  ): Promise<{ stopped: boolean; report?: RunReport; busyFor?: string; wasCallback?: true }> {
    const notebook = notebookAt(call, path);
    if (!notebook.sync.known) await notebook.sync.read();
    const runs = notebook.queue.interrupt(({ options }) => !onlyMine || options.client === call.client);
    const { kernel } = notebook.slot;
    if (runs.length === 0) {
      if (!onlyMine && notebook.widgets.interrupt()) return { stopped: true, wasCallback: true };
      if (!kernel?.isBusy) return { stopped: true };
      if (!onlyMine) kernel.interruptOthers?.();
      // A kernel that nobody shares may still be at a cell whose run an outage ended.
      const busyFor = kernel.sharedWith ?? "the server";
      return { stopped: !onlyMine && kernel.interruptOthers !== undefined, busyFor };
    }
    // The call that started a run may still be waiting, and is owed the same output as this one.
    const followed = call.client.view(notebook).runs;
    const isAwaited = runs.some((run) => followed.get(run)?.waitingCalls);
    const cursors = isAwaited ? new Map([...followed].map(([run, cursor]) => [run, cursor.copy()])) : followed;
    const isOver = (): boolean => runs.every(({ state }) => state === "finished");
    const stopped = await notebook.queue.until(isOver, { timeoutMs: INTERRUPT_PATIENCE_MS });
    const busyFor = kernel?.isBusy && !kernel.interruptOthers ? kernel.sharedWith : undefined;
    return { stopped, report: reportRuns(notebook, call, runs, cursors), busyFor };
  },
  async present({ stopped, report, busyFor, wasCallback }, reply, input, call) {
    if (wasCallback) return reply.add("No cell was running. Sent an interrupt to a widget's callback.");
    if (busyFor && stopped && !report) return reply.add(`Asked ${busyFor} to interrupt the code that it is running.`);
    if (busyFor) reply.add(`The code that ${busyFor} is running was left alone. The person can stop it there.`);
    if (!report) return reply.add(`Nothing ${input.onlyMine ? "of yours " : ""}was running. The kernel is as it was.`);
    await presentRunReport(report, reply, input, call);
  },
});

interface Restart {
  readonly report?: RunReport;
  /** The program for which a shared kernel goes on running. */
  readonly leftTo?: string;
  /** The new kernel is like the old, which the client knew, so there is no news of it. */
  readonly isAsBefore?: boolean;
}

export const restartKernel = defineOperation({
  name: "restart_kernel",
  description: "Starts a fresh kernel, losing all variables. Works on a stuck or dead one too.",
  effect: "destroy",
  isOpenWorld: true,
  input: z.strictObject({
    path: notebookPath,
    runAll: z.boolean().optional().describe("Then run every cell"),
    kernel: z.string().optional().describe('Switch to a name from kernel_status, a Python\'s path, or "default"'),
    stop: z.boolean().optional().describe("Shut down instead"),
    timeoutSeconds,
  }),
  // A kernel that is named is remembered, so the person's next run would start it.
  effectOf: ({ stop, kernel }) => stop && !kernel ? "writes" : "runs",
  async plan({ path, runAll, kernel, stop }, call) {
    const snapshot = runAll ? await notebookAt(call, path).sync.read() : undefined;
    const code = snapshot && plannedCode(snapshot, snapshot.codeCellIds, { honourSkipTag: true });
    return { restarts: !stop, kernel, code };
  },
  async run({ path, runAll, kernel, stop, timeoutSeconds }, call): Promise<Restart> {
    if (stop && runAll) throw new Failure("invalid_arguments", "stop cannot go with runAll. Give one or the other.");
    const notebook = notebookAt(call, path);
    // Stopping a kernel must work even when its file no longer opens.
    const needsFile = runAll || !(notebook.sync.known || notebook.slot.isOccupied);
    const cellIds = needsFile ? (await notebook.sync.read()).codeCellIds : [];
    if (kernel && !stop) await tryKernel(notebook, call.client, kernel, call.progress);
    if (kernel) await chooseKernel(notebook, call.client, kernel);
    const old = notebook.slot.kernel;
    const view = call.client.view(notebook);
    const knewOld = !kernel && old !== undefined && view.kernelGeneration === notebook.slot.generation;
    const ending = old?.sharedWith ? `was left to ${old.sharedWith}` : "was shut down";
    notebook.hibernation.discard();
    await notebook.stopKernel(stop ? ending : "was restarted", { restart: !stop });
    view.runs.clear();
    if (stop) return { leftTo: old?.sharedWith };
    const targets = runAll ? cellIds.map((cellId) => ({ cellId })) : [];
    const run = startRun(notebook, call, targets, { honourSkipTag: true, needsKernel: true });
    const report = await followRuns(notebook, call, [run], timeoutSeconds);
    return { report, isAsBefore: knewOld && old.description === view.kernelName };
  },
  async present({ report, leftTo, isAsBefore }, reply, input, call) {
    if (leftTo) {
      return reply.add(`The kernel is shared with ${leftTo}, so it keeps running. The next run joins it again.`);
    }
    if (!report) {
      return reply.add("The kernel is shut down, and its variables are gone. The next run starts a new one.");
    }
    const isReady = report.failures.length === 0 && report.state !== "starting";
    if (isReady) reply.add("Restarted.");
    const kernel = isAsBefore ? undefined : report.kernel;
    if (!isReady || report.steps.length > 0) await presentRunReport({ ...report, kernel }, reply, input, call);
    else if (kernel) reply.add(kernel);
  },
});
