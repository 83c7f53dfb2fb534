import { defineText } from "../kit/text.ts";

export const chatText = defineText({
  edit: ["Edit", "编辑"],
  run: ["Run", "运行"],
  stop: ["Stop", "停止"],
  source: [(number: number) => `Source of cell ${number}`, (number: number) => `单元格 ${number} 的源码`],
  now: ["Now", "当前"],
  lastKnown: ["Last known", "最后已知"],
  showNow: ["Show it now", "显示当前内容"],
  showPast: ["As it was", "查看当时内容"],
  saving: ["Saving…", "正在保存…"],
  unsaved: ["Not saved", "未保存"],
  edited: ["This cell has been edited since.", "此单元格后来已被编辑。"],
  ran: ["This cell's outputs have changed since.", "此单元格的输出后来已改变。"],
  deleted: ["This cell can no longer be found in the notebook.", "笔记本中已找不到此单元格。"],
  orphaned: [
    "This cell is gone, so your text cannot be saved. Copy it from here.",
    "此单元格已不存在，无法保存。请从这里复制你的内容。",
  ],
  restored: ["You typed this earlier, and it is not in the notebook.", "这是你之前输入的内容，尚未写入笔记本。"],
  notSaved: ["Your text is not saved.", "你的内容尚未保存。"],
  notRun: [
    "The cell had changed, so it was not run. This is its code now.",
    "单元格已改变，因此未运行。这是它当前的代码。",
  ],
  asks: [
    (prompt: string) => `It asks for input: “${prompt}”. Open the panel to answer.`,
    (prompt: string) => `它正在请求输入：“${prompt}”。请打开面板作答。`,
  ],
  save: ["Save", "保存"],
  discard: ["Discard", "放弃"],
  tryAgain: ["Try again", "重试"],
  unreachable: ["The chat could not reach notebench, or did not allow it.", "对话无法连接 notebench，或未允许此操作。"],
  unchecked: [
    (time: string) => `This is from ${time}, and the notebook may have changed.`,
    (time: string) => `这是 ${time} 时的内容，笔记本可能已改变。`,
  ],
  renamed: [(path: string) => `The notebook is now ${path}.`, (path: string) => `此笔记本现为 ${path}。`],
  linkRefused: [
    "The chat did not open this link. Copy it into your browser:",
    "对话未打开此链接。请将其复制到浏览器：",
  ],
});
