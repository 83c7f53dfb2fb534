import { delimiter, join } from "node:path";
import type { Env } from "./request.ts";

export const WINDOWS: boolean = Deno.build.os === "windows";
export const MACOS: boolean = Deno.build.os === "darwin";

/** Windows ignores the case of names and usually spells one "Path", so there they are all made upper case. */
export function normalizeEnv(env: Env): Env {
  if (!WINDOWS) return env;
  return Object.fromEntries(Object.entries(env).map(([name, value]) => [name.toUpperCase(), value]));
}

export function without(env: Env, ...names: string[]): Env {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !names.includes(name)));
}

export function splitPaths(list: string | undefined): string[] {
  return list ? list.split(delimiter) : [];
}

/** The path as a list of one, or an empty list when the variable that gives its start is not set. */
export function under(folder: string | undefined, ...parts: string[]): string[] {
  return folder ? [join(folder, ...parts)] : [];
}

export function homeFolder(env: Env): string | undefined {
  return WINDOWS ? env.USERPROFILE : env.HOME;
}

/** Spells a command so that it can be pasted into a terminal. */
export function shellCommand(words: readonly string[]): string {
  const plain = WINDOWS ? /^[\w:.\\/-]+$/ : /^[\w@%+=:,./-]+$/;
  const quote = (word: string): string => WINDOWS ? `"${word}"` : `'${word.replaceAll("'", `'\\''`)}'`;
  return words.map((word) => plain.test(word) ? word : quote(word)).join(" ");
}
