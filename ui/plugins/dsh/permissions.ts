/** A kernel is outside DSH's sandbox, so running code needs what a shell command needs to leave it. */
import type { Tool } from "./catalogue.ts";
import type { Arguments, Context, Execution } from "./harness.ts";

/** The tools that can write without running code. One that is neither here nor read-only is taken to run code. */
const RUNS_ONLY_IF: Record<string, (args: Arguments) => unknown> = {
  edit_notebook: ({ run, dryRun }) => run && !dryRun,
  export_notebook: () => false,
  interrupt_kernel: () => false,
  manage_notebook: () => false,
  notebook_history: () => false,
  // A kernel is any program that the caller names. It is remembered, so the person's next run would start it.
  open_notebook: ({ kernel }) => kernel,
  restart_kernel: ({ stop, kernel }) => !stop || kernel,
  wait_for_run: ({ input }) => typeof input === "string",
};

export function runsCode({ name, annotations }: Tool, args: Arguments): boolean {
  return !annotations?.readOnlyHint && Boolean(RUNS_ONLY_IF[name]?.(args) ?? !(name in RUNS_ONLY_IF));
}

/** DSH would show code on one line, where a comment could hide the rest. The call's card has it as it is. */
function reasonFor({ path, kernel }: Arguments): string {
  return `Run code outside the sandbox, in ${path}${kernel ? `, with the kernel ${kernel}` : ""}.`;
}

/** Throws unless the call may go ahead. If it is read-only, the server is the one to refuse what writes or runs. */
export async function authorize(
  ctx: Context,
  tool: Tool,
  args: Arguments,
  { name, agent, callId, signal }: Execution,
): Promise<{ readOnly: boolean }> {
  // Where the mode cannot be learnt, asking is the safe guess.
  const mode = ctx.get("sandboxPolicy")?.resolve({ session: agent?.session }).mode;
  if (mode === "read-only") return { readOnly: true };
  if (mode === "danger-full-access" || !runsCode(tool, args)) return { readOnly: false };
  const question = { agent, callId, signal, toolName: name, reason: reasonFor(args) };
  const answer = agent && await ctx.get("approval")?.request(question);
  if (answer === "allowed-once") return { readOnly: false };
  throw new Error(
    answer === "rejected" || answer === "cancelled"
      ? "permission_denied: Running this code was not approved, and nothing was changed. Ask the user how to go on."
      : "permission_denied: Running code needs approval, and there is nobody to ask. Nothing was changed. " +
        "The user can allow it by starting DSH with DSH_PERMISSION_MODE=danger-full-access.",
  );
}
