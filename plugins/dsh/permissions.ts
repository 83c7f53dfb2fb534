/** notebench is outside DSH's sandbox, so what leaves the workspace needs what a shell command needs to leave it. */
import { fullPath, isOnServer, publicPart } from "./address.ts";
import type { Arguments, Context, Execution } from "./harness.ts";

/** `looks` is a read that would run code on a server that may write, and so goes to one that may not. */
type Effect = "reads" | "looks" | "stops" | "writes" | "runs" | "verifies" | "connects" | "disconnects" | "unknown";

const EFFECTS = new Map(Object.entries<Effect | ((args: Arguments) => Effect)>({
  list_notebooks: "reads",
  // A kernel is any program that the caller names. It is remembered, so the person's next run would start it.
  open_notebook: ({ kernel, create }) => kernel ? "runs" : create ? "writes" : "reads",
  read_notebook: "reads",
  edit_notebook: ({ run, dryRun }) => dryRun ? "reads" : run ? "runs" : "writes",
  execute_cells: "runs",
  wait_for_run: ({ input }) => typeof input === "string" ? "runs" : "reads",
  run_code: "runs",
  // Showing a value runs its `__repr__`, which may import a file that the agent has just written.
  inspect_variables: ({ name }) => name && !String(name).includes("*") ? "runs" : "looks",
  interrupt_kernel: "stops",
  restart_kernel: ({ stop, kernel }) => !stop || kernel ? "runs" : "writes",
  kernel_status: "reads",
  notebook_history: ({ restore }) => restore ? "writes" : "reads",
  verify_notebook: ({ stop }) => stop ? "stops" : "verifies",
  manage_notebook: "writes",
  export_notebook: "writes",
  list_servers: "reads",
  connect_server: "connects",
  disconnect_server: "disconnects",
  canvas_add_note: "writes",
  noteboard_query: "reads",
  noteboard_create: "writes",
  noteboard_update: "writes",
  noteboard_add: "writes",
  noteboard_remove: "writes",
  noteboard_layout: "writes",
  noteboard_save_as: "writes",
  noteboard_history: "reads",
  noteboard_restore: "writes",
}));

/** The executable may be newer than the plugin. A tool's own hint is not enough, since a read can run code. */
export function effectOf(tool: string, args: Arguments): Effect {
  const effect = EFFECTS.get(tool) ?? "unknown";
  return typeof effect === "string" ? effect : effect(args);
}

/** DSH asks under every tab, and the card is in only one. */
const WHERE = "Its card in Chat shows what would run.";

/**
 * What the person is asked in Workspace Write, if anything. It has no code, which DSH would show on one line, where a
 * comment could hide the rest. The call's card has that as it is.
 */
export function questionFor(tool: string, args: Arguments): string | undefined {
  const notebook = fullPath(args) || "the editor's active notebook";
  switch (effectOf(tool, args)) {
    case "runs":
      return `Run code outside the sandbox, in ${notebook}${
        args.kernel ? `, with the kernel ${args.kernel}` : ""
      }. ${WHERE}`;
    case "verifies":
      return `Run code outside the sandbox, in ${notebook}: every cell, on a fresh kernel. ${WHERE}`;
    case "writes": {
      const remote = (["path", "to", "output"] as const).map((name) => fullPath(args, name)).filter(isOnServer);
      return remote.length > 0 ? `Work on a Jupyter Server, outside the workspace: ${remote.join(", ")}.` : undefined;
    }
    case "connects":
      return `Connect to the Jupyter Server at ${publicPart(args.url)}, whose files are outside the workspace.`;
    case "disconnects":
      return `Disconnect the Jupyter Server ${args.server}, and shut down notebench's kernels there.`;
    case "unknown":
      return `Call ${tool}, which this plugin does not know. It may run code outside the sandbox.`;
  }
}

/** Throws unless the call may go ahead. If it is read-only, the server is the one to refuse what writes or runs. */
export async function authorize(
  ctx: Context,
  tool: string,
  args: Arguments,
  { name, agent, callId, signal }: Execution,
): Promise<{ readOnly: boolean }> {
  // Where the mode cannot be learnt, asking is the safe guess.
  const mode = ctx.get("sandboxPolicy")?.resolve({ session: agent?.session }).mode;
  if (mode === "danger-full-access") return { readOnly: false };
  const effect = effectOf(tool, args);
  const readOnly = mode === "read-only" || effect === "looks";
  // A read-only server lets a client connect.
  const reason = readOnly && effect !== "connects" ? undefined : questionFor(tool, args);
  if (!reason) return { readOnly };
  const answer = agent && await ctx.get("approval")?.request({ agent, callId, signal, toolName: name, reason });
  if (answer === "allowed-once") return { readOnly };
  const what = effect === "runs" || effect === "verifies" ? "Running this code" : "This call";
  throw new Error(
    answer === "rejected" || answer === "cancelled"
      ? `permission_denied: ${what} was not approved, and nothing was changed. Ask the user how to go on.`
      : `permission_denied: ${what} needs approval, and there is nobody to ask. Nothing was changed. ` +
        "The user can allow it by starting DSH with DSH_PERMISSION_MODE=danger-full-access.",
  );
}
