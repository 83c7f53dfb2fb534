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
      {
        forPerson: {
          en: "This Python is older than 3.10. Choose another kernel.",
          zh: "此 Python 低于 3.10，请选择其他内核。",
          quote: interpreter.executable,
        },
      },
    );
  }
  if (isIPythonTooOld(interpreter)) {
    throw new Failure(
      "kernel_unavailable",
      `${start}: it has IPython ${ipythonVersion(interpreter)}, and notebench needs 8 or newer. ` +
        `${advice}, or upgrade it:\n  ${ipythonCommand(interpreter)}`,
      {
        forPerson: {
          en: "This environment's IPython is older than 8. Choose another kernel, or upgrade it:",
          zh: "此环境中的 IPython 低于 8。请选择其他内核，或升级它：",
          quote: ipythonCommand(interpreter),
        },
      },
    );
  }
}
