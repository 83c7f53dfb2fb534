import { defineText } from "../../kit/text.ts";

/** By the names of the settings and their groups, and then the sheet's own words. */
export const settingText = defineText({
  capture: ["Capture", "摘录"],
  notes: ["Notes", "便签"],
  canvas: ["Canvas", "画布"],
  distill: ["Distilling", "提炼"],
  history: ["History", "历史记录"],
  captureToolbar: ["Toolbar on selected text", "选中文字时显示工具栏"],
  afterCapture: ["After a capture", "摘录之后"],
  noteColor: ["Colour of new notes", "新便签的颜色"],
  grid: ["Show the grid", "显示网格"],
  snap: ["Snap to the grid", "对齐到网格"],
  wheel: ["Mouse wheel", "鼠标滚轮"],
  openingView: ["View on opening", "打开时的视图"],
  distillModel: ["Model", "模型"],
  distillWords: ["Length", "长度"],
  distillLanguage: ["Language", "语言"],
  distillInstructions: ["Extra instructions", "补充要求"],
  historyLimit: ["History kept", "保留的历史"],

  reset: ["Reset", "重置"],
  resetGroup: [(name: string) => `Reset ${name}`, (name: string) => `重置${name}`],
  notSaved: ["Not saved, but kept here.", "未能保存，所填内容仍保留在此。"],
  automatic: ["The first listed", "列表中的第一个"],
  firstModel: [(name: string) => `The first listed: ${name}`, (name: string) => `列表中的第一个：${name}`],
  modelGone: ["This model is no longer available. Choose another.", "该模型已不可用，请另选一个。"],
  noModels: ["No model is set up yet.", "尚未配置模型。"],
  modelsFailed: ["The models could not be listed.", "无法列出模型。"],
  test: ["Test", "测试"],
  testing: ["Testing…", "测试中…"],
  testHint: [
    "The result is always a title, tags and a body. A test saves nothing.",
    "结果始终包含标题、标签和正文。测试不会保存任何内容。",
  ],
  testFailed: ["The test failed.", "测试失败。"],
});

/** By a setting's name and one of its values. */
export const choiceText = defineText({
  afterCapture_stay: ["Stay in the conversation", "留在对话中"],
  afterCapture_open: ["Open the note", "打开便签"],
  wheel_pan: ["Pans", "平移"],
  wheel_zoom: ["Zooms", "缩放"],
  openingView_last: ["The last view", "上次的视图"],
  openingView_fit: ["Fit all", "显示全部"],
  distillWords_100: ["About 100 words", "约 100 字"],
  distillWords_200: ["About 200 words", "约 200 字"],
  distillWords_400: ["About 400 words", "约 400 字"],
  distillLanguage_source: ["As the source", "与原文相同"],
  distillLanguage_zh: ["Chinese", "中文"],
  distillLanguage_en: ["English", "英文"],
  historyLimit_50: ["50 operations", "50 次操作"],
  historyLimit_100: ["100 operations", "100 次操作"],
  historyLimit_200: ["200 operations", "200 次操作"],
});
