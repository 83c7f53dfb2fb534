/** Finding programs on the client's PATH without running anything. */
import { basename, dirname, isAbsolute, join } from "node:path";
import { attempt, foldersUp, isFile, namesIn, readText, realPath } from "../../files/lenient.ts";
import { MACOS, splitPaths, WINDOWS } from "./platform.ts";
import type { Env } from "./request.ts";
import { usualFolders } from "./usual_places.ts";

export function isProgram(path: string): boolean {
  const info = attempt(() => Deno.statSync(path));
  return info !== undefined && info.isFile && (WINDOWS || (info.mode! & 0o111) !== 0);
}

/** Relative entries are left out: they would find programs in whichever folder happens to be open. */
export function pathFolders(env: Env): string[] {
  return [...new Set(splitPaths(env.PATH).map((folder) => folder.replace(/^"(.*)"$/, "$1")).filter(isAbsolute))];
}

/** Those of PATH, and then the usual places of a Python that PATH lacks. */
export function searchFolders(env: Env): string[] {
  return [...new Set([...pathFolders(env), ...usualFolders(env)])];
}

function programsIn(folder: string, name: string): string[] {
  const spellings = WINDOWS && !/\.(exe|bat|cmd)$/i.test(name) ? [`${name}.exe`, `${name}.bat`] : [name];
  return spellings.map((spelling) => join(folder, spelling)).filter(isProgram);
}

function pyenvVersions(pyenvRoot: string, env: Env, workFolder: string): string[] {
  const files = [...foldersUp(workFolder).map((folder) => join(folder, ".python-version")), join(pyenvRoot, "version")];
  const versions = env.PYENV_VERSION?.split(":") ?? readText(files.find(isFile) ?? "")?.split(/\s+/) ?? [];
  // A cloned folder's file must not lead out of pyenv's own versions.
  return versions.filter((version) => /^\w[\w.+-]*$/.test(version));
}

/** "3.12" stands for the newest 3.12.x that is installed. */
function installedVersion(versionsFolder: string, version: string): string {
  const names = namesIn(versionsFolder);
  if (names.includes(version)) return version;
  const patch = (name: string): number => Number(name.slice(version.length + 1));
  return names.filter((name) => name.startsWith(`${version}.`) && patch(name) >= 0)
    .sort((a, b) => patch(b) - patch(a))[0] ?? version;
}

/**
 * The program that a pyenv shim would run in the work folder, or nothing if it would not be one of pyenv's. Any other
 * program is given back as it is. Running a shim costs about as much as starting the kernel.
 */
export function behindShim(program: string, env: Env, workFolder: string): string | undefined {
  const pyenvRoot = dirname(dirname(program));
  const isPyenv = basename(dirname(program)) === "shims" && readText(program)?.includes("PYENV_ROOT");
  if (WINDOWS || !isPyenv) return program;
  const versions = join(pyenvRoot, "versions");
  return pyenvVersions(pyenvRoot, env, workFolder)
    .map((version) => join(versions, installedVersion(versions, version), "bin", basename(program)))
    .find(isProgram);
}

export function findProgram(
  name: string,
  env: Env,
  workFolder: string,
  folders = pathFolders(env),
): string | undefined {
  for (const folder of folders) {
    const program = programsIn(folder, name).map((path) => behindShim(path, env, workFolder)).find(Boolean);
    if (program) return program;
  }
}

export function pythonsOnPath(env: Env, workFolder: string): Generator<string> {
  return pythonsIn(pathFolders(env), env, workFolder);
}

/** Until the real thing is installed, these open a dialog that offers it. */
function isInstallerStub(program: string): boolean {
  return MACOS ? program === "/usr/bin/python3" : WINDOWS && basename(dirname(program)) === "WindowsApps";
}

/** Each distinct `python3` and `python`, in the folders' order. Lazy, since the first usually serves. */
export function* pythonsIn(folders: readonly string[], env: Env, workFolder: string): Generator<string> {
  const seen = new Set<string>();
  for (const folder of folders) {
    for (const found of ["python3", "python"].flatMap((name) => programsIn(folder, name))) {
      const program = behindShim(found, env, workFolder);
      if (!program || isInstallerStub(program)) continue;
      // Virtual environments share one binary, so the folder counts too.
      const identity = `${realPath(dirname(program))}\n${realPath(program)}`;
      if (!seen.has(identity)) yield program;
      seen.add(identity);
    }
  }
}
