import { defineText } from "../kit/text.ts";

export const cardText = defineText({
  open: ["Open", "打开"],
  openNotebook: [(path: string) => `Open ${path}`, (path: string) => `打开 ${path}`],
  cell: [(number: number) => `Cell ${number}`, (number: number) => `单元格 ${number}`],
  openCell: [(number: number) => `Open cell ${number}`, (number: number) => `打开单元格 ${number}`],
  scratch: ["Scratch code", "临时代码"],
  deletedCell: ["A cell that was deleted", "已删除的单元格"],
  more: [(count: number) => `Show ${count} more`, (count: number) => `显示其余 ${count} 个`],
  omittedCells: [
    (count: number) => `${count} more are only in the notebook.`,
    (count: number) => `另有 ${count} 个仅在笔记本中。`,
  ],
  omittedOutput: ["This output is too large to keep in the conversation.", "此输出过大，未保留在对话中。"],
  outputsNotLoaded: ["The outputs could not be shown. Try again", "无法显示输出。重试"],
  reply: ["What the model was told", "模型收到的内容"],
  nowStale: ["Now stale:", "现已过期："],
  preview: ["Preview only", "仅预览"],
  cellGone: [
    "This cell has since been deleted. The notebook's history can bring it back.",
    "此单元格后来已被删除，可从笔记本的历史中恢复。",
  ],
  notebookGone: [
    (path: string) => `${path} has since been deleted or moved.`,
    (path: string) => `${path} 后来已被删除或移走。`,
  ],

  restarts: ["Starts a fresh kernel. All variables are lost.", "将启动新内核，所有变量都会丢失。"],
  kernel: [(name: string) => `Chooses the kernel ${name}.`, (name: string) => `将选用内核 ${name}。`],
  variable: [
    (name: string) => `Shows the variable ${name}, which runs that object's own code.`,
    (name: string) => `将显示变量 ${name}，这会运行该对象自身的代码。`,
  ],
  answer: [
    (prompt: string) => `Answers the running code's prompt “${prompt}” with:`,
    (prompt: string) => `将以如下内容回答运行中代码的提示“${prompt}”：`,
  ],
  onlyNeeded: ["Runs these cells, or fewer if some turn out not to need it.", "将运行以下单元格；无需运行的会被跳过。"],
  planUnknown: [
    "notebench cannot be reached from this page, so this card may not show all that would run.",
    "无法从此页面连接 notebench，此卡片可能未显示将运行的全部内容。",
  ],
  noCode: ["No cell would run.", "不会运行任何单元格。"],

  openBoard: ["Open the board", "打开看板"],
  openNote: [(title: string) => `Open note ${title}`, (title: string) => `打开便签 ${title}`],
  untitled: ["Untitled", "无标题"],
  duplicates: [(count: number) => `Duplicates skipped: ${count}`, (count: number) => `已跳过 ${count} 条重复内容`],
});

export type CardText = ReturnType<typeof cardText>;

/** By the names of the tools that edit and run. */
export const runTitles = defineText({
  edit_notebook: ["Edit notebook", "编辑笔记本"],
  execute_cells: ["Run cells", "运行单元格"],
  wait_for_run: ["Wait for run", "等待运行"],
  run_code: ["Run code", "运行代码"],
});

/** What became of a call or a cell. */
export const markWords = defineText({
  inserted: ["Added", "已添加"],
  deleted: ["Deleted", "已删除"],
  edited: ["Edited", "已编辑"],
  moved: ["Moved", "已移动"],
  changed: ["Changed", "已更改"],
  ran: ["Ran", "已运行"],
  notRun: ["Not run", "未运行"],
  queued: ["Queued", "排队中"],
  skipped: ["Skipped", "已跳过"],
  failed: ["Failed", "失败"],
  running: ["In progress", "进行中"],
  unfinished: ["Left running", "当时仍在运行"],
  waiting: ["Asked for input", "请求输入"],
  reproduces: ["Reproduces", "可复现"],
  partlyCompared: ["Runs, same where compared", "可运行，已比较的输出相同"],
  notCompared: ["Runs, nothing compared", "可运行，未比较输出"],
  differs: ["Does not reproduce", "无法复现"],
  otherOutput: ["Output differs: − saved, + new", "输出不同：− 已保存，+ 重新运行"],
  interrupted: ["Interrupted", "已中断"],
  refused: ["Not allowed", "未获允许"],
  stopped: ["Stopped", "已停止"],
});

export type Mark = keyof ReturnType<typeof markWords>;
