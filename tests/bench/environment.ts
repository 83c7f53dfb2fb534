import { existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { ensureVenv, venvFolder } from "../../scripts/python_env.ts";

/** What every side of the comparison runs in. */
export interface Environment extends Disposable {
  /** Holds the peers and is also notebench's kernel, so that every side runs the same IPython. */
  readonly python: string;
  readonly deno: string;
  readonly env: Record<string, string>;
  newFolder(): string;
}

/** PSS divides a page among the processes that map it, so the benchmark's own Deno would carry part of notebench's. */
function privateDeno(): string {
  const copy = join(venvFolder("bench"), `deno-${Deno.version.deno}`);
  if (!existsSync(copy)) {
    Deno.copyFileSync(Deno.execPath(), `${copy}.partial`);
    Deno.renameSync(`${copy}.partial`, copy);
  }
  return copy;
}

export async function makeEnvironment(): Promise<Environment> {
  const python = await ensureVenv("bench", [
    "jupyter-mcp-server[jupyterlab]==2.2.4",
    "httpx", // Its command line imports this without declaring it.
    "jupyterlab",
    "ipython>=9,<10",
    "ipykernel==7.4.0",
    "nbclient==0.11.0",
    "papermill==2.7.0",
  ]);
  const home = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "notebench-bench-" }));
  return {
    python,
    deno: privateDeno(),
    env: {
      HOME: home,
      PATH: [dirname(python), "/usr/bin", "/bin"].join(delimiter),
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
