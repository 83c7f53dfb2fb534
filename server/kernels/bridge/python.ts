/** Finding a Python for the bridge itself, which need not be the kernel's. */
import { finishedBuild, jupyterClientShelf } from "../python/built.ts";
import { activeEnvironments, namedInterpreter, workFolderOf } from "../python/environments.ts";
import { ensureManagedEnvironment } from "../python/install/managed.ts";
import { canInstallOn, supplyJupyterClient } from "../python/install/supplement.ts";
import { type Interpreter, isPythonTooOld, jupyterClientMajor, lookAt } from "../python/interpreter.ts";
import { interpreterIn } from "../python/layout.ts";
import { without } from "../python/platform.ts";
import { probe } from "../python/probe.ts";
import type { OnProgress, PythonRequest } from "../python/request.ts";
import { pythonsIn, searchFolders } from "../python/search_path.ts";

export interface BridgePython {
  readonly executable: string;
  /** A folder with jupyter_client, where the interpreter has none. */
  readonly supplement?: string;
}

/** Provisioners, which the bridge goes through, came with jupyter_client 7. */
const OLDEST_JUPYTER_CLIENT = 7;

/** The first that has jupyter_client, or else the first that it can be supplied to. `nearest` are tried first. */
export async function bridgePython(
  request: PythonRequest,
  nearest: (string | undefined)[],
  onProgress: OnProgress,
): Promise<BridgePython> {
  const workFolder = workFolderOf(request);
  // The bridge ignores it, since it is meant for the kernel.
  const env = without(request.env, "PYTHONPATH");
  const interpreters = [
    ...nearest,
    request.python && namedInterpreter(request.python, request),
    ...activeEnvironments(env).map(interpreterIn),
    ...pythonsIn(searchFolders(env), env, workFolder),
  ].flatMap((executable) => executable ? lookAt(executable, env, workFolder) : []);

  const ready = interpreters.map(ifReady).find(Boolean);
  if (ready) return ready;
  for (const interpreter of interpreters) {
    const probed = await probe(interpreter).catch(() => undefined);
    if (probed && !isPythonTooOld(probed) && canInstallOn(probed)) return await supplied(probed, onProgress);
  }
  const managed = lookAt(await ensureManagedEnvironment(env, workFolder, onProgress), env, workFolder);
  return ifReady(managed) ?? await supplied(await probe(managed), onProgress);
}

function ifReady(interpreter: Interpreter): BridgePython | undefined {
  const { executable, probe } = interpreter;
  if (isPythonTooOld(interpreter)) return undefined;
  if (jupyterClientMajor(interpreter) >= OLDEST_JUPYTER_CLIENT) return { executable };
  const supplement = probe && finishedBuild(jupyterClientShelf(probe.tag));
  return supplement ? { executable, supplement } : undefined;
}

async function supplied(probed: Interpreter, onProgress: OnProgress): Promise<BridgePython> {
  return ifReady(probed) ??
    { executable: probed.executable, supplement: await supplyJupyterClient(probed, onProgress) };
}
