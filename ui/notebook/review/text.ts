import { defineText } from "../../kit/text.ts";

export const reviewText = defineText({
  changed: [
    (names: string, count: number) => `${names} changed ${count === 1 ? "1 cell" : `${count} cells`}`,
    (names: string, count: number) => `${names} 更改了 ${count} 个单元格`,
  ],
  incomplete: [
    "The cell was also changed outside notebench, so part of this is only in History",
    "此单元格还在 notebench 之外被修改过，部分更改只能在历史记录中查看",
  ],
  review: ["Review", "审阅"],
  hide: ["Hide", "收起"],
  previous: ["Previous change", "上一处更改"],
  next: ["Next change", "下一处更改"],
  keep: ["Keep", "保留"],
  undo: ["Undo", "撤销"],
  keepAll: ["Keep all", "全部保留"],
  undoAll: ["Undo all", "全部撤销"],
  change: [(what: string) => `Change: ${what}`, (what: string) => `更改：${what}`],
  inserted: ["New cell", "新单元格"],
  deleted: ["Deleted cell", "已删除的单元格"],
  source: ["Edited", "已编辑"],
  type: ["New type", "类型已更改"],
  tags: ["New tags", "标签已更改"],
  outputs: ["New outputs", "输出已更改"],
  moved: [(number: number) => `Moved from cell ${number}`, (number: number) => `从第 ${number} 格移来`],
  outputsHeading: ["outputs", "输出"],
  typeHeading: ["type", "类型"],
  tagsHeading: ["tags", "标签"],
});
