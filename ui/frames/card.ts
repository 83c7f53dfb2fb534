/// <reference lib="dom" />
/** The page that a chat with MCP Apps shows for a tool's call. */
import { ChatCard } from "../chat/chat_card.ts";
import { ChatHost } from "../chat/chat_host.ts";

const host = new ChatHost();
// The build sends this bundle's imports of MathJax and Mermaid here. See scripts/build_ui.ts.
Object.assign(globalThis, { importFromServer: (file: string) => host.importModule(file) });
document.body.append(new ChatCard(host));
