/** Supplying IPython, pip and jupyter_client to an interpreter from a folder outside its environment. */
import { join } from "node:path";
import { Failure } from "../../../common/failure.ts";
import { ipythonShelf, jupyterClientShelf, pipShelf, readySupplement } from "../built.ts";
import { hasPip, type Interpreter, ipythonVersion } from "../interpreter.ts";
import { bundledPip } from "../layout.ts";
import { shellCommand } from "../platform.ts";
import { probe } from "../probe.ts";
import type { OnProgress } from "../request.ts";
import { IPYTHON_REQUIREMENT, requireRecent } from "../requirements.ts";
import { buildOnce } from "./build_once.ts";
import { findUv, type Install, installFailure, installWithPip, installWithUv } from "./installer.ts";

const JUPYTER_CLIENT_REQUIREMENT = "jupyter_client>=8,<9";
const NO_INSTALLER = "it has no pip, and uv is not on PATH. Install either of them.";

/** The command that starts a pip on this interpreter. pip can run from inside its own wheel. */
function pipCommand(interpreter: Interpreter): string[] | undefined {
  // -B keeps it from writing bytecode into the user's environment.
  if (hasPip(interpreter)) return [interpreter.executable, "-B", "-m", "pip"];
  const wheel = bundledPip(interpreter.layout!);
  return wheel ? [interpreter.executable, "-B", join(wheel, "pip")] : undefined;
}

function installInto(install: Install, interpreter: Interpreter, packages: string[]): Promise<void> {
  const args = ["--target", install.folder, ...packages];
  const uv = findUv(interpreter.env, interpreter.workFolder);
  if (uv) return installWithUv(install, uv, interpreter.executable, args);
  const pip = pipCommand(interpreter);
  if (pip) return installWithPip(install, pip, args);
  throw installFailure(install, NO_INSTALLER);
}

function describeSupply(
  interpreter: Interpreter,
  name = "IPython",
  requirement = IPYTHON_REQUIREMENT,
): Pick<Install, "goal" | "remedy"> {
  const { executable, env, workFolder } = interpreter;
  const uv = findUv(env, workFolder);
  const pip = uv ? undefined : pipCommand(interpreter)?.filter((word) => word !== "-B");
  const install = pip ? [...pip, "install"] : [uv ?? "uv", "pip", "install", "--python", executable];
  return {
    goal: `supply ${name} to "${executable}"`,
    remedy: `Mend that and run again, or install ${name} into that environment yourself:\n` +
      `  ${shellCommand([...install, requirement])}`,
  };
}

export function canInstallOn(interpreter: Interpreter): boolean {
  return Boolean(findUv(interpreter.env, interpreter.workFolder) ?? pipCommand(interpreter));
}

/** Says how IPython would be supplied, or fails as supplying it would for lack of an installer. */
export function planSupply(interpreter: Interpreter): string {
  const uv = findUv(interpreter.env, interpreter.workFolder);
  if (!canInstallOn(interpreter)) throw installFailure(describeSupply(interpreter), NO_INSTALLER);
  return `The first run will use ${uv ? "uv" : "pip"} to put one in a folder of notebench's own.`;
}

function supplyIPython(interpreter: Interpreter, onProgress: OnProgress): Promise<string> {
  const { executable, env } = interpreter;
  return buildOnce(ipythonShelf(interpreter.probe!.tag), onProgress, async (folder) => {
    onProgress(`${executable} has no IPython. Installing one beside it, once; the environment stays as it is`);
    const install = { ...describeSupply(interpreter), folder, env, onProgress };
    await installInto(install, interpreter, [IPYTHON_REQUIREMENT, "pip"]);
  });
}

/** For an interpreter that has been probed. */
export function supplyJupyterClient(interpreter: Interpreter, onProgress: OnProgress): Promise<string> {
  return buildOnce(jupyterClientShelf(interpreter.probe!.tag), onProgress, async (folder) => {
    onProgress("Installing jupyter_client into a folder of notebench's own, once");
    const described = describeSupply(interpreter, "jupyter_client", JUPYTER_CLIENT_REQUIREMENT);
    const install = { ...described, folder, env: interpreter.env, onProgress };
    await installInto(install, interpreter, [JUPYTER_CLIENT_REQUIREMENT]);
  });
}

/** A kernel is still worth having without pip, so a failure here is only reported. */
async function supplyPip(interpreter: Interpreter, onProgress: OnProgress): Promise<string | undefined> {
  const { executable, env, layout } = interpreter;
  const install = { goal: `supply pip to "${executable}"`, remedy: "%pip will not work.", env, onProgress };
  try {
    return await buildOnce(
      pipShelf(layout!.version),
      onProgress,
      (folder) => installInto({ ...install, folder }, interpreter, ["pip"]),
    );
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    onProgress(error.message);
  }
}

/** Installs whatever the interpreter lacks, asking it first unless its files show that it has IPython. */
export async function supply(
  given: Interpreter,
  onProgress: OnProgress,
): Promise<{ interpreter: Interpreter; supplement?: string }> {
  const interpreter = given.layout && ipythonVersion(given) ? given : await probe(given);
  requireRecent(interpreter);
  const supplyMissing = ipythonVersion(interpreter) ? supplyPip : supplyIPython;
  return {
    interpreter,
    ...readySupplement(interpreter) ?? { supplement: await supplyMissing(interpreter, onProgress) },
  };
}
