/** Jupyter's installed kernelspecs, read from where Jupyter looks for them. */
import { basename, isAbsolute, join } from "node:path";
import { namesIn, readRecord } from "../../files/lenient.ts";
import { isRecord, recordOf } from "../../common/is_record.ts";
import { isPythonLanguage } from "../language.ts";
import { interpreterIn } from "./layout.ts";
import { homeFolder, MACOS, normalizeEnv, splitPaths, under, WINDOWS } from "./platform.ts";
import type { Env } from "./request.ts";
import { behindShim, findProgram, isProgram } from "./search_path.ts";

export interface Kernelspec {
  readonly name: string;
  readonly displayName: string;
  /** Lower case. */
  readonly language: string;
  readonly argv: readonly string[];
  readonly env: Env;
  /** Whether a plug-in of jupyter_client's starts it, for example on a cluster. */
  readonly hasProvisioner: boolean;
  /** Its kernel.json. */
  readonly file: string;
  /** The Python environment that it was installed into, if any. */
  readonly prefix?: string;
}

export function userDataFolder(env: Env): string[] {
  if (env.JUPYTER_DATA_DIR) return [env.JUPYTER_DATA_DIR];
  if (WINDOWS) return under(env.APPDATA, "jupyter");
  if (MACOS) return under(homeFolder(env), "Library", "Jupyter");
  return under(env.XDG_DATA_HOME || under(homeFolder(env), ".local", "share")[0], "jupyter");
}

/** Any user can make %PROGRAMDATA%\jupyter, so it counts only where jupyter_core's own switch for it is on. */
function systemDataFolders(env: Env): string[] {
  if (!WINDOWS) return ["/usr/local/share/jupyter", "/usr/share/jupyter"];
  const isOff = /^(no?|false|off|0(\.0)?)$/i.test(env.JUPYTER_USE_PROGRAMDATA ?? "no");
  return isOff ? [] : under(env.PROGRAMDATA, "jupyter");
}

/** `jupyterPrefix` stands for the environment that Jupyter would run in. */
function readKernelspec(
  folder: string,
  clientEnv: Env,
  prefix?: string,
  jupyterPrefix?: string,
): Kernelspec | undefined {
  const file = join(folder, "kernel.json");
  const { argv, env, language, display_name, metadata } = readRecord(file) ?? {};
  if (!Array.isArray(argv) || typeof argv[0] !== "string") return undefined;
  // As Python's string.Template does it.
  const expand = (value: unknown): string =>
    String(value).replace(
      /\$(?:\$|\{([a-z_]\w*)\}|([a-z_]\w*))/gi,
      (whole, braced, bare) => whole === "$$" ? "$" : clientEnv[braced ?? bare] ?? whole,
    );
  const fill = (word: unknown): string =>
    String(word).replace(
      /\{(prefix|resource_dir)\}/g,
      (whole, name) => name === "prefix" ? prefix ?? jupyterPrefix ?? whole : folder,
    );
  const variables = Object.entries(recordOf(env)).map(([name, value]) => [name, expand(value)]);
  return {
    name: basename(folder).toLowerCase(),
    displayName: String(display_name ?? basename(folder)),
    language: String(language || (argv.join(" ").includes("ipykernel") ? "python" : "unknown")).toLowerCase(),
    argv: argv.map(fill),
    env: normalizeEnv(Object.fromEntries(variables)),
    hasProvisioner: isRecord(metadata) && metadata.kernel_provisioner !== undefined,
    file,
    prefix,
  };
}

/** `prefixes` are Python environments whose own kernelspecs count. Of two with one name, the first is kept. */
export function findKernelspecs(env: Env, prefixes: readonly string[]): Kernelspec[] {
  const places: { folder: string; prefix?: string }[] = [
    ...[...splitPaths(env.JUPYTER_PATH), ...userDataFolder(env)].map((folder) => ({ folder })),
    ...prefixes.map((prefix) => ({ folder: join(prefix, "share", "jupyter"), prefix })),
    ...systemDataFolders(env).map((folder) => ({ folder })),
  ];
  const byName = new Map<string, Kernelspec>();
  for (const { folder, prefix } of places.filter(({ folder }) => isAbsolute(folder))) {
    for (const name of namesIn(join(folder, "kernels"))) {
      const spec = readKernelspec(join(folder, "kernels", name), env, prefix, prefixes[0]);
      if (spec && !byName.has(spec.name)) byName.set(spec.name, spec);
    }
  }
  return [...byName.values()];
}

/** False for one that goes through a launcher, such as `conda run` or `docker`. */
export function startsPythonDirectly({ argv }: Kernelspec): boolean {
  return /^(python|pypy)[\d.]*[tw]?(\.exe)?$/i.test(basename(argv[0]));
}

/** Whether it asks for nothing but an interpreter with IPython, as those do that `ipykernel install` writes. */
export function isPlainPython(spec: Kernelspec): boolean {
  const usual = /^(-Xfrozen_modules=off )?(-m ipykernel(_launcher)?( -f \{connection_file\})?)?$/;
  return isPythonLanguage(spec.language) && startsPythonDirectly(spec) && !spec.hasProvisioner &&
    usual.test(spec.argv.slice(1).join(" "));
}

/** The program that the kernelspec starts, if it is still there. */
export function kernelspecProgram(spec: Kernelspec, env: Env, workFolder: string): string | undefined {
  const [program] = spec.argv;
  if (isAbsolute(program)) return isProgram(program) ? behindShim(program, env, workFolder) : undefined;
  // ipykernel's own kernelspec says just "python", and means that of the environment which holds it.
  const own = spec.prefix &&
    (startsPythonDirectly(spec) ? interpreterIn(spec.prefix) : [join(spec.prefix, "bin", program)].find(isProgram));
  return own || findProgram(program, { ...env, ...spec.env }, workFolder);
}
