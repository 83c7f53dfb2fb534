import { defineText } from "../kit/text.ts";

export const sourceText = defineText({
  connectItem: ["Connect to a server…", "连接服务器…"],
  connectTitle: ["Connect to a Jupyter Server", "连接 Jupyter 服务器"],
  address: ["Address", "地址"],
  addressHint: [
    "Paste it from JupyterLab's address bar or its terminal. A token in it is used.",
    "从 JupyterLab 的地址栏或终端粘贴，其中的令牌会被使用。",
  ],
  onlyNearby: [
    "Here, only servers on this machine can be connected. For another, ask the agent.",
    "此处只能连接本机上的服务器。如需连接其他服务器，请交给智能体。",
  ],
  signInWith: ["Sign in with", "登录方式"],
  token: ["Token", "令牌"],
  password: ["Password", "密码"],
  tokenHint: ["If the address has none", "地址中没有令牌时填写"],
  name: ["Name", "名称"],
  nameHint: ["Optional. Its notebooks' paths start with it", "可选，用作其中笔记本路径的开头"],
  connect: ["Connect", "连接"],
  connecting: ["Connecting…", "正在连接…"],
  noServerThere: ["Something answers there, but not a Jupyter Server.", "该地址有响应，但不是 Jupyter 服务器。"],
  connectedWithWarning: ["Connected, with a warning.", "已连接，但有警告。"],
  disconnect: ["Disconnect", "断开连接"],
  disconnectFrom: [(name: string) => `Disconnect from ${name}`, (name: string) => `断开与 ${name} 的连接`],
  disconnectWhy: [
    "Its tabs are closed, kernels that only notebench used there are shut down, and agents lose the connection too.",
    "其标签页将被关闭，仅由 notebench 使用的内核将被关闭，智能体也会失去该连接。",
  ],
});
