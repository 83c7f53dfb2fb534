/** Why a cell is not called up to date, and why a stale run would run it. */
import type { CaveatKind, RunReason } from "../../server/common/cell_status.ts";
import { defineText } from "../kit/text.ts";

type Wording = (name: string) => string;
type Table<Kind extends string> = Record<Kind, [english: Wording, chinese: Wording]>;

export const caveatText = defineText(
  {
    "network": [() => "Uses the network", () => "使用了网络"],
    "program": [() => "Runs another program", () => "运行了其他程序"],
    "connection": [(name) => `Uses the connection ${name}`, (name) => `使用了连接 ${name}`],
    "history": [
      (name) => `Uses ${name}, which depends on what ran before`,
      (name) => `用到了 ${name}，它取决于之前运行的内容`,
    ],
    "many files": [() => "Uses more files than are followed", () => "使用的文件过多，无法全部跟踪"],
    "unobserved": [() => "Its run could not be observed", () => "无法观察它的运行"],
    "joined": [() => "Ran before notebench joined the kernel", () => "在 notebench 加入内核之前运行"],
    "checking": [() => "Checking its results", () => "正在检查其结果"],
    "upstream": [(name) => `${name} may not be up to date`, (name) => `${name} 可能不是最新的`],
    "may change": [(name) => `Other code may change ${name}`, (name) => `其他代码可能改变 ${name}`],
    "may use": [
      (name) => `May use ${name}, which no cell above defines`,
      (name) => `可能用到了 ${name}，但上方没有单元格定义它`,
    ],
    "scratch setting": [(name) => `Code outside the notebook set ${name}`, (name) => `笔记本之外的代码设置了 ${name}`],
    "lasting setting": [(name) => `${name} stays set until a restart`, (name) => `${name} 在重启内核之前一直有效`],
    "rewritten": [(name) => `${name} is written again further down`, (name) => `${name} 在下方被再次写入`],
    "accumulates": [(name) => `Each run adds to ${name}`, (name) => `每次运行都会向 ${name} 追加内容`],
    "asleep": [
      () => "Its variables are saved, and come back with the next run",
      () => "其变量已保存，将在下次运行时恢复",
    ],
    "cleared": [() => "Its outputs were cleared", () => "其输出已被清除"],
    "differs": [() => "A verification gave other outputs", () => "验证得到了不同的输出"],
  } as Table<CaveatKind>,
);

export const reasonText = defineText(
  {
    "asked": [() => "Asked for", () => "按要求运行"],
    "not run": [() => "Not run on this kernel", () => "未在当前内核中运行"],
    "edited": [() => "Edited since it ran", () => "运行后已修改"],
    "failed": [() => "Failed", () => "运行失败"],
    "cleared": [() => "Its outputs were cleared", () => "其输出已被清除"],
    "differs": [() => "A verification gave other outputs", () => "验证得到了不同的输出"],
    "suspect": [() => "A verification gave other outputs below it", () => "验证在其下方得到了不同的输出"],
    "joined": [() => "Ran before notebench joined the kernel", () => "在 notebench 加入内核之前运行"],
    "changed": [(names) => `${names} changed`, (names) => `${names} 已改变`],
    "if changed": [(names) => `If ${names} turns out different`, (names) => `若 ${names} 的结果不同`],
    "if touched": [(names) => `If a cell above changes ${names}`, (names) => `若上方单元格改变 ${names}`],
    "remakes": [(names) => `Makes ${names} again`, (names) => `重新生成 ${names}`],
    "restored": [(names) => `Does not run: ${names} is restored`, (names) => `不运行：直接恢复 ${names}`],
  } as Table<RunReason>,
);

export const planText = defineText({
  cell: [(number: number) => `Cell ${number}`, (number: number) => `单元格 ${number}`],
  took: [(time: string) => `took ${time}`, (time: string) => `上次用时 ${time}`],
  saves: [(time: string) => `saves ${time}`, (time: string) => `节省 ${time}`],
  perhapsMore: [(count: number) => `And perhaps ${count} more.`, (count: number) => `可能还有 ${count} 个。`],
  nothingToRun: ["No cell needs to run.", "没有需要运行的单元格。"],
  needsEdit: [
    "No cell needs to run. One uses a name that no cell above defines, which only an edit can mend.",
    "没有需要运行的单元格。有单元格用到了上方未定义的名称，需要修改代码才能解决。",
  ],
  unknown: [
    "It is not known whether a run from the top would give the same.",
    "无法确定从头运行是否会得到相同的结果。",
  ],
});
