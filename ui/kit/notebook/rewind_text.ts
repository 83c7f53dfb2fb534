import { defineText } from "../text.ts";

export const rewindText = defineText({
  heading: ["Rewind to a checkpoint", "回退到检查点"],
  about: [
    "Variables go back, and you can undo that. Cells and files stay as they are.",
    "变量会回到当时的状态，之后可以撤销。单元格和文件保持不变。",
  ],
  empty: [
    "There is none yet. One is made before each run that changes a variable.",
    "还没有检查点。每次改变变量的运行之前都会创建一个。",
  ],
  "none kept": ["This kernel keeps no checkpoints.", "此内核不保留检查点。"],
  "no forks": [
    "On this kernel, checkpoints leave out values that are slow to copy, and a crash loses the variables.",
    "在此内核中，检查点不包含复制较慢的值，崩溃后变量也会丢失。",
  ],
  lacks: [(names: string) => `Without ${names}`, (names: string) => `不含 ${names}`],
  rewind: ["Rewind", "回退"],
  undo: ["Undo rewind", "撤销回退"],
  failed: ["Could not rewind.", "无法回退。"],

  // Moments, which go into the sentences below.
  numberedCell: [(number: number) => `before cell ${number} ran`, (number: number) => `单元格 ${number} 运行之前`],
  cell: ["before a cell that is now deleted ran", "某个已删除的单元格运行之前"],
  scratch: ["before scratch code ran", "临时代码运行之前"],
  restore: ["before a run of the stale cells", "运行过期单元格之前"],
  earlierRewind: ["before a rewind", "某次回退之前"],
  crash: ["before the last kernel died", "上一个内核退出之前"],
  sleep: ["before the last kernel was put to sleep", "上一个内核休眠之前"],

  rewound: [(moment: string) => `Rewound the variables to ${moment}.`, (moment: string) => `已将变量回退到${moment}。`],
  rewoundBy: [
    (moment: string, who: string) => `${who} rewound the variables to ${moment}.`,
    (moment: string, who: string) => `${who} 已将变量回退到${moment}。`,
  ],
  rescued: [
    (moment: string) => `A kernel has ended, but its variables are saved as they were ${moment}.`,
    (moment: string) => `内核已退出，但${moment}的变量已保存。`,
  ],
  resumed: [
    (ago: string) => `This kernel has resumed from saved variables (${ago}).`,
    (ago: string) => `此内核已从保存的变量继续（保存时间：${ago}）。`,
  ],
  discarded: ["What this code did to the variables was taken back.", "此代码对变量的改动已撤回。"],
  resumedThen: ["The kernel first resumed from saved variables.", "内核先从已保存的变量继续。"],
  notResumed: ["The saved variables could not be loaded.", "无法加载已保存的变量。"],
  unchanged: ["No variable had changed since.", "此后没有变量发生变化。"],
  restored: [(names: string) => `Restored: ${names}.`, (names: string) => `已恢复：${names}。`],
  removed: [(names: string) => `Removed: ${names}.`, (names: string) => `已移除：${names}。`],
  lost: [(names: string) => `Not restored: ${names}.`, (names: string) => `未能恢复：${names}。`],
  madeBy: [
    (name: string, number: number) => `${name} (cell ${number} makes it)`,
    (name: string, number: number) => `${name}（由单元格 ${number} 生成）`,
  ],
  files: [
    (names: string) => `Files are not rewound. Written since: ${names}.`,
    (names: string) => `文件不会回退。此后写入的文件：${names}。`,
  ],
  more: [(count: number) => `and ${count} more`, (count: number) => `另有 ${count} 个`],

  variablesStay: [
    "Undone. The variables that the run changed are not back yet.",
    "已撤销。该次运行改变的变量尚未恢复。",
  ],
  laterRuns: [
    (count: number) => `Rewinding also takes back what ${count === 1 ? "1 later run" : `${count} later runs`} did.`,
    (count: number) => `回退也会撤回此后 ${count} 次运行的结果。`,
  ],
  rewindToo: ["Rewind them", "一并回退"],
});
