/** Asking an interpreter about itself, for when its files do not say enough. */
import { Failure } from "../../common/failure.ts";
import { attempt } from "../../files/lenient.ts";
import { canRunUnaided, type Interpreter, withProbe } from "./interpreter.ts";
import { under, without } from "./platform.ts";
import { type Env, pythonSetting } from "./request.ts";
import { ipythonCommand } from "./requirements.ts";

const TIMEOUT_MS = 30_000;
const MARK = "notebench-probe:";
const LEAVE_WORK_FOLDER = "import sys; sys.path[:] = [folder for folder in sys.path if folder]";

// One line, to pass through a shim that is a batch file, and valid in Python 2, so that old versions can be named.
const QUESTION = [
  LEAVE_WORK_FOLDER,
  "import json, os, site, sysconfig",
  "user = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []",
  "abi = sysconfig.get_config_var('SOABI') or 'python' + sysconfig.get_config_var('py_version_nodot')",
  `print('${MARK}' + json.dumps(dict(version='.'.join(map(str, sys.version_info[:3])), ` +
  "tag=abi + '-' + sysconfig.get_platform(), standardLibrary=os.path.dirname(os.__file__), " +
  "packageFolders=user + sys.path + [sysconfig.get_path('purelib')])))",
].join("; ");

interface Reply {
  readonly code: number;
  readonly stdout: string;
  readonly stderr: string;
}

function unusable({ executable, env }: Interpreter, reason: string): Failure {
  return new Failure(
    "kernel_unavailable",
    `Cannot use "${executable}" as a Python: ${reason}\n` +
      `Mend it, or choose another with \`kernel\` or ${pythonSetting(env)}.`,
    {
      forPerson: {
        en: `“${executable}” does not run as a Python. Choose another kernel.`,
        zh: `“${executable}”无法作为 Python 运行，请选择其他内核。`,
        quote: reason,
      },
    },
  );
}

async function ask(interpreter: Interpreter, env: Env, ...args: string[]): Promise<Reply> {
  try {
    const { code, stdout, stderr } = await new Deno.Command(interpreter.executable, {
      args: ["-B", "-c", ...args],
      cwd: interpreter.workFolder,
      env: without(env, "NOTEBENCH_TOKEN"),
      clearEnv: true,
      stdin: "null",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).output();
    const decoder = new TextDecoder();
    return { code, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr).trim().slice(-1000) };
  } catch (error) {
    throw unusable(interpreter, (error as Error).message);
  }
}

export async function probe(interpreter: Interpreter): Promise<Interpreter> {
  // The answer is kept, and the next client may have another PYTHONPATH.
  const { code, stdout, stderr } = await ask(interpreter, without(interpreter.env, "PYTHONPATH"), QUESTION);
  const answer = attempt(() => JSON.parse(stdout.split(MARK)[1].split("\n")[0]));
  if (!answer) throw unusable(interpreter, `it ended with status ${code} and did not answer. ${stderr}`.trim());
  return withProbe(interpreter, answer);
}

/** Fails if IPython is there but cannot be imported, as when a package that it needs is missing or too old. */
export async function tryIPython(interpreter: Interpreter, supplement?: string): Promise<void> {
  const trial = `${LEAVE_WORK_FOLDER}; sys.path += sys.argv[1:]; import IPython`;
  const { code, stderr } = await ask(interpreter, interpreter.env, trial, ...under(supplement));
  if (code === 0) return;
  throw new Failure(
    "kernel_unavailable",
    `Cannot import IPython on "${interpreter.executable}": ${stderr.split("\n").at(-1)}\n` +
      `Installing it again may mend that:\n  ${ipythonCommand(interpreter)}`,
    {
      forPerson: {
        en: "IPython is broken in this environment. This command installs it again:",
        zh: "此环境中的 IPython 已损坏。可用以下命令重新安装：",
        quote: ipythonCommand(interpreter),
      },
    },
  );
}

/** The interpreter, if it turns out to run and to have a suitable IPython. */
export async function confirm(interpreter: Interpreter): Promise<Interpreter | undefined> {
  const probed = await probe(interpreter).catch(() => undefined);
  return probed && canRunUnaided(probed) ? probed : undefined;
}
