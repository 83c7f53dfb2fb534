import { delimiter, isAbsolute, join } from "node:path";
import type { Kernel, PreparedPython } from "../kernel.ts";
import { PipeKernel } from "../pipe_kernel.ts";
import { unpackSidecar } from "./unpack.ts";

/**
 * Starts an IPython kernel that works in `cwd`, and runs no code from there until a cell asks.
 * Rejects with a `kernel_unavailable` failure that ends with what Python said.
 */
export async function startSidecar(python: PreparedPython, cwd: string): Promise<Kernel> {
  return await PipeKernel.start({
    executable: python.executable,
    args: [join(await unpackSidecar(), "launch.py")],
    cwd,
    umask: python.umask,
    env: sidecarEnvironment(python),
  });
}

function sidecarEnvironment({ env: given, supplement }: PreparedPython): Record<string, string> {
  const env: Record<string, string> = {
    ...given,
    // On Windows `subprocess` expects a child Python to write the code page. What that lacks must not end the child.
    PYTHONIOENCODING: Deno.build.os === "windows" ? given.PYTHONIOENCODING ?? ":backslashreplace" : "utf-8",
    // So that C's printf, and the prints of a worker process, show in the cell that causes them.
    PYTHONUNBUFFERED: "1",
    NOTEBENCH_HOST_PID: String(Deno.pid),
  };
  if (supplement) env.NOTEBENCH_SUPPLEMENT = supplement;
  // A relative or empty entry points into the notebook's folder, so the kernel adds those only once it has started.
  const entries = given.PYTHONPATH ? given.PYTHONPATH.split(delimiter) : [];
  if (!entries.every(isAbsolute)) {
    env.PYTHONPATH = entries.filter(isAbsolute).join(delimiter);
    env.NOTEBENCH_PYTHONPATH = entries.filter((entry) => !isAbsolute(entry)).join(delimiter);
  }
  return env;
}
