import * as z from "zod";
import { asFailure, Failure } from "../failure.ts";
import type { KernelChoice } from "../kernels/python/mod.ts";
import { countOf, formatSize } from "../outputs/clip.ts";
import type { RunReport } from "../present/runs.ts";
import { type Call, notebookAt } from "../workspace/call.ts";
import type { Client } from "../workspace/client.ts";
import { chooseKernel, tryKernel } from "../workspace/kernel_choice.ts";
import type { LiveNotebook } from "../workspace/live_notebook.ts";
import { kernelsOfRoot } from "../workspace/local_kernels.ts";
import { filesOf, type Source } from "../workspace/source.ts";
import { followRuns, presentRunReport, reportRuns, startRun, timeoutSeconds } from "./follow_runs.ts";
import { defineOperation, notebookPath } from "./operation.ts";

const INTERRUPT_PATIENCE_MS = 5_000;

export const interruptKernel = defineOperation({
  name: "interrupt_kernel",
  description: "Stops the running cell and drops the queued ones. Variables and the output so far are kept.",
  effect: "write",
  input: z.strictObject({
    path: notebookPath,
    onlyMine: z.boolean().optional().describe("Spare what others are running"),
  }),
  async run({ path, onlyMine }, call): Promise<{ stopped: boolean; report?: RunReport; busyFor?: string }> {
    const notebook = notebookAt(call, path);
    if (!notebook.document.known) await notebook.document.read();
    const runs = notebook.queue.interrupt(({ options }) => !onlyMine || options.client === call.client);
    const { kernel } = notebook.slot;
    if (runs.length === 0) {
      if (!kernel?.isBusy) return { stopped: true };
      if (!onlyMine) kernel.interruptOthers?.();
      return { stopped: !onlyMine && kernel.interruptOthers !== undefined, busyFor: kernel.sharedWith };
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
  async present({ stopped, report, busyFor }, reply, input, call) {
    if (busyFor && stopped && !report) return reply.add(`Asked ${busyFor} to interrupt the code that it is running.`);
    if (busyFor) reply.add(`The code that ${busyFor} is running was left alone. The person can stop it there.`);
    if (!report) return reply.add(`Nothing ${input.onlyMine ? "of yours " : ""}was running. The kernel is as it was.`);
    if (!stopped && !busyFor) {
      reply.add("The code has ignored the interrupt so far. restart_kernel always stops it, but variables are lost.");
    }
    await presentRunReport(report, reply, input, call);
  },
});

export const restartKernel = defineOperation({
  name: "restart_kernel",
  description: "Starts a fresh kernel, losing all variables. Works on a stuck or dead one too.",
  effect: "destroy",
  input: z.strictObject({
    path: notebookPath,
    runAll: z.boolean().optional().describe("Then run every cell"),
    kernel: z.string().optional().describe('Switch to a name from kernel_status, a Python\'s path, or "default"'),
    stop: z.boolean().optional().describe("Shut down instead"),
    timeoutSeconds,
  }),
  async run({ path, runAll, kernel, stop, timeoutSeconds }, call): Promise<{ report?: RunReport; leftTo?: string }> {
    if (stop && runAll) throw new Failure("invalid_arguments", "stop cannot go with runAll. Give one or the other.");
    const notebook = notebookAt(call, path);
    // Stopping a kernel must work even when its file no longer opens.
    const needsFile = runAll || !(notebook.document.known || notebook.slot.isOccupied);
    const cellIds = needsFile ? (await notebook.document.read()).codeCellIds : [];
    if (kernel && !stop) await tryKernel(notebook, call.client, kernel, call.progress);
    if (kernel) await chooseKernel(notebook, call.client, kernel);
    const old = notebook.slot.kernel;
    const ending = old?.sharedWith ? `was left to ${old.sharedWith}` : "was shut down";
    await notebook.stopKernel(stop ? ending : "was restarted", { restart: !stop });
    call.client.view(notebook).runs.clear();
    if (stop) return { leftTo: old?.sharedWith };
    const targets = runAll ? cellIds.map((cellId) => ({ cellId })) : [];
    const run = startRun(notebook, call, targets, { honourSkipTag: true, needsKernel: true });
    return { report: await followRuns(notebook, call, [run], timeoutSeconds) };
  },
  async present({ report, leftTo }, reply, input, call) {
    if (leftTo) {
      return reply.add(`The kernel is shared with ${leftTo}, so it keeps running. The next run joins it again.`);
    }
    if (!report) {
      return reply.add("The kernel is shut down, and its variables are gone. The next run starts a new one.");
    }
    const isReady = report.failures.length === 0 && report.state !== "starting";
    if (isReady) reply.add("Restarted.");
    if (isReady && report.steps.length === 0) reply.add(report.kernel ?? "");
    else await presentRunReport(report, reply, input, call);
  },
});

export interface KernelFacts {
  readonly state: string;
  readonly description?: string;
  readonly memoryBytes?: number;
  /** How the last kernel ended, when there is none now. */
  readonly lastExit?: string;
  /** The id of the running cell, or "scratch". */
  readonly running?: string;
  readonly queued: number;
}

export async function kernelFacts({ kernelState, slot, queue }: LiveNotebook): Promise<KernelFacts> {
  return {
    state: kernelState === "idle" && slot.kernel?.isBusy ? "busy" : kernelState,
    description: slot.kernel?.description,
    lastExit: slot.isOccupied ? undefined : slot.lastExit,
    running: queue.runningStep && (queue.runningStep.cellId ?? "scratch"),
    queued: queue.active.flatMap(({ steps }) => steps).filter(({ state }) => state === "queued").length,
    memoryBytes: await slot.kernel?.memory(),
  };
}

export function describeKernel({ state, description, memoryBytes, lastExit, running, queued }: KernelFacts): string {
  return [
    state === "none" ? "no kernel" : `kernel ${state}`,
    running && `running ${running}`,
    queued > 0 && `${queued} queued`,
    description,
    memoryBytes !== undefined && `${formatSize(memoryBytes)} of memory`,
    lastExit && `the last one ${lastExit}`,
  ].filter(Boolean).join(", ");
}

async function notebooksFor(call: Call, path?: string): Promise<LiveNotebook[]> {
  if (path === undefined) return call.workspace.notebooks.filter(({ path }) => call.client.reaches(path));
  const notebook = notebookAt(call, path);
  if (!notebook.document.known) await notebook.document.read();
  return [notebook];
}

function kernelsOfSource(source: Source, client: Client): Promise<KernelChoice[]> {
  const path = filesOf(source).top;
  return source.backendFor(path).kernels.list({ client, path, metadata: {}, language: "python" });
}

/** The latest of the panels' selections that lies in the caller's root. */
function selectionFor(
  { client, workspace }: Call,
): { path: string; cellId?: string; index?: number } | undefined {
  const [latest] = [...workspace.clients].flatMap(({ selection }) => selection ?? [])
    .filter(({ notebook }) => client.reaches(notebook.path)).sort((a, b) => b.at - a.at);
  if (!latest) return undefined;
  const { notebook, cellId } = latest;
  const index = notebook.document.known?.indexOf(cellId ?? "") ?? -1;
  return { path: client.show(notebook.path), ...index >= 0 && { cellId, index } };
}

export const kernelStatus = defineOperation({
  name: "kernel_status",
  description:
    "Shows the open notebooks, the state and memory of their kernels, the kernels to choose from, the cell that the person has selected, and a link that opens the panel for them.",
  effect: "read",
  input: z.strictObject({ path: notebookPath.optional().describe("Only this notebook") }),
  async run({ path }, call) {
    const { client } = call;
    const { root, grant: { readOnly } } = client;
    // `server` alone comes as the path of that server's top folder.
    const server = path?.endsWith("://") ? client.sourceOf(path) : undefined;
    const open = server
      ? call.workspace.notebooks.filter(({ source }) => source === server)
      : await notebooksFor(call, path);
    const named = path === undefined || server ? undefined : open[0];
    const describe = async (one: LiveNotebook) => ({
      path: client.show(one.path),
      kernel: await kernelFacts(one),
      ...one.backend.close && { editor: one.isUnsaved ? "unsaved" : "saved" },
    });
    // A server that is away must not hide the state of the kernels.
    let unlisted: string | undefined;
    const available =
      await (named?.listKernels(client) ?? (server ? kernelsOfSource(server, client) : kernelsOfRoot(client))).catch(
        (error) => {
          unlisted = asFailure(error).message;
          return [];
        },
      );
    return {
      root: root.path,
      readOnly,
      notebooks: await Promise.all(open.map(describe)),
      available,
      unlisted,
      selection: selectionFor(call),
      // The rest is of use even where no port can be opened.
      panel: await client.linkToPanel?.(named && client.show(named.path)).catch(() => undefined),
    };
  },
  present({ root, readOnly, notebooks, available, unlisted, selection, panel }, reply) {
    reply.add(`Root: ${root}${readOnly ? " (read-only)" : ""}. ${countOf(notebooks.length, "open notebook")}.`);
    for (const { path, kernel, editor } of notebooks) {
      reply.add(`${path}${editor ? ` (open in VS Code, ${editor})` : ""}: ${describeKernel(kernel)}`);
    }
    if (selection) {
      const { path, index, cellId } = selection;
      reply.add(`The person has ${cellId ? `selected cell [${index}] id=${cellId} in ` : "open "}${path}.`);
    }
    if (panel) reply.add(`Panel, for the person to open (works once, for 10 minutes): ${panel}`);
    if (unlisted) reply.add(`The available kernels cannot be listed: ${unlisted}`);
    if (available.length > 0) reply.add("Available, to pass as `kernel`:");
    for (const { name, label, origin } of available) reply.add(`${name}: ${label} (${origin})`);
  },
});
