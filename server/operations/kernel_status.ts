import * as z from "zod";
import { asFailure } from "../common/failure.ts";
import { choiceInUse } from "../kernels/in_use.ts";
import type { KernelChoice } from "../kernels/python/mod.ts";
import { countOf, formatSize } from "../common/quantities.ts";
import { type Call, notebookAt } from "../clients/call.ts";
import type { Client } from "../clients/client.ts";
import type { LiveNotebook } from "../live/live_notebook.ts";
import { kernelsOfRoot } from "../backends/disk/local_kernels.ts";
import { filesOf, type Source } from "../live/source.ts";
import { kindOf } from "../staleness/keys.ts";
import { describeCheckpoints } from "./replies/rewound.ts";
import { defineOperation, notebookPath } from "./operation.ts";

/** With more notebooks open than this, a notebook has to be named to get its checkpoints. */
const LISTS_CHECKPOINTS_UP_TO = 3;

export interface KernelFacts {
  readonly state: string;
  readonly description?: string;
  /** The program whose kernel this also is. */
  readonly sharedWith?: string;
  /** Where one notebook was asked about, the name of the available kernel that it runs on. */
  readonly inUse?: string;
  readonly memoryBytes?: number;
  /** How the last kernel ended, when there is none now. */
  readonly lastExit?: string;
  /** How many variables are saved, and come back with the next run. */
  readonly asleep?: number;
  /** The id of the running cell, or "scratch". */
  readonly running?: string;
  readonly queued: number;
}

export async function kernelFacts({ kernelState, slot, queue, hibernation }: LiveNotebook): Promise<KernelFacts> {
  return {
    state: kernelState === "idle" && slot.kernel?.isBusy ? "busy" : kernelState,
    description: slot.kernel?.description,
    sharedWith: slot.kernel?.sharedWith,
    lastExit: slot.isOccupied ? undefined : slot.lastExit,
    asleep: hibernation.asleep?.saved.filter((key) => kindOf(key) === "variable").length,
    running: queue.runningStep && (queue.runningStep.cellId ?? "scratch"),
    queued: queue.active.flatMap(({ steps }) => steps).filter(({ state }) => state === "queued").length,
    memoryBytes: await slot.kernel?.memory(),
  };
}

export function describeKernel(facts: KernelFacts): string {
  const { state, description, memoryBytes, lastExit, asleep, running, queued } = facts;
  return [
    state === "none" ? "no kernel" : `kernel ${state}`,
    running && `running ${running}`,
    queued > 0 && `${queued} queued`,
    description,
    memoryBytes !== undefined && `${formatSize(memoryBytes)} of memory`,
    lastExit && `the last one ${lastExit}`,
    asleep && `${countOf(asleep, "variable")} saved for the next run`,
  ].filter(Boolean).join(", ");
}

async function notebooksFor(call: Call, path?: string): Promise<LiveNotebook[]> {
  if (path === undefined) return call.workspace.notebooks.filter(({ path }) => call.client.reaches(path));
  const notebook = notebookAt(call, path);
  if (!notebook.sync.known) await notebook.sync.read();
  return [notebook];
}

function kernelsOfSource(source: Source, client: Client): Promise<KernelChoice[]> {
  const path = filesOf(source).top;
  return source.backendFor(path).kernels.list({ client, path, metadata: {}, language: "python" });
}

/** The latest of the panels' selections that lies in the caller's root. */
function selectionFor(
  { client, workspace }: Call,
): { path: string; cellId?: string; index?: number; isTyping?: boolean } | undefined {
  const [latest] = [...workspace.clients].flatMap(({ selection }) => selection ?? [])
    .filter(({ notebook }) => client.reaches(notebook.path)).sort((a, b) => b.at - a.at);
  if (!latest) return undefined;
  const { notebook, cellId, isTyping } = latest;
  const index = notebook.sync.known?.indexOf(cellId ?? "") ?? -1;
  return { path: client.show(notebook.path), ...index >= 0 && { cellId, index, ...isTyping && { isTyping } } };
}

export const kernelStatus = defineOperation({
  name: "kernel_status",
  description:
    "Shows the open notebooks, their kernels and checkpoints, the kernels to choose from, the person's selected cell, " +
    "and a link to the panel for them, which may open a port on 127.0.0.1.",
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
    // A server that is away must not hide the state of the kernels.
    let unlisted: string | undefined;
    const available =
      await (named?.listKernels(client) ?? (server ? kernelsOfSource(server, client) : kernelsOfRoot(client))).catch(
        (error) => {
          unlisted = asFailure(error).message;
          return [];
        },
      );
    const inUse = named?.slot.kernel && choiceInUse(named.slot.kernel, available, root.path);
    const describe = async (one: LiveNotebook) => ({
      path: client.show(one.path),
      kernel: { ...await kernelFacts(one), inUse },
      checkpoints: open.length <= LISTS_CHECKPOINTS_UP_TO ? await one.rewinder.list(client) : undefined,
      checkpointLimit: one.rewinder.limit,
      ...one.backend.close && { editor: one.isUnsaved ? "unsaved" : "saved" },
    });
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
    for (const { path, kernel, editor, checkpoints = [], checkpointLimit } of notebooks) {
      reply.add(`${path}${editor ? ` (open in VS Code, ${editor})` : ""}: ${describeKernel(kernel)}`);
      for (const line of describeCheckpoints(checkpoints, checkpointLimit)) reply.add(line);
    }
    if (selection) {
      const { path, index, cellId, isTyping } = selection;
      reply.add(`The person has ${cellId ? `selected cell [${index}] id=${cellId} in ` : "open "}${path}.`);
      if (isTyping) reply.add("They are typing in it.");
    }
    if (panel) {
      reply.add(`Panel, for the person to open (works once, for 10 minutes): ${panel}`);
      reply.add(`notebench keeps a port open for it, at ${new URL(panel).host}.`);
    }
    if (unlisted) reply.add(`The available kernels cannot be listed: ${unlisted}`);
    if (available.length > 0) reply.add("Available, to pass as `kernel`:");
    for (const { name, label, origin } of available) reply.add(`${name}: ${label} (${origin})`);
  },
});
