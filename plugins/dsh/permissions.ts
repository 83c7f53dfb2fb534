/** notebench is outside DSH's sandbox, so what leaves the workspace needs what a shell command needs to leave it. */
import type { CallPlan } from "../../server/common/call_plan.ts";
import type { Language } from "../../ui/kit/context.ts";
import { defineText } from "../../ui/kit/text.ts";
import type { Context, Execution } from "./harness.ts";

export type Mode = "read-only" | "workspace-write" | "danger-full-access";

const questions = defineText({
  runs: [
    (path: string) => `Run code outside the sandbox, in ${path}`,
    (path: string) => `在沙箱之外运行 ${path} 中的代码`,
  ],
  withKernel: [(kernel: string) => `, with the kernel ${kernel}`, (kernel: string) => `，使用内核 ${kernel}`],
  everyCell: [": every cell, on a fresh kernel", "：在新内核上运行所有单元格"],
  // DSH asks under every tab, and the card is in only one.
  seeCard: [". Its card in Chat shows what would run.", "。将运行的内容见“对话”中的卡片。"],
  changed: ["The notebook changed after you allowed this. ", "你允许之后，笔记本发生了更改。"],
  writes: [
    (paths: string) => `Work on a Jupyter Server, outside the workspace: ${paths}.`,
    (paths: string) => `在工作区之外的 Jupyter Server 上操作：${paths}。`,
  ],
  connects: [
    (url: string) => `Connect to the Jupyter Server at ${url}, whose files are outside the workspace.`,
    (url: string) => `连接位于 ${url} 的 Jupyter Server，其文件在工作区之外。`,
  ],
  disconnects: [
    (name: string) => `Disconnect the Jupyter Server ${name}, and shut down notebench's kernels there.`,
    (name: string) => `断开 Jupyter Server ${name}，并关闭 notebench 在其上的内核。`,
  ],
  unknown: [
    (tool: string) => `Call ${tool}. It may run code outside the sandbox.`,
    (tool: string) => `调用 ${tool}。它可能在沙箱之外运行代码。`,
  ],
});

/** Where the mode cannot be learnt, asking is the safe guess. */
export function modeOf(ctx: Context, { agent }: Execution): Mode {
  const mode = ctx.get("sandboxPolicy")?.resolve({ session: agent?.session }).mode;
  return mode === "read-only" || mode === "danger-full-access" ? mode : "workspace-write";
}

export function needsApproval({ effect, remotePaths, isUnderWay }: CallPlan, mode: Mode): boolean {
  // A read-only server refuses the rest by itself, but lets a client connect.
  if (mode !== "workspace-write") return mode === "read-only" && effect === "connects";
  if (effect === "writes") return remotePaths.length > 0;
  return !isUnderWay && effect !== "reads" && effect !== "looks" && effect !== "stops";
}

/** It has no code, which DSH would show on one line, where a comment could hide the rest. The call's card has that. */
export function questionFor(tool: string, plan: CallPlan, language: Language, { isRepeat = false } = {}): string {
  const words = questions(language);
  const { effect, path, kernel, server = "", remotePaths } = plan;
  if (effect === "writes") return words.writes(remotePaths.join(", "));
  if (effect === "connects" || effect === "disconnects") return words[effect](server);
  // The executable may be newer than the plugin.
  if (path === undefined || (effect !== "runs" && effect !== "verifies")) return words.unknown(tool);
  const how = effect === "verifies" ? words.everyCell : kernel ? words.withKernel(kernel) : "";
  return (isRepeat ? words.changed : "") + words.runs(path) + how + words.seeCard;
}

/** Gives nothing if the person allows the call, and otherwise what to tell the model. */
export async function refusalOf(
  ctx: Context,
  { effect }: CallPlan,
  reason: string,
  { name, agent, callId, signal }: Execution,
): Promise<string | undefined> {
  const answer = agent && await ctx.get("approval")?.request({ agent, callId, signal, toolName: name, reason });
  if (answer === "allowed-once") return undefined;
  const what = effect === "runs" || effect === "verifies" ? "Running this code" : "This call";
  return answer === "rejected" || answer === "cancelled"
    ? `permission_denied: ${what} was not approved, and nothing was changed. Ask the user how to go on.`
    : `permission_denied: ${what} needs approval, and there is nobody to ask. Nothing was changed. ` +
      "The user can allow it by starting DSH with DSH_PERMISSION_MODE=danger-full-access.";
}
