/** What an interpreter's files say about it. Nothing here runs it. */
import { basename, dirname, join } from "node:path";
import { isFile, isFolder, namesIn, readText, realPath } from "../../files/lenient.ts";
import { homeFolder, MACOS, under, WINDOWS } from "./platform.ts";
import type { Env } from "./request.ts";
import { isProgram } from "./search_path.ts";

export interface Layout {
  /** Such as "3.12" or "3.12.1". */
  readonly version: string;
  readonly standardLibrary: string;
  /** Where it imports packages from, PYTHONPATH aside. Some may not exist. */
  readonly packageFolders: readonly string[];
}

export interface Environment {
  readonly kind: "venv" | "conda";
  readonly prefix: string;
}

export function interpreterIn(prefix: string): string | undefined {
  const places = WINDOWS ? ["Scripts/python.exe", "python.exe"] : ["bin/python", "bin/python3"];
  return places.map((place) => join(prefix, place)).find(isProgram);
}

export function environmentOf(executable: string): Environment | undefined {
  for (const prefix of [dirname(executable), dirname(dirname(executable))]) {
    if (isFile(join(prefix, "pyvenv.cfg"))) return { kind: "venv", prefix };
    if (isFolder(join(prefix, "conda-meta"))) return { kind: "conda", prefix };
  }
}

function venvSettings(prefix: string): Record<string, string | undefined> {
  const lines = (readText(join(prefix, "pyvenv.cfg")) ?? "").matchAll(/^([\w-]+) *= *(.*?)\s*$/gm);
  return Object.fromEntries([...lines].map(([, name, value]) => [name, value]));
}

function minorVersion(version: string): string {
  return version.split(".", 2).join(".");
}

function sitePackages(prefix: string, libraryName: string): string[] {
  if (WINDOWS) return [join(prefix, "Lib", "site-packages")];
  return ["lib", "lib64"].map((lib) => join(prefix, lib, libraryName, "site-packages"));
}

function userPackages(version: string, env: Env): string[] {
  if (env.PYTHONNOUSERSITE) return [];
  if (WINDOWS) {
    const base = env.PYTHONUSERBASE ?? under(env.APPDATA, "Python")[0];
    return under(base, `Python${version.replace(".", "")}`, "site-packages");
  }
  return [
    ...under(env.PYTHONUSERBASE ?? under(homeFolder(env), ".local")[0], "lib", `python${version}`, "site-packages"),
    ...(MACOS ? under(homeFolder(env), "Library/Python", version, "lib/python/site-packages") : []),
  ];
}

function windowsInstallation(prefix: string, env: Env): Layout | undefined {
  const minor = namesIn(prefix).map((name) => /^python3(\d+)\.dll$/i.exec(name)?.[1]).find(Boolean);
  if (!minor) return undefined;
  const packageFolders = [...userPackages(`3.${minor}`, env), ...sitePackages(prefix, "")];
  return { version: `3.${minor}`, standardLibrary: join(prefix, "Lib"), packageFolders };
}

function unixInstallation(prefix: string, libraryName: string, env: Env): Layout | undefined {
  const version = /^python(\d\.\d+)t?$/.exec(libraryName)?.[1];
  const standardLibrary = ["lib", "lib64"].map((lib) => join(prefix, lib, libraryName))
    .find((folder) => isFile(join(folder, "os.py")));
  if (!version || !standardLibrary) return undefined;
  // Debian and Fedora add folders of their own.
  const distribution = prefix !== "/usr" ? [] : [
    `/usr/local/lib/${libraryName}/dist-packages`,
    ...sitePackages("/usr/local", libraryName),
    `/usr/lib/python${version[0]}/dist-packages`,
  ];
  const packageFolders = [...userPackages(version, env), ...distribution, ...sitePackages(prefix, libraryName)];
  return { version, standardLibrary, packageFolders };
}

function venvLayout(prefix: string, env: Env): Layout | undefined {
  const settings = venvSettings(prefix);
  const version = /^\d\.\d+(\.\d+)?/.exec(settings.version ?? settings.version_info ?? "")?.[0];
  if (!version || !settings.home) return undefined;
  const libraryName = namesIn(join(prefix, "lib")).find((name) => name.startsWith(`python${minorVersion(version)}`));
  const binary = realPath(interpreterIn(prefix) ?? prefix);
  const base = WINDOWS
    ? windowsInstallation(settings.home, env)
    : unixInstallation(dirname(settings.home), libraryName ?? "", env) ??
      unixInstallation(dirname(dirname(binary)), libraryName ?? "", env);
  if (!base) return undefined;
  const inherited = settings["include-system-site-packages"]?.toLowerCase() === "true" ? base.packageFolders : [];
  return { ...base, version, packageFolders: [...sitePackages(prefix, libraryName ?? ""), ...inherited] };
}

/** Undefined for what only running can tell: a version manager's shim, a wrapper script, an unusual build. */
export function readLayout(executable: string, env: Env): Layout | undefined {
  const environment = environmentOf(executable);
  if (environment?.kind === "venv") return venvLayout(environment.prefix, env);
  const binary = realPath(executable);
  if (WINDOWS) return windowsInstallation(dirname(binary), env);
  return unixInstallation(dirname(dirname(binary)), basename(binary), env);
}

/** The wheel that `ensurepip` would install. Debian and Fedora keep it outside the standard library. */
export function bundledPip({ standardLibrary }: Layout): string | undefined {
  const distribution = standardLibrary.startsWith("/usr/lib") ? ["/usr/share/python-wheels"] : [];
  return [join(standardLibrary, "ensurepip", "_bundled"), ...distribution]
    .flatMap((folder) => namesIn(folder).filter((name) => /^pip-.*\.whl$/.test(name)).map((name) => join(folder, name)))
    .at(-1);
}
