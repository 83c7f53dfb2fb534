/** Finding Python environments and kernelspecs, by their files alone. */
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { foldersUp, isFolder, namesIn, readText, realPath } from "../../files/lenient.ts";
import { managedInterpreter } from "./built.ts";
import { isPythonTooOld } from "./interpreter.ts";
import { findKernelspecs, type Kernelspec, kernelspecProgram } from "./kernelspecs.ts";
import { environmentOf, interpreterIn, readLayout } from "./layout.ts";
import { homeFolder, MACOS, normalizeEnv, under, WINDOWS } from "./platform.ts";
import type { Env, SearchRequest } from "./request.ts";
import { behindShim, findProgram, isProgram, pythonsIn, pythonsOnPath } from "./search_path.ts";
import { usualFolders } from "./usual_places.ts";

export interface KernelChoice {
  /** Usable as a tool's `kernel`. */
  readonly name: string;
  readonly label: string;
  readonly language: string;
  /** Where it was found, such as "kernelspec", "project" or "conda". */
  readonly origin: string;
  /** Set for a kernelspec that has outlived its program. */
  readonly isBroken?: true;
}

export function workFolderOf({ root, notebookPath }: SearchRequest): string {
  return notebookPath ? dirname(notebookPath) : root;
}

function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route.split(sep)[0] !== ".." && !isAbsolute(route);
}

function projectFolders(request: SearchRequest): string[] {
  const folder = workFolderOf(request);
  const root = [request.root, realPath(request.root)].map((root) => resolve(root)).find((root) =>
    isInside(root, folder)
  );
  return foldersUp(folder, root ?? folder);
}

/** Each `.venv` and `venv` from the notebook up to the root, nearest first. */
export function projectEnvironments(request: SearchRequest): string[] {
  return projectFolders(request).flatMap((folder) => [join(folder, ".venv"), join(folder, "venv")]).filter(isFolder);
}

export function activeEnvironments(env: Env): string[] {
  return [env.VIRTUAL_ENV, env.CONDA_PREFIX].filter((prefix) => prefix && isAbsolute(prefix));
}

/** Reads an interpreter's path, an environment's folder or a name on PATH. */
export function namedInterpreter(name: string, request: SearchRequest): string | undefined {
  const { root, env } = request;
  const home = homeFolder(env);
  const path = home && /^~[\\/]/.test(name) ? join(home, name.slice(2)) : resolve(root, name);
  const isBare = basename(name) === name;
  const onPath = isBare ? findProgram(name, env, workFolderOf(request)) : undefined;
  return onPath ?? (isProgram(path) ? behindShim(path, env, workFolderOf(request)) : interpreterIn(path));
}

export function installedKernelspecs(request: SearchRequest): Kernelspec[] {
  const given = request.python && namedInterpreter(request.python, request);
  const jupyter = findProgram("jupyter", request.env, workFolderOf(request));
  return findKernelspecs(request.env, [
    ...given ? [environmentOf(given)?.prefix ?? dirname(dirname(given))] : [],
    ...projectEnvironments(request),
    ...activeEnvironments(request.env),
    ...jupyter ? [dirname(dirname(realPath(jupyter)))] : [],
  ]);
}

function subfolders(folders: string[]): string[] {
  return folders.flatMap((folder) => namesIn(folder).map((name) => join(folder, name)));
}

function condaEnvironments(env: Env): string[] {
  const registered = under(homeFolder(env), ".conda", "environments.txt")
    .flatMap((file) => readText(file)?.split(/\r?\n/) ?? []);
  return [...registered.filter(isAbsolute), ...subfolders(under(env.MAMBA_ROOT_PREFIX, "envs"))];
}

function poetryFolder(env: Env): string[] {
  if (env.POETRY_VIRTUALENVS_PATH) return [env.POETRY_VIRTUALENVS_PATH];
  if (env.POETRY_CACHE_DIR) return under(env.POETRY_CACHE_DIR, "virtualenvs");
  if (WINDOWS) return under(env.LOCALAPPDATA, "pypoetry", "Cache", "virtualenvs");
  const caches = MACOS ? under(env.HOME, "Library", "Caches") : [env.XDG_CACHE_HOME || under(env.HOME, ".cache")[0]];
  return under(caches[0], "pypoetry", "virtualenvs");
}

function interpretersByOrigin(request: SearchRequest): Record<string, (string | undefined)[]> {
  const { env, python } = request;
  const home = homeFolder(env);
  const inside = (prefixes: string[]): (string | undefined)[] => prefixes.map(interpreterIn);
  return {
    configured: python ? [namedInterpreter(python, request)] : [],
    project: inside(projectEnvironments(request)),
    active: inside(activeEnvironments(env)),
    pixi: inside(subfolders(projectFolders(request).map((folder) => join(folder, ".pixi", "envs")))),
    conda: inside(condaEnvironments(env)),
    poetry: inside(subfolders(poetryFolder(env))),
    virtualenv: inside(subfolders(env.WORKON_HOME ? [env.WORKON_HOME] : under(home, ".virtualenvs"))),
    PATH: [...pythonsOnPath(env, workFolderOf(request))],
    installed: [...pythonsIn(usualFolders(env), env, workFolderOf(request))],
    managed: [managedInterpreter()],
  };
}

function environmentChoices(request: SearchRequest): KernelChoice[] {
  const choices = new Map<string, KernelChoice>();
  for (const [origin, executables] of Object.entries(interpretersByOrigin(request))) {
    for (const executable of executables.filter((executable) => executable !== undefined)) {
      const prefix = environmentOf(executable)?.prefix;
      const identity = realPath(prefix ?? executable);
      if (choices.has(identity)) continue;
      const layout = readLayout(executable, request.env);
      // It would only be refused. One that the user has set up stays, so that choosing it says why.
      if (isPythonTooOld({ layout }) && (origin === "PATH" || origin === "installed")) continue;
      const python = `Python ${layout?.version ?? ""}`.trim();
      const title = origin === "managed" ? "notebench's own" : prefix && basename(prefix);
      const name = isInside(request.root, executable) ? relative(request.root, executable) : executable;
      choices.set(identity, { name, label: title ? `${python} (${title})` : python, language: "python", origin });
    }
  }
  return [...choices.values()];
}

export function findKernelChoices(given: SearchRequest): KernelChoice[] {
  const request = { ...given, env: normalizeEnv(given.env) };
  const kernelspecs = installedKernelspecs(request).map((spec): KernelChoice => ({
    name: spec.name,
    label: spec.displayName,
    language: spec.language,
    origin: "kernelspec",
    ...!kernelspecProgram(spec, request.env, workFolderOf(request)) && { isBroken: true },
  }));
  return [...environmentChoices(request), ...kernelspecs];
}
