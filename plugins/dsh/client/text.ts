import { runTitles } from "../../../ui/card/text.ts";
import type { Language } from "../../../ui/kit/context.ts";
import { defineText } from "../../../ui/kit/text.ts";

export const pluginText = defineText({
  notebook: ["Notebook", "笔记本"],
  folder: ["Notebook folder", "笔记本文件夹"],
  closePanel: ["Close the notebook panel", "关闭笔记本面板"],
  resize: ["Resize the notebook panel", "调整笔记本面板宽度"],
  widen: ["Fill the window", "铺满窗口"],
  narrow: ["Show beside the conversation", "在对话旁显示"],
  starting: ["Starting notebench…", "正在启动 notebench…"],
  cannotStart: ["notebench could not start", "notebench 无法启动"],
  retry: ["Try again", "重试"],
  noRoot: ["No folder for notebooks yet", "还没有存放笔记本的文件夹"],
  noRootWhy: [
    "Add a workspace, or set a root folder in Settings, under Plugins.",
    "请添加工作区，或在“设置”的“插件”页中指定根文件夹。",
  ],
  outside: ["This notebook is outside your workspaces", "此笔记本不在任何工作区内"],

  sendCell: ["Add this cell to the message", "将此单元格加入消息"],
  sendError: ["Ask about this error", "询问此错误"],
  sent: ["Added to your message", "已加入消息"],
  composerHidden: [
    "Added to your message, which DSH is not showing just now. What you type here goes into it too.",
    "已加入消息，但 DSH 暂未显示输入框。在此输入的内容也会加入该消息。",
  ],
  question: ["Your question", "你的问题"],
  attached: [(count: number) => `${count} attached`, (count: number) => `已附上 ${count} 项`],
  noConversation: ["Start a conversation first", "请先开始对话"],
  cellLabel: [
    (name: string, number: string) => `${name} cell ${number}`,
    (name: string, number: string) => `${name} 单元格 ${number}`,
  ],
  errorLabel: [
    (name: string, number: string) => `${name} error in cell ${number}`,
    (name: string, number: string) => `${name} 单元格 ${number} 的错误`,
  ],
  cellIntro: [
    (path: string, id: string, number: number) => `From ${path}, cell id=${id} (cell ${number}):`,
    (path: string, id: string, number: number) => `来自 ${path} 的单元格 id=${id}（第 ${number} 个）：`,
  ],
  errorIntro: ["It failed with:", "运行时报错："],

  figure: ["Figure", "图表"],
  figureGone: ["This figure's file is no longer kept.", "此图表的文件已不再保留。"],

  about: ["Jupyter notebooks that you and the agent share.", "你与智能体共用的 Jupyter 笔记本。"],
  python: ["Python", "Python"],
  pythonHint: [
    "The interpreter for new kernels. Leave it empty to have one found for each notebook.",
    "新内核使用的解释器。留空则为每个笔记本自动查找。",
  ],
  root: ["Root folder", "根文件夹"],
  rootHint: [
    "A folder that the panel offers besides your workspaces. Give its full path.",
    "除工作区之外，面板中可选的另一个文件夹。请填写完整路径。",
  ],
  save: ["Save", "保存"],
  discard: ["Discard", "放弃修改"],
  saved: ["Saved", "已保存"],
  notSaved: ["DSH did not accept the change.", "DSH 未接受此更改。"],
  notAbsolute: ["Give the full path.", "请填写完整路径。"],
  noFolder: ["There is no such folder.", "此文件夹不存在。"],
  noProgram: ["There is no such program or environment.", "此程序或环境不存在。"],
  notPython: ["This program does not run as a Python.", "此程序无法作为 Python 运行。"],
  notChecked: [(why: string) => `Not saved. ${why}`, (why: string) => `未能保存。${why}`],
  mendFields: ["Nothing was saved.", "未保存任何更改。"],
  notWritable: ["These settings cannot be changed from this page.", "无法在此页面修改这些设置。"],
});

/** Each tool that gets a card. */
export function toolTitles(language: Language): Record<string, string> {
  const { run_code, ...runs } = runTitles(language);
  return { ...otherTitles(language), ...runs, run_notebook_code: run_code };
}

const otherTitles = defineText({
  list_notebooks: ["List notebooks", "列出笔记本"],
  open_notebook: ["Open notebook", "打开笔记本"],
  read_notebook: ["Read notebook", "读取笔记本"],
  inspect_variables: ["Inspect variables", "查看变量"],
  verify_notebook: ["Verify notebook", "验证笔记本"],
  list_servers: ["List servers", "列出服务器"],
  connect_server: ["Connect server", "连接服务器"],
  disconnect_server: ["Disconnect server", "断开服务器"],
  interrupt_kernel: ["Interrupt kernel", "中断内核"],
  restart_kernel: ["Restart kernel", "重启内核"],
  rewind_kernel: ["Rewind kernel", "回退内核"],
  kernel_status: ["Kernel status", "内核状态"],
  notebook_history: ["Notebook history", "笔记本历史"],
  manage_notebook: ["Manage notebook", "管理笔记本"],
  export_notebook: ["Export notebook", "导出笔记本"],
});
