import { defineText } from "../../kit/text.ts";

export const tableText = defineText({
  table: ["Table", "表格"],
  hint: [
    "Filter by part of a text, or with =, !=, >, <, >=, <=, a range such as 1..5, or null.",
    "可按部分文本筛选，也可用 =、!=、>、<、>=、<=、范围（如 1..5）或 null。",
  ],
  filter: ["Filter", "筛选"],
  filterOf: [(name: string) => `Filter ${name}`, (name: string) => `筛选 ${name}`],
  sortBy: [(name: string) => `Sort by ${name}`, (name: string) => `按 ${name} 排序`],
  values: ["(values)", "（值）"],
  reset: ["Reset", "重置"],
  summaries: ["Summaries", "汇总"],
  filteredFrom: [
    (total: number) => `, filtered from ${total.toLocaleString("en")}`,
    (total: number) => `（筛选前 ${total.toLocaleString("en")} 行）`,
  ],
  notSummarised: ["Not summarised", "未汇总"],
  nulls: ["nulls", "空值"],
  distinct: ["distinct", "不同值"],
  min: ["min", "最小值"],
  median: ["median", "中位数"],
  mean: ["mean", "平均值"],
  max: ["max", "最大值"],
  histogram: [(counts: string) => `Histogram: ${counts}`, (counts: string) => `直方图：${counts}`],
});

/** By the kernel's reason. */
export const refusalText = defineText({
  "not a number": ["Give a number, such as 1234.5 or > 10.", "请输入数字，例如 1234.5 或 > 10。"],
  "not a date": [
    "Give a date, such as 2024-03-31 or 2024-03-31 14:30.",
    "请输入日期，例如 2024-03-31 或 2024-03-31 14:30。",
  ],
  "not a duration": [
    "Give a duration, such as 2 days, 90 min or 1:30:00.",
    "请输入时长，例如 2 days、90 min 或 1:30:00。",
  ],
  "not a category": ["Give one of the column's categories.", "请输入该列的某个类别。"],
  "no value": ["Give a value to compare with.", "请输入要比较的值。"],
  "no order": ["These values cannot be compared.", "这些值无法比较。"],
  "too many rows": [
    "At most 10,000,000 rows can be sorted. Filter them first.",
    "最多只能对 10,000,000 行排序，请先筛选。",
  ],
  "column gone": ["The table's columns have changed.", "表格的列已改变。"],
  slow: ["This takes over 5 seconds. Do it in a cell.", "此操作超过 5 秒，请在单元格中完成。"],
});
