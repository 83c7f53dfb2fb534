/** Starts an installed kernelspec as it is written, behind a Python process that speaks the sidecar's protocol. */
import { dirname, join } from "node:path";
import { runtimeFolder } from "../../system/home.ts";
import type { Kernel } from "../kernel.ts";
import { PipeKernel } from "../pipe_kernel.ts";
import { activatedEnv } from "../python/activate.ts";
import { workFolderOf } from "../python/environments.ts";
import { lookAt } from "../python/interpreter.ts";
import { type Kernelspec, startsPythonDirectly } from "../python/kernelspecs.ts";
import { interpreterIn } from "../python/layout.ts";
import { normalizeEnv } from "../python/platform.ts";
import type { OnProgress, PythonRequest } from "../python/request.ts";
import { unpackSidecar } from "../sidecar/unpack.ts";
import { bridgePython } from "./python.ts";
import { BRIDGE_SOURCES } from "./sources.ts";

/** `program` is the first word of the kernelspec's command, as a path. */
export async function launchBridged(
  given: PythonRequest,
  spec: Kernelspec,
  program: string,
  onProgress: OnProgress,
): Promise<Kernel> {
  const request = { ...given, env: normalizeEnv(given.env) };
  const cwd = request.startFolder ?? workFolderOf(request);
  const ownPython = startsPythonDirectly(spec) ? program : spec.prefix && interpreterIn(spec.prefix);
  const { executable, supplement } = await bridgePython(request, [ownPython], onProgress);
  const env = { ...request.env, ...spec.env };
  const settings = {
    folder: dirname(spec.file),
    argv: [program, ...spec.argv.slice(1)],
    supplement,
    hostPid: Deno.pid,
    connectionFile: join(runtimeFolder(), `connection-${crypto.randomUUID()}.json`),
  };
  const command = {
    executable,
    // With -E, variables such as PYTHONPATH pass through to the kernel and leave the bridge alone.
    args: ["-E", join(await unpackSidecar(BRIDGE_SOURCES), "bridge.py")],
    cwd,
    umask: request.umask,
    env: {
      ...ownPython ? activatedEnv(lookAt(ownPython, env, cwd)) : env,
      JPY_SESSION_NAME: request.notebookPath,
      NOTEBENCH_BRIDGE: JSON.stringify(settings),
    },
  };
  const start = (): Promise<Kernel> => PipeKernel.start(command, { program, title: spec.displayName });
  // jupyter_client picks free ports and lets go of them, so another program can take one before the kernel binds it.
  return await start().catch((error) =>
    /Address (already )?in use/i.test(error.message) ? start() : Promise.reject(error)
  );
}
