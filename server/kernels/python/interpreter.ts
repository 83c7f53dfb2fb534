/** An interpreter, with what its files and earlier runs say about it. Nothing here runs it. */
import { isAbsolute, join } from "node:path";
import { attempt, isFile, readRecord, readText, writeWhole } from "../../files/lenient.ts";
import { dataPath } from "../../system/home.ts";
import { digest } from "../../common/notebook/digest.ts";
import { environmentOf, type Layout, readLayout } from "./layout.ts";
import { splitPaths } from "./platform.ts";
import type { Env } from "./request.ts";

/** An interpreter's own account of itself. */
export interface Probe extends Layout {
  /** Its implementation, version and platform. Interpreters with one tag can share packages. */
  readonly tag: string;
}

export interface Interpreter {
  /** Symlinks are not resolved, because a virtual environment is known by the path it is run from. */
  readonly executable: string;
  /** The client's environment, and on top of it a kernelspec's. */
  readonly env: Env;
  /** Where it will run. */
  readonly workFolder: string;
  /** Changes when any file that decides what runs is replaced. */
  readonly fingerprint: string;
  /** From the probe if there has been one, else from its files. */
  readonly layout?: Layout;
  readonly probe?: Probe;
}

/** An archive or a clone can choose a file's content and modification time, but not its inode and change time. */
export function fileIdentity(path: string): unknown[] {
  return [Deno.lstatSync, Deno.statSync].map((stat) => {
    const info = attempt(() => stat(path));
    return info && [path, info.ino, info.size, info.ctime, info.birthtime];
  });
}

function probeFile(fingerprint: string): string {
  return dataPath("python", "probes", `${fingerprint}.json`);
}

export function lookAt(executable: string, env: Env, workFolder: string): Interpreter {
  const layout = readLayout(executable, env);
  const environment = environmentOf(executable);
  const fingerprint = digest(
    JSON.stringify([
      fileIdentity(executable),
      environment?.kind === "venv" && fileIdentity(join(environment.prefix, "pyvenv.cfg")),
      // A shim picks its Python by files in the folder where it runs.
      layout ? layout.packageFolders : workFolder,
    ]),
    40,
  );
  const probe = readRecord(probeFile(fingerprint)) as Probe | undefined;
  return { executable, env, workFolder, fingerprint, layout: probe ?? layout, probe };
}

/** Keeps a probe's answer, so that this interpreter need not be asked again. */
export function withProbe(interpreter: Interpreter, probe: Probe): Interpreter {
  attempt(() => writeWhole(probeFile(interpreter.fingerprint), JSON.stringify(probe)));
  return { ...interpreter, layout: probe, probe };
}

function packageFolder({ env, layout }: Interpreter, name: string): string | undefined {
  return [...splitPaths(env.PYTHONPATH).filter(isAbsolute), ...layout?.packageFolders ?? []]
    .map((folder) => join(folder, name))
    .find((folder) => isFile(join(folder, "__init__.py")));
}

export function hasPip(interpreter: Interpreter): boolean {
  return packageFolder(interpreter, "pip") !== undefined;
}

export function hasIPykernel(interpreter: Interpreter): boolean {
  return packageFolder(interpreter, "ipykernel") !== undefined;
}

/** Zero if the interpreter has no jupyter_client. */
export function jupyterClientMajor(interpreter: Interpreter): number {
  const folder = packageFolder(interpreter, "jupyter_client");
  return Number(folder && /^__version__ = "(\d+)/m.exec(readText(join(folder, "_version.py")) ?? "")?.[1]) || 0;
}

/** The version of the IPython that the interpreter has of its own, if it has one. */
export function ipythonVersion(interpreter: Interpreter): string | undefined {
  const folder = packageFolder(interpreter, "IPython");
  if (!folder) return undefined;
  const release = readText(join(folder, "core", "release.py")) ?? "";
  const parts = [...release.matchAll(/^_version_(?:major|minor|patch) = (\d+)/gm)].map(([, part]) => part);
  return parts.join(".") || "(version unknown)";
}

export function isPythonTooOld({ layout }: Pick<Interpreter, "layout">): boolean {
  return /^(2\.|3\.\d\b)/.test(layout?.version ?? "");
}

export function isIPythonTooOld(interpreter: Interpreter): boolean {
  return /^[0-7]\./.test(ipythonVersion(interpreter) ?? "");
}

export function canRunUnaided(interpreter: Interpreter): boolean {
  return ipythonVersion(interpreter) !== undefined && !isPythonTooOld(interpreter) && !isIPythonTooOld(interpreter);
}
