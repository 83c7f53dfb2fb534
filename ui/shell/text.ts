import "../kit/common.ts";
import { defineText } from "../kit/text.ts";

export const shellText = defineText({
  files: ["Files", "文件"],
  showFiles: ["Show files", "显示文件"],
  hideFiles: ["Hide files", "隐藏文件"],
  resizeFiles: ["Width of the files list", "文件列表宽度"],
  board: ["Board", "看板"],
  openBoard: ["Open the board", "打开看板"],
  boardBeside: ["Board beside the notebook", "在笔记本旁显示看板"],
  resizeBoard: ["Width of the notebook", "笔记本宽度"],
  openNotebooks: ["Open notebooks", "已打开的笔记本"],
  fileMenu: ["File menu", "文件菜单"],
  closeTab: ["Close tab", "关闭标签页"],
  closeOthers: ["Close other tabs", "关闭其他标签页"],
  showInFiles: ["Show in files", "在文件列表中显示"],
  closeUnsaved: [(name: string) => `Close ${name}?`, (name: string) => `关闭 ${name}？`],
  closeUnsavedWhy: ["Some of its changes are not in the file yet.", "部分更改尚未写入文件。"],
  closeAnyway: ["Close anyway", "仍然关闭"],
  settings: ["Theme and language", "主题与语言"],
  systemTheme: ["System theme", "跟随系统主题"],
  light: ["Light", "浅色"],
  dark: ["Dark", "深色"],
  systemLanguage: ["System language", "跟随系统语言"],
  readOnly: ["Read-only", "只读"],
  readOnlyWhy: ["notebench was started with --read-only.", "notebench 以 --read-only 方式启动。"],
  offline: [
    "notebench cannot be reached. Reconnecting… What you type is kept, and saved once it is back.",
    "无法连接 notebench，正在重试…你输入的内容会保留，并在恢复后保存。",
  ],
  refused: [
    "The access token is no longer accepted. Open the link that notebench prints.",
    "访问令牌已失效。请重新打开 notebench 输出的链接。",
  ],
  newHost: [
    "notebench was restarted. Kernels are new, and have only the variables that were saved.",
    "notebench 已重启。内核是新的，只有已保存的变量会恢复。",
  ],
  noNotebooks: ["No notebooks here yet", "这里还没有笔记本"],
  noNotebooksHint: [
    "Start one, drop an .ipynb file on this page, or ask your agent to make one.",
    "新建一个、把 .ipynb 文件拖到此页面，或让智能体来创建。",
  ],
  pickNotebook: ["Open a notebook", "打开笔记本"],
  pickNotebookHint: [
    "You and your agent work on the same cells and the same kernel.",
    "你和智能体共用同一批单元格和同一个内核。",
  ],
  recent: ["Recently changed", "最近修改"],
  dropToUpload: [(folder: string) => `Drop to upload to ${folder}`, (folder: string) => `松开即可上传到 ${folder}`],
});

export const signInText = defineText({
  missing: ["This page needs its link", "需要通过专用链接访问"],
  wrong: ["That link was not accepted", "该链接无效"],
  wrongWhy: [
    "Its token is wrong, or its code was already used or has expired.",
    "令牌有误，或一次性验证码已被使用或已过期。",
  ],
  why: [
    "Whoever opens this panel can run code, so it asks for a token.",
    "打开此面板即可运行代码，因此需要访问令牌。",
  ],
  how: ["Run this in your project's folder to open it afresh:", "在项目文件夹中运行以下命令即可重新打开："],
  paste: ["Or paste the link that it prints, or the token", "或粘贴它输出的链接或令牌"],
  enter: ["Open", "打开"],
});

export const fileText = defineText({
  newNotebook: ["New notebook", "新建笔记本"],
  newFile: ["New text file", "新建文本文件"],
  deletedFiles: ["Deleted files", "已删除的文件"],
  undoFileAction: ["Undo the last move or delete", "撤销上一次移动或删除"],
  newFolder: ["New folder", "新建文件夹"],
  upload: ["Upload files", "上传文件"],
  untitled: ["Untitled", "未命名"],
  name: ["Name", "名称"],
  create: ["Create", "创建"],
  source: ["Source:", "来源："],
  thisFolder: ["This folder", "本地文件夹"],
  notConnected: ["This server is not connected.", "此服务器未连接。"],
  location: ["Current folder", "当前文件夹"],
  filter: ["Filter by name", "按名称筛选"],
  emptyFolder: ["No notebooks or folders here.", "此处没有笔记本或文件夹。"],
  noMatch: ["No name matches.", "没有匹配的名称。"],
  retry: ["Try again", "重试"],
  actionsFor: [(name: string) => `Actions for ${name}`, (name: string) => `${name} 的操作`],
  rename: ["Rename", "重命名"],
  renameItem: ["Rename…", "重命名…"],
  duplicate: ["Duplicate", "创建副本"],
  copyOf: [(title: string) => `${title} copy`, (title: string) => `${title} 副本`],
  moveItem: ["Move to…", "移动到…"],
  moveTitle: [(name: string) => `Move ${name}`, (name: string) => `移动 ${name}`],
  moveHere: ["Move here", "移动到此处"],
  noFolders: ["No folders here.", "此处没有子文件夹。"],
  download: ["Download", "下载"],
  exportReport: ["Export a report…", "导出报告…"],
  exportHtml: ["Export as HTML", "导出为 HTML"],
  exportMarkdown: ["Export as Markdown", "导出为 Markdown"],
  exportScript: ["Export as script", "导出为脚本"],
  copyNameItem: ["Copy name", "复制文件名"],
  copied: [(name: string) => `Copied “${name}”.`, (name: string) => `已复制“${name}”。`],
  stopKernel: ["Stop kernel", "关闭内核"],
  delete: ["Delete", "删除"],
  undo: ["Undo", "撤销"],
  badName: ["A name cannot hold a slash or start with a dot.", "名称不能包含斜杠，也不能以点开头。"],
  noSlash: ["A name cannot hold a slash.", "名称不能包含斜杠。"],
  notNotebook: ["For a notebook, use New notebook.", "如需笔记本，请使用“新建笔记本”。"],
  intoItself: ["A folder cannot go into itself.", "不能将文件夹移入其自身。"],
  moveAndStop: ["Move and stop kernels", "移动并关闭内核"],
  renameAndStop: ["Rename and stop kernels", "重命名并关闭内核"],
  renameStopsKernels: [
    "Notebooks in this folder have kernels, which will be shut down and their variables lost.",
    "此文件夹中的笔记本有正在运行的内核，它们将被关闭，变量会丢失。",
  ],
  notEmpty: [
    (name: string) => `${name} is not empty, and may hold files that are not listed. Only an empty folder is deleted.`,
    (name: string) => `${name} 不是空文件夹，其中可能有未列出的文件。只能删除空文件夹。`,
  ],
  deleteTitle: [(name: string) => `Delete ${name}?`, (name: string) => `删除 ${name}？`],
  deleteIsFinal: [
    "There is no room to keep a copy of this file, so it cannot be brought back.",
    "没有空间保留此文件的副本，删除后无法恢复。",
  ],
  moved: [
    (name: string, folder: string) => `Moved ${name} to ${folder}.`,
    (name: string, folder: string) => `已将 ${name} 移动到 ${folder}。`,
  ],
  kernelStopped: [
    "Its kernel was shut down, because it worked in the old folder.",
    "其内核的工作目录是原文件夹，因此已被关闭。",
  ],
  deleted: [(name: string) => `Deleted ${name}.`, (name: string) => `已删除 ${name}。`],
  uploading: [(name: string) => `Uploading ${name}…`, (name: string) => `正在上传 ${name}…`],
  uploaded: [(name: string) => `Uploaded ${name}.`, (name: string) => `已上传 ${name}。`],
  uploadedMany: [(count: number) => `Uploaded ${count} files.`, (count: number) => `已上传 ${count} 个文件。`],
  uploadedAs: [
    (name: string, saved: string) => `${name} already exists, so the upload is ${saved}.`,
    (name: string, saved: string) => `${name} 已存在，上传的文件已保存为 ${saved}。`,
  ],
  tooLarge: [
    (name: string, megabytes: number) => `${name} is over ${megabytes} MB. Copy it into the folder instead.`,
    (name: string, megabytes: number) => `${name} 超过 ${megabytes} MB，请直接复制到文件夹中。`,
  ],
  failedTo: [(name: string) => `Nothing was done with ${name}.`, (name: string) => `未能处理 ${name}。`],
});

export const deletedText = defineText({
  kept: [
    "What is deleted in notebench is kept for 30 days. Files that other programs or cells delete are not.",
    "在 notebench 中删除的文件会保留 30 天。由其他程序或单元格删除的文件不会保留。",
  ],
  none: ["There is nothing to restore.", "没有可恢复的文件。"],
  more: [
    (count: number) => `${count} more. Filter by name to find them.`,
    (count: number) => `还有 ${count} 个，请按名称筛选。`,
  ],
  you: ["you", "你"],
  restore: ["Restore", "恢复"],
  open: ["Open", "打开"],
  restored: ["Restored", "已恢复"],
  restoredAs: [
    (name: string) => `Restored as ${name}, since its own name is taken.`,
    (name: string) => `原名称已被占用，已恢复为 ${name}。`,
  ],
});

export const paletteText = defineText({
  title: ["Command palette", "命令面板"],
  hint: ["Type a command or a file's name", "输入命令或文件名"],
  hintCommands: ["Type a command", "输入命令"],
  noMatch: ["Nothing matches.", "没有匹配项。"],
  listing: ["Looking for files…", "正在查找文件…"],
  partial: ["There are too many files to search. The deepest are left out.", "文件过多，层级最深的文件未被搜索。"],
  notListed: ["Files could not be searched.", "无法搜索文件。"],
  notebook: ["Notebook", "笔记本"],
  chooseSource: ["Connect to a server, or switch source…", "连接服务器或切换来源…"],
  nextTab: ["Next tab", "下一个标签页"],
  previousTab: ["Previous tab", "上一个标签页"],
});

/** By a kernel's state. */
export const kernelMarkText = defineText({
  starting: ["Kernel starting", "内核正在启动"],
  idle: ["Kernel idle", "内核空闲"],
  busy: ["Kernel busy", "内核忙碌"],
  "waiting for input": ["Waiting for input", "等待输入"],
  dead: ["Kernel died", "内核已退出"],
});

export const saveMarkText = defineText({
  saving: ["Saving", "正在保存"],
  unsaved: ["Not saved", "未保存"],
  conflict: ["Conflict to settle", "有待解决的冲突"],
});
