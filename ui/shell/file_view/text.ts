import { defineText } from "../../kit/text.ts";

export const viewText = defineText({
  loading: ["Loading…", "正在加载…"],
  view: ["View", "视图"],
  text: ["Text", "文本"],
  table: ["Table", "表格"],
  image: ["Image", "图片"],
  preview: ["Preview", "预览"],
  saved: ["Saved", "已保存"],
  find: ["Find and replace", "查找和替换"],
  wrap: ["Wrap long lines", "自动换行"],
  actualSize: ["Actual size", "实际大小"],
  gone: ["This file has been deleted or moved.", "此文件已被删除或移动。"],
  saveAgain: ["Save it again", "重新保存"],
  stranded: [
    "Another program has changed the file so that it cannot be edited here. This is your text, which is not saved.",
    "其他程序更改了此文件，无法再在此处编辑。下面是你的文本，尚未保存。",
  ],
  saveCopy: ["Save as a new file", "另存为新文件"],
  notSaved: ["Your typing is not saved yet.", "你输入的内容尚未保存。"],
  overLimit: ["A text file can be saved up to 2 MB.", "文本文件最多可保存 2 MB。"],
  notKept: [
    "The browser has no room to keep your typing. Leave this page open until it is saved.",
    "浏览器没有空间保留你的输入。保存完成前请勿关闭此页面。",
  ],
  notUtf8: [
    "This file is not UTF-8, so some characters show as �, and it cannot be edited here.",
    "此文件不是 UTF-8 编码，部分字符显示为 �，且无法在此处编辑。",
  ],
  partOnly: [
    (size: string) => `This file is large. Only its first ${size} is shown, and it cannot be edited here.`,
    (size: string) => `此文件较大，仅显示前 ${size}，且无法在此处编辑。`,
  ],
  notText: [
    "This file cannot be shown: it is binary, or text in UTF-16.",
    "无法显示此文件：它是二进制文件或 UTF-16 文本。",
  ],
  notParquet: ["This file cannot be read as Parquet.", "无法按 Parquet 格式读取此文件。"],
  notImage: ["This file cannot be shown as an image.", "无法将此文件显示为图片。"],
  tooLarge: ["This file is too large to show. Read it in a notebook.", "此文件过大，无法显示。请在笔记本中读取。"],
  notShared: [
    "This read-only page shows only notebooks and images, unless notebench is started with --share-files.",
    "除非以 --share-files 方式启动 notebench，否则此只读页面仅显示笔记本和图片。",
  ],
  badQuotes: [
    (row: number) => `The quotes in ${row === 0 ? "the header" : `row ${row}`} do not pair up, so rows may be joined.`,
    (row: number) => `${row === 0 ? "表头" : `第 ${row} 行`}的引号不成对，多行可能被合并。`,
  ],
});

/** By the English phrases of CodeMirror's search. */
export const SEARCH_IN_CHINESE = {
  "Find": "查找",
  "Replace": "替换为",
  "next": "下一个",
  "previous": "上一个",
  "all": "全选",
  "match case": "区分大小写",
  "regexp": "正则表达式",
  "by word": "全字匹配",
  "replace": "替换",
  "replace all": "全部替换",
  "close": "关闭",
  "Go to line": "跳转到行",
  "go": "跳转",
};
