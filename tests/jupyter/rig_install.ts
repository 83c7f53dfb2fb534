/** The Python environments, in .cache/, that hold real Jupyter servers. */
import { ensureVenv } from "../../scripts/python_env.ts";

const SERVER = ["jupyter_server==2.21.3", "ipykernel==7.4.0"];

const ENVIRONMENTS = {
  /** Jupyter Server with no extension. */
  plain: SERVER,
  /** JupyterLab with jupyter-collaboration. */
  lab: [...SERVER, "jupyterlab==4.7.0", "jupyter-collaboration==5.0.4"],
};

export type Flavour = keyof typeof ENVIRONMENTS;

/** Gives the environment's interpreter. */
export function ensureJupyter(flavour: Flavour): Promise<string> {
  return ensureVenv(`jupyter-${flavour}`, ENVIRONMENTS[flavour]);
}

export async function ensureJupyters(): Promise<void> {
  await Promise.all([ensureJupyter("plain"), ensureJupyter("lab")]);
}

if (import.meta.main) await ensureJupyters();
