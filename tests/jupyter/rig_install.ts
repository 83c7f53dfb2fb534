/** The real Jupyter programs that the tests run, in .cache/. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { PINNED_ENV, venvFolder, venvProgram } from "../../scripts/python_env.ts";
import { run } from "../../scripts/run.ts";
import { ensureTestPythons } from "../../scripts/test_pythons.ts";
import { uvSettings } from "../../server/kernels/python/install/pip_settings.ts";

const SERVER = ["jupyter_server", "ipykernel"];

const ENVIRONMENTS = {
  /** Jupyter Server with no extension. */
  plain: SERVER,
  /** JupyterLab with jupyter-collaboration. */
  lab: [...SERVER, "jupyterlab", "jupyter-collaboration"],
  remote: [...SERVER, "jupyter_kernel_gateway", "jupyterhub"],
  /** Jupyter Server, with widgets that bring their own JavaScript. */
  widgets: [...SERVER, "ipywidgets", "anywidget", "ipyleaflet", "ipympl", "plotly"],
};

export type Flavour = keyof typeof ENVIRONMENTS;

/** JupyterHub's own proxy, run by Deno so that the tests need no Node. */
export const HUB_PROXY = [
  "--quiet",
  "--no-config",
  `--lock=${join(import.meta.dirname!, "hub_proxy.lock")}`,
  "--frozen",
  "npm:configurable-http-proxy@5.3.0",
];

export function jupyterPython(flavour: Flavour): string {
  return venvProgram(venvFolder(`jupyter-${flavour}`), "python");
}

/** uv takes a fraction of pip's time, and next to none where the packages are there. */
export async function installJupyters(): Promise<void> {
  await ensureTestPythons();
  const [uv, python] = ["uv", "python"].map((name) => venvProgram(venvFolder("python"), name));
  const { env, args } = uvSettings({ ...Deno.env.toObject(), ...PINNED_ENV });
  const filled = (Object.keys(ENVIRONMENTS) as Flavour[]).map(async (flavour) => {
    const target = jupyterPython(flavour);
    if (!existsSync(target)) await run(uv, ["venv", "--quiet", "--python", python, venvFolder(`jupyter-${flavour}`)]);
    await run(uv, ["pip", "install", "--quiet", "--python", target, ...args, ...ENVIRONMENTS[flavour]], { env });
  });
  await Promise.all([...filled, run(Deno.execPath(), ["cache", ...HUB_PROXY])]);
}
