/// <reference lib="dom" />
/** The script of a chat's page: the official AppBridge, with a sandbox proxy on another origin for each card. */
import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

const cards = new Map();
const viewStates = new Map();
let theme = "light";

/** The test holds the MCP client. A chart's megabytes pass much sooner over HTTP than through the browser's driver. */
async function fromCard(method, params) {
  const { result, error } = await (await fetch(method, { method: "POST", body: JSON.stringify(params) })).json();
  if (error) throw new Error(error);
  return result;
}

globalThis.chat = {
  async show(name, { proxy, uri, args, result, keepsState, locale }) {
    const { contents: [{ text: html }] } = await fromCard("readResource", { uri });
    const frame = Object.assign(document.createElement("iframe"), { id: name, title: name });
    frame.sandbox.add("allow-scripts", "allow-same-origin");
    document.body.append(frame);
    const capabilities = {
      serverTools: {},
      serverResources: {},
      openLinks: {},
      ...keepsState && { viewState: { maxBytes: 100_000 } },
    };
    const hostContext = { theme, locale, ...keepsState && { viewState: viewStates.get(name) ?? null } };
    const bridge = new AppBridge(null, { name: "chat", version: "1" }, capabilities, { hostContext });
    bridge.oncalltool = (params) => fromCard("callTool", params);
    bridge.onreadresource = (params) => fromCard("readResource", params);
    bridge.onopenlink = (params) => fromCard("openLink", params);
    if (keepsState) {
      bridge.onsetviewstate = ({ state }) => {
        viewStates.set(name, state);
        return Promise.resolve({});
      };
    }
    bridge.onsizechange = ({ height }) => frame.style.height = `${height}px`;
    bridge.onsandboxready = () => bridge.sendSandboxResourceReady({ html });
    const initialized = new Promise((resolve) => bridge.oninitialized = resolve);
    await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
    frame.src = proxy;
    await initialized;
    cards.set(name, { bridge, frame });
    await bridge.sendToolInput({ arguments: args });
    if (result) await bridge.sendToolResult(result);
  },

  async remove(name, isPolite) {
    const { bridge, frame } = cards.get(name);
    if (isPolite) await bridge.teardownResource({});
    cards.delete(name);
    frame.remove();
    await bridge.close();
  },

  setTheme(next) {
    document.documentElement.style.colorScheme = theme = next;
    for (const { bridge } of cards.values()) bridge.sendHostContextChange({ theme });
  },

  stateOf: (name) => viewStates.get(name),
};
