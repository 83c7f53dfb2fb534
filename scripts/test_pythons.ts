import { ensureVenv } from "./python_env.ts";

/** Makes the Python environments that the tests run in. */
export async function ensureTestPythons(): Promise<void> {
  await ensureVenv("python", [
    "ipython>=9,<10",
    "ipykernel==7.4.0",
    "nbclient==0.11.0",
    "nbformat",
    "altair",
    "ipywidgets",
    "matplotlib",
    "pandas",
    "plotly",
    "tqdm",
    "uv",
  ]);
}

if (import.meta.main) await ensureTestPythons();
