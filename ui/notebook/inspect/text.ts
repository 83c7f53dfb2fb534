import { defineText } from "../../kit/text.ts";

const count = (n: number): string => n.toLocaleString("en");

export const variablesText = defineText({
  "no kernel": ["Run a cell, and its variables appear here.", "运行单元格后，变量会显示在这里。"],
  busy: ["The kernel is busy. This is updated when it is idle.", "内核正忙，空闲后会更新。"],
  running: [
    "A cell is running. These values are read every second, without disturbing it.",
    "有单元格正在运行。这些值每秒读取一次，不会干扰运行。",
  ],
  "not Python": ["Variables are shown for Python kernels only.", "仅支持显示 Python 内核的变量。"],
  none: ["The kernel has no variables yet.", "内核中还没有变量。"],
  noMatch: ["No name matches.", "没有匹配的名称。"],
  filter: ["Filter variables", "筛选变量"],
  refresh: ["Refresh", "刷新"],
  modules: ["Modules:", "模块："],
  newest: [
    (shown: number, total: number) => `The newest ${count(shown)} of ${count(total)}. The filter searches all.`,
    (shown: number, total: number) => `共 ${count(total)} 个，显示最新的 ${count(shown)} 个。筛选会搜索全部。`,
  ],
  length: [(n: number) => `length ${count(n)}`, (n: number) => `长度 ${count(n)}`],
  more: [(n: number) => `and ${count(n)} more`, (n: number) => `另有 ${count(n)} 项`],
  valuesHidden: ["Values are left out, since the panel is read-only.", "面板为只读，因此不显示变量的值。"],

  rows: [
    (first: number, last: number, total: number) => `Rows ${count(first)}–${count(last)} of ${count(total)}`,
    (first: number, last: number, total: number) => `第 ${count(first)}–${count(last)} 行，共 ${count(total)} 行`,
  ],
  columns: [
    (first: number, last: number, total: number) => `Columns ${count(first)}–${count(last)} of ${count(total)}`,
    (first: number, last: number, total: number) => `第 ${count(first)}–${count(last)} 列，共 ${count(total)} 列`,
  ],
  noRows: ["No rows", "没有数据行"],
  nulls: [(n: number) => n === 1 ? "1 null" : `${count(n)} nulls`, (n: number) => `${count(n)} 个空值`],
  index: ["Index", "索引"],
  goToRow: ["Go to row", "跳到行"],
  firstRows: ["First rows", "第一页"],
  previousRows: ["Previous rows", "上一页"],
  nextRows: ["Next rows", "下一页"],
  lastRows: ["Last rows", "最后一页"],
  previousColumns: ["Previous columns", "前一组列"],
  nextColumns: ["Next columns", "后一组列"],
});

export const verifyText = defineText({
  about: [
    "Runs every cell from the top on a fresh kernel, and compares with the stored outputs. " +
    "Your kernel and this notebook stay as they are, but whatever else the cells do happens again.",
    "在全新的内核中从头运行所有单元格，并与已保存的输出比较。当前内核和此笔记本不受影响，但单元格的其他效果会再次发生。",
  ],
  start: ["Verify now", "开始验证"],
  again: ["Verify again", "再次验证"],
  stop: ["Stop", "停止"],
  progress: [
    (done: number, total: number) => `Verifying: ${done} of ${total}`,
    (done: number, total: number) => `正在验证：${done} / ${total}`,
  ],
  reproduces: ["It reproduces", "可以复现"],
  "partly compared": ["It runs, and what could be compared is the same", "可以运行，能比较的输出均相同"],
  "nothing compared": ["It runs, but nothing was compared", "可以运行，但未比较任何输出"],
  "no code": ["There is no code to verify", "没有可验证的代码"],
  "does not reproduce": ["It does not reproduce", "无法复现"],
  stopped: ["Stopped", "已停止"],
  "could not run": ["It could not be verified", "未能完成验证"],
  outdated: ["The notebook has changed since.", "此后笔记本已有更改。"],
  stale: ["It was stale, so its stored outputs were out of date.", "该格当时已过期，保存的输出不是最新的。"],
  "edited since it ran": [
    "It was edited after it ran, so its stored outputs are from other code.",
    "该格运行后被修改过，保存的输出来自修改前的代码。",
  ],
  neverRun: ["It has no stored run to compare with.", "该格没有已保存的运行结果可供比较。"],
  wrote: [(files: string) => `Wrote ${files}`, (files: string) => `写入了 ${files}`],
  runStaleFirst: ["Run the stale cells, and verify again.", "请先运行过期单元格，再重新验证。"],
  cell: [(n: number) => `Cell ${n}`, (n: number) => `第 ${n} 格`],
  gone: ["no longer in the notebook", "已不在笔记本中"],
  legend: ["− stored, + fresh", "− 已保存，+ 新运行"],
  difference: [(n: number) => `Difference in cell ${n}`, (n: number) => `第 ${n} 格的差异`],
  traceback: ["Traceback", "错误回溯"],
});

/** By a cell's verdict. */
export const verdictText = defineText({
  same: ["Same", "相同"],
  differs: ["Differs", "不同"],
  fails: ["Fails", "失败"],
  unchecked: ["Not compared", "未比较"],
  skipped: ["Skipped", "已跳过"],
  running: ["Running", "运行中"],
  "not run": ["Not run", "未运行"],
});
