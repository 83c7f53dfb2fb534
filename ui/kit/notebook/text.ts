import { defineText } from "../text.ts";

export const historyText = defineText({
  history: ["History", "历史记录"],
  empty: [
    "Nothing has changed yet. Your edits and the agent's will be listed here.",
    "尚无更改。你和智能体的修改都会列在这里。",
  ],
  you: ["You", "你"],
  anotherProgram: ["Another program", "其他程序"],
  undid: [(entry: number) => `undid #${entry}`, (entry: number) => `撤销了 #${entry}`],
  renamed: [(name: string) => `moved or renamed ${name}`, (name: string) => `移动或重命名了 ${name}`],
  undone: ["undone", "已撤销"],
  undo: ["Undo this change", "撤销此更改"],
  cell: [(number: number) => `Cell ${number}`, (number: number) => `单元格 ${number}`],
  line: [(number: string) => `line ${number}`, (number: string) => `第 ${number} 行`],
  moreCells: [(count: number) => `and ${count} more`, (count: number) => `另有 ${count} 个`],
  undoCell: ["Undo for this cell only", "仅撤销此单元格"],
  undidPart: [(entry: string) => `undid part of #${entry}`, (entry: string) => `撤销了 #${entry} 的一部分`],
  undoneInPart: [
    "Undone, apart from outputs or metadata that have changed since or are no longer kept.",
    "已撤销，但此后有改动或已不再保留的输出和元数据除外。",
  ],
  noDiffs: ["A read-only page is not shown what was changed.", "只读页面不显示更改的内容。"],
  older: ["Show older changes", "显示更早的更改"],
});

/** By an entry's `what`. */
export const actionText = defineText({
  edit: ["edited", "编辑"],
  "edit and run": ["edited and ran", "编辑并运行"],
  run: ["ran", "运行"],
  save: ["saved the file", "保存了文件"],
  forget: ["removed the earlier history", "清除了此前的历史记录"],
  "switch kernel": ["switched the kernel", "切换了内核"],
  "fix kernel": ["named an installed kernel", "改用了已安装的内核"],
  delete: ["deleted the notebook", "删除了笔记本"],
});

/** By the name of what changed in a cell. */
export const partText = defineText({
  inserted: ["inserted", "已插入"],
  deleted: ["deleted", "已删除"],
  source: ["source", "内容"],
  position: ["position", "位置"],
  outputs: ["outputs", "输出"],
  execution_count: ["run count", "执行序号"],
  cell_type: ["type", "类型"],
  metadata: ["metadata", "元数据"],
  attachments: ["attachments", "附件"],
});

export const kernelText = defineText({
  title: ["Choose a kernel", "选择内核"],
  available: ["Environments and kernels", "环境与内核"],
  automatic: ["Choose automatically", "自动选择"],
  automaticHint: [
    "The nearest .venv, the active environment, or a Python on PATH",
    "最近的 .venv、当前激活的环境或 PATH 中的 Python",
  ],
  automaticOnServer: [
    "The notebook's own kernel, or else the server's default",
    "笔记本指定的内核，否则为服务器的默认内核",
  ],
  other: ["Another Python", "其他 Python"],
  otherHint: ["Path to its executable", "可执行文件的路径"],
  current: ["in use", "使用中"],
  losesVariables: [
    "Switching restarts the kernel, and its variables are lost.",
    "切换会重启内核，其中的变量将会丢失。",
  ],
  restartsShared: [
    (program: string) =>
      `This kernel is shared with ${program}. Choosing restarts it there too, and its variables are lost.`,
    (program: string) => `此内核与 ${program} 共用。选择后那里的内核也会重启，变量将会丢失。`,
  ],
  choose: ["Use this kernel", "使用此内核"],
  starting: ["Starting…", "正在启动…"],
});

/** By where an environment was found. The names of tools stand as they are. */
export const originText = defineText({
  project: ["project venv", "项目 venv"],
  active: ["active", "已激活"],
  poetry: ["Poetry", "Poetry"],
  managed: ["managed", "托管"],
  kernelspec: ["Jupyter kernel", "Jupyter 内核"],
});
