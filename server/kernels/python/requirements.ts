import { Failure } from "../../common/failure.ts";
import { hasPip, type Interpreter, ipythonVersion, isIPythonTooOld, isPythonTooOld } from "./interpreter.ts";
import { shellCommand } from "./platform.ts";
import { pythonSetting } from "./request.ts";

export const IPYTHON_REQUIREMENT = "ipython>=8,<10";

/** The command that would put a suitable IPython into the interpreter's own environment. */
export function ipythonCommand(interpreter: Interpreter): string {
  const { executable } = interpreter;
  const install = hasPip(interpreter)
    ? [executable, "-m", "pip", "install"]
    : ["uv", "pip", "install", "--python", executable];
  return shellCommand([...install, IPYTHON_REQUIREMENT]);
}

/** Fails if the interpreter, or the IPython that it has, is too old for the sidecar. */
export function requireRecent(interpreter: Interpreter): void {
  const start = `Cannot start a kernel on "${interpreter.executable}"`;
  const advice = `Choose another with \`kernel\` or ${pythonSetting(interpreter.env)}`;
  if (isPythonTooOld(interpreter)) {
    throw new Failure(
      "kernel_unavailable",
      `${start}: it is Python ${interpreter.layout?.version}, and notebench needs 3.10 or newer. ${advice}.`,
    );
  }
  if (isIPythonTooOld(interpreter)) {
    throw new Failure(
      "kernel_unavailable",
      `${start}: it has IPython ${ipythonVersion(interpreter)}, and notebench needs 8 or newer. ` +
        `${advice}, or upgrade it:\n  ${ipythonCommand(interpreter)}`,
    );
  }
}
