import { existsSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { DIST } from "../../scripts/packaging/files.ts";
import { ensureVenv, venvFolder } from "../../scripts/python_env.ts";

/** What every side of the comparison runs in. */
export interface Environment extends Disposable {
  /** Holds the peers and is also notebench's kernel, so that every side runs the same IPython. */
  readonly python: string;
  readonly deno: string;
  /** The build to measure. */
  readonly dist: string;
  readonly env: Record<string, string>;
  newFolder(): string;
}

const JUPYTER = [
  "jupyter-mcp-server[jupyterlab]==2.2.4",
  "httpx", // Its command line imports this without declaring it.
  "ipython>=9,<10",
  "ipykernel==7.4.0",
];

/** PSS divides a page among the processes that map it, so the benchmark's own Deno would carry part of notebench's. */
function privateDeno(): string {
  const copy = join(venvFolder("bench"), `deno-${Deno.version.deno}`);
  if (!existsSync(copy)) {
    Deno.copyFileSync(Deno.execPath(), `${copy}.partial`);
    Deno.renameSync(`${copy}.partial`, copy);
  }
  return copy;
}

function searchPathFor(python: string): string {
  return [dirname(python), "/usr/bin", "/bin"].join(delimiter);
}

export async function makeEnvironment(dist = Deno.env.get("NOTEBENCH_DIST") ?? DIST): Promise<Environment> {
  const python = await ensureVenv("bench", [...JUPYTER, "jupyterlab", "nbclient==0.11.0", "papermill==2.7.0"]);
  const home = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "notebench-bench-" }));
  return {
    python,
    deno: privateDeno(),
    dist: resolve(dist),
    env: {
      HOME: home,
      PATH: searchPathFor(python),
      LANG: "C.UTF-8",
      NOTEBENCH_HOME: join(home, "notebench"),
      DENO_NO_UPDATE_CHECK: "1",
      DO_NOT_TRACK: "1",
      OTEL_SDK_DISABLED: "true",
    },
    newFolder: () => Deno.makeTempDirSync({ dir: home }),
    [Symbol.dispose]: () => Deno.removeSync(home, { recursive: true }),
  };
}

/** The same with another Python, since what these packages bring could slow the peers in the other rows. */
export async function withDataLibraries(environment: Environment): Promise<Environment> {
  const packages = [...JUPYTER, "marimo[mcp]==0.26.1", "matplotlib", "pandas", "scikit-learn"];
  const python = await ensureVenv("bench-peers", packages);
  return { ...environment, python, env: { ...environment.env, PATH: searchPathFor(python) } };
}

/** Runs a program to its end and gives what it printed. */
export async function runToEnd({ env }: Environment, [program, ...args]: string[], cwd = env.HOME): Promise<string> {
  const { success, stdout, stderr } = await new Deno.Command(program, { args, cwd, env, clearEnv: true }).output();
  const [printed, complaints] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
  if (!success) throw new Error(`Failed: ${program} ${args.join(" ")}\n${printed}${complaints}`);
  return printed;
}

export function pythonProgram({ python }: Environment, name: string): string {
  return join(dirname(python), name);
}
