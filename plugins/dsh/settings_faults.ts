/** Finds what is wrong with the settings card's values, before they are saved. */
import { execFile } from "node:child_process";
import { statSync } from "node:fs";
import { basename, isAbsolute, join } from "node:path";
import { promisify } from "node:util";
import { findOnPath, isProgram } from "../shared/command.ts";
import { publicEnvironment } from "./command.ts";
import type { Root } from "./roots.ts";
import { asPath, type Values } from "./settings.ts";

const PATIENCE_MS = 15_000;
const IN_ENVIRONMENT = ["bin/python", "bin/python3", "Scripts/python.exe", "python.exe"];

/** Each is a key of the page's texts. */
type Fault = "notAbsolute" | "noFolder" | "noProgram" | "notPython";
export type SettingFaults = { readonly [Name in "root" | "python"]?: Fault };

function rootFault(root: string): Fault | undefined {
  if (!isAbsolute(root)) return "notAbsolute";
  try {
    return statSync(root).isDirectory() ? undefined : "noFolder";
  } catch {
    return "noFolder";
  }
}

/** It takes what `--python` does: a program or an environment, by its path or by a name on PATH or in a root. */
async function pythonFault(python: string, roots: readonly Root[]): Promise<Fault | undefined> {
  const isBare = basename(python) === python;
  // It would be taken from wherever DSH happened to be started.
  if (!isBare && !isAbsolute(python)) return "notAbsolute";
  const places = isBare ? roots.map(({ path }) => join(path, python)) : [python];
  const found = places.flatMap((place) => [place, ...IN_ENVIRONMENT.map((name) => join(place, name))]).find(isProgram);
  const program = (isBare ? findOnPath(python.replace(/\.exe$/i, "")) : undefined) ?? found;
  if (!program) return "noProgram";
  const options = { env: publicEnvironment(), timeout: PATIENCE_MS, windowsHide: true };
  const said = await promisify(execFile)(program, ["--version"], options).catch(() => undefined);
  return /^Python \d/m.test(`${said?.stdout}\n${said?.stderr}`) ? undefined : "notPython";
}

/** An empty value is always right. */
export async function faultsOf(values: Values, roots: readonly Root[]): Promise<SettingFaults> {
  const [root, python] = [asPath(values.root), asPath(values.python)];
  return { root: root ? rootFault(root) : undefined, python: python ? await pythonFault(python, roots) : undefined };
}
