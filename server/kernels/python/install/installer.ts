/** Running uv and pip. */
import { dirname } from "node:path";
import { Failure } from "../../../common/failure.ts";
import { environmentOf } from "../layout.ts";
import { without } from "../platform.ts";
import type { Env, OnProgress } from "../request.ts";
import { findProgram, searchFolders } from "../search_path.ts";
import { uvSettings } from "./pip_settings.ts";

const SHOWN_LINES = 12;
const PROGRESS_LINE = /^(Collecting|Downloading|Installing|Resolved|Prepared|Installed|Building) /;

/** One install, and what to say when a step of it fails. */
export interface Install {
  /** Completes "Cannot ...". */
  readonly goal: string;
  /** Follows the installer's own words, and ends with a command that the user can run. */
  readonly remedy: string;
  /** The folder being built. */
  readonly folder: string;
  readonly env: Env;
  readonly onProgress: OnProgress;
}

export function findUv(env: Env, workFolder: string): string | undefined {
  return findProgram("uv", env, workFolder, searchFolders(env));
}

function hideCredentials(line: string): string {
  return line.replace(/(:\/\/)[^/\s]+@/g, "$1****@");
}

async function forEachLine(stream: ReadableStream<BufferSource>, onLine: (line: string) => void): Promise<void> {
  let unfinished = "";
  for await (const text of stream.pipeThrough(new TextDecoderStream())) {
    const lines = (unfinished + text).split(/[\r\n]+/);
    unfinished = lines.pop()!;
    lines.forEach(onLine);
  }
  onLine(unfinished);
}

export function installFailure({ goal, remedy }: Pick<Install, "goal" | "remedy">, reason: string): Failure {
  return new Failure("kernel_unavailable", `Cannot ${goal}: ${reason}\n${remedy}`, {
    forPerson: {
      en: "What the kernel needs could not be installed.",
      zh: "无法安装内核所需的软件包。",
      quote: `${reason}\n${remedy}`,
    },
  });
}

export async function runStep(install: Install, [program, ...args]: string[], env: Env = install.env): Promise<void> {
  const lines: string[] = [];
  const onLine = (raw: string): void => {
    const line = hideCredentials(raw.trim()).slice(0, 400);
    if (line) lines.push(line);
    if (PROGRESS_LINE.test(line)) install.onProgress(line.replace(/ \(from .*/, "").slice(0, 120));
  };
  let child: Deno.ChildProcess;
  try {
    child = new Deno.Command(program, {
      args,
      // Not the notebook's folder: what is built is shared, so no project's settings or modules may shape it.
      cwd: dirname(install.folder),
      env: { ...without(env, "NOTEBENCH_TOKEN", "PYTHONPATH"), PYTHONUNBUFFERED: "1", NO_COLOR: "1" },
      clearEnv: true,
      stdin: "null",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
  } catch (error) {
    throw installFailure(install, (error as Error).message);
  }
  const [{ success, code }] = await Promise.all([
    child.status,
    forEachLine(child.stdout, onLine),
    forEachLine(child.stderr, onLine),
  ]);
  if (success) return;
  const said = lines.slice(-SHOWN_LINES).map((line) => `\n  ${line}`).join("");
  throw installFailure(install, `"${program}" ended with status ${code}.${said}`);
}

/** Modules are compiled as they are first imported, which is quicker, unless Python is told not to keep the result. */
function mustCompile(env: Env): boolean {
  return Boolean(env.PYTHONDONTWRITEBYTECODE);
}

export function installWithUv(install: Install, uv: string, python: string, args: string[]): Promise<void> {
  const settings = uvSettings(install.env, environmentOf(python)?.prefix);
  const options = [...settings.args, ...mustCompile(install.env) ? ["--compile-bytecode"] : []];
  return runStep(install, [uv, "pip", "install", "--python", python, ...options, ...args], settings.env);
}

/** `pip` is the command that starts pip. The user's settings for where packages go are set aside; the rest hold. */
export function installWithPip(install: Install, pip: string[], args: string[]): Promise<void> {
  const options = ["--no-user", "--no-input", "--disable-pip-version-check", "--progress-bar=off"];
  if (!mustCompile(install.env)) options.push("--no-compile");
  const env = { ...without(install.env, "PIP_TARGET", "PIP_PREFIX", "PIP_ROOT"), PIP_REQUIRE_VIRTUALENV: "0" };
  return runStep(install, [...pip, "install", ...options, ...args], env);
}
