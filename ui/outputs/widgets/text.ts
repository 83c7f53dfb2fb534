import { defineText } from "../../kit/text.ts";

export const widgetText = defineText({
  title: ["Widget", "小部件"],
  saved: ["Last state. Run the cell to use it.", "这是最后的状态，运行单元格后即可使用。"],
  offline: ["Not connected.", "未连接。"],
  open: [(address: string) => `Open ${address}`, (address: string) => `打开 ${address}`],
  save: [(name: string) => `Download ${name}`, (name: string) => `下载 ${name}`],
  wished: ["The widget asks for this.", "这是小部件的请求。"],
  noModule: [
    (name: string) => `The kernel's environment has no JavaScript for “${name}” in share/jupyter/nbextensions.`,
    (name: string) => `内核环境的 share/jupyter/nbextensions 中没有“${name}”的 JavaScript。`,
  ],
  failed: [
    (reason: string) => `The widget cannot be drawn: ${reason}`,
    (reason: string) => `无法绘制小部件：${reason}`,
  ],
  tooLarge: [
    (megabytes: number) =>
      `That was not sent, since it is over ${megabytes} MB. Put the file in the notebook's folder.`,
    (megabytes: number) => `内容超过 ${megabytes} MB，未发送。请把文件放入笔记本所在的文件夹。`,
  ],
});
