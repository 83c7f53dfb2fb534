/** The notebench that this package carries, and the environment that any is run in. */
import { createRequire } from "node:module";
import process from "node:process";
import { bundleCommand, EXE } from "../shared/command.ts";

export const PLUGIN_FOLDER: string = import.meta.dirname!;

/** What DSH keeps from its own shell commands, such as the model's API key. */
const PRIVATE_VARIABLE = /^DSH_|KEY|PASSWORD|SECRET|TOKEN/i;

/** What advice names in place of `--python`. */
const PYTHON_SETTING = "the Python in notebench's settings card (Settings, Plugins)";

export function carriedCommand(): string[] {
  const runtime = `@deno/${process.platform}-${process.arch}${process.platform === "linux" ? "-glibc" : ""}`;
  let deno: string;
  try {
    deno = createRequire(import.meta.url).resolve(`${runtime}/deno${EXE}`);
  } catch {
    throw new Error(`its runtime, ${runtime}, is not installed. Add the plugin again, or set "binary" in its config.`);
  }
  return bundleCommand(deno, PLUGIN_FOLDER);
}

export function publicEnvironment(): Record<string, string | undefined> {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !PRIVATE_VARIABLE.test(name)));
}

export function environmentWith(token: string): Record<string, string | undefined> {
  return { ...publicEnvironment(), NOTEBENCH_TOKEN: token, NOTEBENCH_PYTHON_SETTING: PYTHON_SETTING };
}
