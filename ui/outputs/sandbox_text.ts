import { defineText } from "../kit/text.ts";

export const sandboxText = defineText({
  sandboxed: ["In a sandbox, which cannot reach your files.", "正在沙箱中运行，无法访问你的文件。"],
  remoteHeld: ["Shown without what it loads from the web.", "未显示此输出从网络加载的内容。"],
  allowNetwork: ["Allow the network for this notebook", "允许此笔记本访问网络"],
  blockNetwork: ["Block the network", "禁止访问网络"],
  online: [
    "This notebook's outputs can load from the network, and send to it what they hold.",
    "此笔记本的输出可以从网络加载内容，也可以向网络发送其中的数据。",
  ],
});
