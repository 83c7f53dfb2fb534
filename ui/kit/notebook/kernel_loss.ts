/// <reference lib="dom" />
/** Asks before anything that would cost a notebook its variables, and says what will really happen to its kernel. */
import type { PanelContext } from "../context.ts";
import { confirm } from "../dialog.ts";
import { defineText } from "../text.ts";

const lossText = defineText({
  stop: ["Stop kernel", "关闭内核"],
  stopTitle: [(name: string) => `Stop the kernel of ${name}?`, (name: string) => `关闭 ${name} 的内核？`],
  stopLoses: ["Its variables will be lost.", "其中的变量将会丢失。"],
  moveTitle: [(name: string) => `Move ${name}`, (name: string) => `移动 ${name}`],
  move: ["Move and stop kernel", "移动并关闭内核"],
  moveLoses: [
    "Its kernel works in the current folder, so it will be shut down and its variables lost.",
    "其内核的工作目录是当前文件夹，移动后内核将被关闭，变量会丢失。",
  ],
  deleteTitle: [(name: string) => `Delete ${name}?`, (name: string) => `删除 ${name}？`],
  delete: ["Delete", "删除"],
  deleteLoses: [
    "Its kernel will be shut down. The file can be brought back, but not the variables.",
    "其内核将被关闭。文件可以恢复，但变量无法恢复。",
  ],
  deleteAgain: [
    "Undoing this deletes the notebook again. It can be brought back.",
    "撤销此操作会再次删除笔记本，之后仍可恢复。",
  ],
  runsOn: [
    (program: string) => `Its kernel is shared with ${program}, and runs on there with its variables.`,
    (program: string) => `其内核与 ${program} 共用，会在那里继续运行，变量仍然保留。`,
  ],
});

/** Gives true without asking where nothing is at stake. `undelete` is the undoing of one, which is always asked. */
export async function confirmKernelLoss(
  from: Element,
  { api, language }: PanelContext,
  path: string,
  action: "stop" | "move" | "delete" | "undelete",
): Promise<boolean> {
  const text = lossText(language);
  const name = path.slice(path.lastIndexOf("/") + 1);
  const { entries } = await api.call("list_folder", { path: path.slice(0, -name.length) || ".", allFiles: true });
  const { kernel = "none", sharedWith } = entries.find((entry) => entry.name === name) ?? {};
  const isLive = kernel !== "none" && kernel !== "dead";
  if (action === "move" && sharedWith || !isLive && action !== "undelete") return true;
  const verb = action === "undelete" ? "delete" : action;
  const fate = !isLive ? text.deleteAgain : sharedWith ? text.runsOn(sharedWith) : text[`${verb}Loses`];
  const title = text[`${verb}Title`](name);
  return await confirm(from, { title, message: fate, confirmLabel: text[verb], danger: verb !== "move" });
}
