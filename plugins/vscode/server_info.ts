/** What the person, and VS Code's own agent, are shown of the server. */
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import * as vscode from "vscode";
import type { Address } from "../shared/serve_process.ts";
import { commandLine, environment } from "./launch.ts";
import type { Link, LinkState } from "./link.ts";

/** The names that `notebench config` takes. The first has the form that most clients read. */
const CLIENTS = [
  { id: "claude-code", label: "Claude Code" },
  { id: "claude-desktop", label: "Claude Desktop" },
  { id: "codex", label: "Codex" },
  { id: "cursor", label: "Cursor" },
  { id: "dsh", label: "DeepSeek Harness" },
  { id: "gemini", label: "Gemini CLI" },
  { id: "opencode", label: "opencode" },
  { id: "vscode", label: "VS Code" },
];

const { commands, window } = vscode;

function endpoint({ port }: Address): string {
  return `http://127.0.0.1:${port}/mcp`;
}

export function statusBarItem(link: Link): vscode.Disposable {
  const item = window.createStatusBarItem("notebench.server", vscode.StatusBarAlignment.Right);
  item.name = "notebench";
  const show = (state: LinkState): void => {
    const isDown = "message" in state;
    item.text = state.kind === "ready"
      ? `$(notebook) notebench :${state.address.port}`
      : `$(${isDown ? "warning" : "loading~spin"}) notebench${isDown ? ` ${state.kind}` : ""}`;
    item.tooltip = state.kind === "ready" ? `MCP at ${endpoint(state.address)}` : isDown ? state.message : "Starting";
    item.command = isDown ? "notebench.restartServer" : "notebench.showServerInfo";
    item.backgroundColor = state.kind === "failed" ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;
    if (state.kind !== "failed") return;
    window.showErrorMessage(state.message, "Open Settings").then((choice) =>
      choice && commands.executeCommand("workbench.action.openSettings", "notebench.")
    );
  };
  show(link.state);
  item.show();
  return vscode.Disposable.from(item, link.onDidChange(show));
}

export async function showServerInfo(context: vscode.ExtensionContext, link: Link, client = CLIENTS[0]): Promise<void> {
  const url = endpoint((await link.ready()).address);
  const [program, ...args] = commandLine(context, ["config", client.id, `--url=${url}`]);
  const { stdout, stderr } = await promisify(execFile)(program, args, { env: environment(), windowsHide: true });
  await vscode.env.clipboard.writeText(stdout);
  const message = `notebench serves MCP at ${url}. Copied a config for ${client.label}. ${stderr.trim()}`;
  window.showInformationMessage(message, "Copy for Another Client", "Open Panel").then(async (choice) => {
    if (choice === "Open Panel") return await commands.executeCommand("notebench.openPanel");
    const other = choice && await window.showQuickPick(CLIENTS, { title: "Copy a config for" });
    if (other) await showServerInfo(context, link, other);
  });
}

export async function openPanel(link: Link, uri: string | undefined): Promise<void> {
  const { host, address } = await link.ready();
  const panel = await host.call("panelLink", { uri });
  // A Uri would decode the query, and so break a path with & or # in it. VS Code passes a string on as it is.
  if (vscode.env.uiKind !== vscode.UIKind.Web) {
    return void await vscode.env.openExternal(panel as unknown as vscode.Uri);
  }
  // In a browser it would go through VS Code's proxy, which drops the token and has a host name that is refused.
  await vscode.env.clipboard.writeText(panel);
  window.showInformationMessage(
    `Copied the panel's link. Open it on the machine that runs VS Code, or forward port ${address.port} from there.`,
  );
}

/** Some editors that take VS Code's extensions have no such registry. */
export function offerToAgent(link: Link): vscode.Disposable {
  const changes = new vscode.EventEmitter<void>();
  let offered: Address | undefined;
  const definition = (address: Address, headers?: Record<string, string>): vscode.McpHttpServerDefinition =>
    new vscode.McpHttpServerDefinition("notebench", vscode.Uri.parse(endpoint(address)), headers);
  const listening = link.onDidChange((state) => {
    if (state.kind !== "ready" || state.address === offered) return;
    offered = state.address;
    changes.fire();
  });
  const provider = vscode.lm?.registerMcpServerDefinitionProvider?.("notebench", {
    onDidChangeMcpServerDefinitions: changes.event,
    // VS Code stores what is listed, so the token is given only as it connects.
    provideMcpServerDefinitions: () => offered ? [definition(offered)] : [],
    async resolveMcpServerDefinition(): Promise<vscode.McpHttpServerDefinition> {
      const { address } = await link.ready();
      return definition(address, { Authorization: `Bearer ${address.token}` });
    },
  });
  return vscode.Disposable.from(changes, listening, ...provider ? [provider] : []);
}
