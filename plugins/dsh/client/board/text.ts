import { defineText } from "../../../../ui/kit/text.ts";

const grouped = (count: number): string => count.toLocaleString("en");

export const boardText = defineText({
  board: ["Board", "看板"],
  toolbar: ["Keep the selected text", "保存选中的文字"],
  save: ["Save to board", "保存到看板"],
  distil: ["Distil", "提炼"],
  distilling: ["Distilling…", "正在提炼…"],
  saved: [(title: string) => `Saved “${title}”`, (title: string) => `已保存“${title}”`],
  notSaved: [(why: string) => `Not saved. ${why}`, (why: string) => `未能保存。${why}`],
  saveAsItIs: ["Save as it is", "按原文保存"],
  cancel: ["Cancel", "取消"],
  dismiss: ["Dismiss", "关闭"],
  openNote: ["Open note", "打开便签"],
  user: ["You", "你"],
  assistant: ["Agent", "智能体"],

  back: ["Back to the board", "返回看板"],
  finding: ["Finding the passage…", "正在查找原文…"],
  found: ["The note's passage is highlighted", "已标出便签的原文"],
  foundMessage: ["The note came from this message", "便签来自这条消息"],
  notFound: ["The passage was not found in this conversation", "未在此对话中找到原文"],
  archived: ["This conversation is archived, and DSH does not open it.", "此对话已归档，DSH 无法打开。"],
  quoted: [(quote: string) => ` The note quotes: “${quote}”`, (quote: string) => `便签引用的原文：“${quote}”`],
  unarchive: ["Unarchive and open", "取消归档并打开"],
  conversationGone: ["DSH no longer has this conversation.", "DSH 中已没有此对话。"],

  tooLong: [
    (length: number, limit: number) =>
      `The notes in this message have ${grouped(length)} characters, and at most ${grouped(limit)} can be sent. ` +
      "Remove some, or ask the agent to read them from the board.",
    (length: number, limit: number) =>
      `此消息中的便签共 ${grouped(length)} 个字符，最多只能发送 ${
        grouped(limit)
      } 个。请移除一些，或让智能体从看板读取。`,
  ],
  sample: [
    "We compared two ways to forecast weekly sales. The seasonal average was off by 14% on last quarter, and the " +
    "regression by 9%, though it needs price data that comes two days late. We will use the regression for " +
    "planning, and keep the average as a check. Nobody has tested holiday weeks yet.",
    "我们比较了两种预测每周销量的方法。在上个季度的数据上，季节平均法的误差为 14%，回归法为 9%，但回归法所需的价格数据会晚两天。" +
    "我们决定用回归法做计划，并保留平均法用于核对。节假日所在的几周还没有测试过。",
  ],
});

/** Each board tool that gets a card. */
export const boardToolTitles = defineText({
  canvas_add_note: ["Add note", "添加便签"],
  noteboard_query: ["Find notes", "查找便签"],
  noteboard_create: ["Create notes", "创建便签"],
  noteboard_update: ["Update notes", "更新便签"],
  noteboard_add: ["Put notes on canvas", "将便签放上画布"],
  noteboard_remove: ["Take notes off canvas", "将便签移出画布"],
  noteboard_layout: ["Lay out notes", "排列便签"],
  noteboard_save_as: ["Copy canvas", "复制画布"],
  noteboard_history: ["Board history", "看板历史"],
  noteboard_restore: ["Undo board change", "撤销看板更改"],
  noteboard_sessions: ["Find conversations", "查找对话"],
  noteboard_read_session: ["Read conversation", "读取对话"],
});
