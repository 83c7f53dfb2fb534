/** The command line and environment of this window's notebench. */
import { existsSync, mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import process from "node:process";
import * as vscode from "vscode";
import { bundleCommand, EXE, findCommand, findOnPath } from "../shared/command.ts";

/** They would make any Electron program, or `code`, that a cell starts behave as a part of this one. */
const EDITOR_VARIABLE = /^(ELECTRON|VSCODE)_/;

function setting<T>(name: string): T | undefined {
  return vscode.workspace.getConfiguration("notebench").get<T>(name);
}

function carriedCommand(folder: string): string[] {
  // Deno's builds for Linux need glibc. This is also VS Code's name for such a system.
  const system = `${existsSync("/etc/alpine-release") ? "alpine" : process.platform}-${process.arch}`;
  const carried = join(folder, "runtime", system, `deno${EXE}`);
  const deno = existsSync(carried) ? carried : findOnPath("deno");
  if (deno) return bundleCommand(deno, folder);
  throw new Error(
    `this copy of the extension has no runtime for ${system}. Put notebench, or Deno 2.9 or later, on PATH, ` +
      "or name notebench in the setting notebench.executable. Then run notebench: Restart Server.",
  );
}

/** The root is the first folder. A window without one gets a folder of the extension's own. */
export function commandLine({ extensionPath, globalStorageUri }: vscode.ExtensionContext, args: string[]): string[] {
  let root = vscode.workspace.workspaceFolders?.find(({ uri }) => uri.scheme === "file")?.uri.fsPath;
  if (!root) mkdirSync(root = join(globalStorageUri.fsPath, "notebooks"), { recursive: true });
  let python = setting<string>("python")?.replace("${workspaceFolder}", () => root!);
  // The extension's own working folder is wherever VS Code was started.
  if (python && /[/\\]/.test(python)) python = resolve(root, python.replace(/^~(?=[/\\])/, homedir));
  const command = findCommand(setting("executable"), () => carriedCommand(extensionPath));
  return [...command, ...args, `--root=${root}`, ...python ? [`--python=${python}`] : []];
}

export function environment(): Record<string, string | undefined> {
  const inherited = Object.entries(process.env).filter(([name]) => !EDITOR_VARIABLE.test(name));
  return { ...Object.fromEntries(inherited), NOTEBENCH_PYTHON_SETTING: "the setting notebench.python" };
}

export function portArguments(): string[] {
  const first = setting<number>("port");
  return first ? [`--port=${first}`] : [];
}
