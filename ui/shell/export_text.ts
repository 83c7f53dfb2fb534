import { defineText } from "../kit/text.ts";

export const exportText = defineText({
  heading: [(name: string) => `Export ${name}`, (name: string) => `导出 ${name}`],
  title: ["Title", "标题"],
  titleHint: ["The notebook's own", "使用笔记本自己的标题"],
  format: ["Format", "格式"],
  hideCode: ["Hide the code", "隐藏代码"],
  confirm: ["Export", "导出"],
  exportedSecret: [
    (name: string) => `Wrote ${name}, which holds a secret. Take that out before you share the file.`,
    (name: string) => `已生成 ${name}，其中含有机密信息。分享文件前请先将其删除。`,
  ],
  exportedOutdated: [
    (name: string, count: number) =>
      `Wrote ${name}, but the outputs of ${count === 1 ? "1 cell" : `${count} cells`} in it are out of date. ` +
      "Run the stale cells, and export again.",
    (name: string, count: number) =>
      `已生成 ${name}，但其中 ${count} 个单元格的输出已过期。请运行过期的单元格后重新导出。`,
  ],
  exported: [(name: string) => `Wrote ${name} beside the notebook.`, (name: string) => `已在笔记本旁生成 ${name}。`],
  exportedInPart: [
    (name: string) => `Wrote ${name}, which leaves something out.`,
    (name: string) => `已生成 ${name}，其中省略了部分内容。`,
  ],
  inCells: [
    (what: string, cells: number[]) => `${what}: ${cells.length > 1 ? "cells" : "cell"} ${cells.join(", ")}.`,
    (what: string, cells: number[]) => `${what}：第 ${cells.join("、")} 个单元格。`,
  ],
  tagged: ["Removed by a tag", "已按标签移除"],
  chart: ["A chart that could not be drawn", "无法绘制的图表"],
  chartPart: ["Part of a chart", "图表的一部分"],
  diagram: ["A diagram, shown as its source", "仅以源码显示的示意图"],
  widget: ["A widget, shown as text", "仅以文本显示的小部件"],
  scripted: ["An output's own script or frame", "输出自带的脚本或框架"],
  image: ["An image that is missing or on the web", "缺失或位于网络上的图片"],
  unknown: ["An output that cannot be shown", "无法显示的输出"],
  code: ["Code that a script cannot run", "脚本无法运行的代码"],
});
