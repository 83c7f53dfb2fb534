/** A real Kernel Gateway and JupyterHub, in .cache/. */
import { dirname } from "node:path";
import { ensureVenv } from "../../scripts/python_env.ts";
import { run } from "../../scripts/run.ts";
import { uvSettings } from "../../server/kernels/python/install/pip_settings.ts";

const PACKAGES = ["jupyter_server==2.21.3", "ipykernel==7.4.0", "jupyter_kernel_gateway==3.0.1", "jupyterhub==6.1.1"];

/** JupyterHub's own proxy, run by Deno so that the tests need no Node. */
export const HUB_PROXY = ["--quiet", "--no-config", "--no-lock", "npm:configurable-http-proxy@5.3.0"];

/** Gives the environment's interpreter. uv fills it in a fifth of the time that pip takes. */
export async function ensureRemotePython(): Promise<string> {
  const python = await ensureVenv("jupyter-remote", ["uv"]);
  const { env, args } = uvSettings(Deno.env.toObject());
  await run(`${dirname(python)}/uv`, ["pip", "install", "--quiet", "--python", python, ...args, ...PACKAGES], { env });
  return python;
}

export async function ensureKernelPrograms(): Promise<void> {
  await Promise.all([ensureRemotePython(), run(Deno.execPath(), ["cache", ...HUB_PROXY])]);
}

if (import.meta.main) await ensureKernelPrograms();
