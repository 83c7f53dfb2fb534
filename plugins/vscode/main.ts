/** The VS Code extension. Its manifest keeps it from being loaded in an untrusted workspace. */
import * as vscode from "vscode";
import { Link } from "./link.ts";
import { offerToAgent, openPanel, showServerInfo, statusBarItem } from "./server_info.ts";
import { Window } from "./window.ts";

let stop: (() => Promise<void>) | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const link: Link = new Link(context, () => window);
  const window = new Window(async () => (await link.ready()).host);
  const { registerCommand } = vscode.commands;
  context.subscriptions.push(
    window,
    statusBarItem(link),
    offerToAgent(link),
    registerCommand("notebench.restartServer", () => link.restart()),
    registerCommand("notebench.showServerInfo", () => showServerInfo(context, link)),
    registerCommand("notebench.openPanel", () => openPanel(link, window.activeUri)),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("notebench") && link.restart()),
  );
  stop = () => link.stop();
  link.restart();
}

export function deactivate(): Promise<void> | undefined {
  return stop?.();
}
