import { defineText } from "../kit/text.ts";

export const text = defineText({
  image: ["Image output", "图像输出"],
  imageNotFetched: ["This image could not be loaded.", "无法加载此图像。"],
  tryAgain: ["Try again", "重试"],
  longText: ["Long text output", "长文本输出"],
  lines: [(n: number) => `${n.toLocaleString("en")} lines`, (n: number) => `${n.toLocaleString("zh")} 行`],
  characters: [
    (n: number) => `${n.toLocaleString("en")} characters`,
    (n: number) => `${n.toLocaleString("zh")} 个字符`,
  ],
  toStart: ["Go to the start", "跳到开头"],
  toEnd: ["Go to the end", "跳到末尾"],
  copy: ["Copy all", "全部复制"],
  pin: ["Pin this output to board", "将此输出钉到看板"],
  explore: ["Sort, filter and summarise", "排序、筛选和汇总"],
  copied: ["Output copied", "已复制输出"],
  download: ["Download as text", "下载为文本"],
  showMore: [
    (n: number) => `Show more (${n.toLocaleString("en")} hidden)`,
    (n: number) => `显示更多（还有 ${n.toLocaleString("zh")} 项）`,
  ],
  libraryFrames: [(n: number) => `Show ${n} frames in libraries`, (n: number) => `显示库中的 ${n} 层调用`],
  items: [(n: number) => n === 1 ? "1 item" : `${n.toLocaleString("en")} items`, (n: number) => `${n} 项`],
  unreadable: ["This output cannot be read.", "无法读取此输出。"],
  notLoaded: [
    "The code that shows this could not be loaded. Reload the page.",
    "无法加载显示此内容所需的代码，请刷新页面。",
  ],
  widget: ["Widget, shown as text", "小部件，以文本显示"],
  large: [
    (size: string) => `This is ${size}, and may be slow to show.`,
    (size: string) => `此内容有 ${size}，显示可能较慢。`,
  ],
  show: ["Show it", "仍然显示"],
  scriptsHeld: ["This output's scripts have not been run.", "此输出中的脚本尚未运行。"],
  stylesHeld: ["Shown without its own styles.", "未应用此输出自带的样式。"],
  runScripts: ["Run in a sandbox", "在沙箱中运行"],
  showStyled: ["Show in a sandbox", "在沙箱中显示"],
  stop: ["Stop", "停止"],
  sandboxTitle: ["Output in a sandbox", "沙箱中的输出"],
  chart: ["Interactive chart", "交互式图表"],
  drawing: ["Drawing the chart…", "正在绘制图表…"],
  chartFailed: [
    (reason: string) => `The chart cannot be drawn: ${reason}`,
    (reason: string) => `无法绘制图表：${reason}`,
  ],
  notFetched: [
    (address: string) => `Outputs have no network, so this was not fetched: ${address}`,
    (address: string) => `输出无法访问网络，因此未获取：${address}`,
  ],
  remote: ["Not fetched. Opens in a new tab.", "未加载，点击可在新标签页中打开。"],
  fileLink: [
    (path: string) => `${path} is not a file in this folder`,
    (path: string) => `${path} 不是此文件夹中的文件`,
  ],
});
