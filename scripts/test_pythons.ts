import { ensureVenv } from "./python_env.ts";

export const ANALYSIS_PACKAGES: string[] = [
  "ipython",
  "duckdb",
  "jinja2",
  "matplotlib",
  "pandas",
  "polars",
  "pyarrow",
  "scikit-learn",
  "statsmodels",
];

/** Makes the Python environments that the tests run in. */
export async function ensureTestPythons(): Promise<void> {
  await ensureVenv("python", [
    "ipython",
    "ipykernel",
    "nbclient",
    "nbformat",
    "jupytext",
    "altair",
    "ipywidgets",
    "matplotlib",
    "pandas",
    "plotly",
    "tqdm",
    "uv",
  ]);
  await ensureVenv("analysis", ANALYSIS_PACKAGES);
  await ensureVenv("ipython", ["ipython"]);
  await ensureVenv("polars", ["ipython", "polars"]);
  await ensureVenv("scripted", ["ipython", "bokeh", "folium", "sympy"]);
  await ensureVenv("ipython8", ["ipython==8.39.0"], await oldestPython());
}

/** The oldest supported Python that is on PATH or under pyenv, if any is older than 3.14. */
async function oldestPython(): Promise<string | undefined> {
  for (const version of ["3.10", "3.11", "3.12", "3.13"]) {
    const found = await firstLine(`python${version}`, ["-c", "import sys, ensurepip; print(sys.executable)"]) ??
      await firstLine("pyenv", ["whence", "--path", `python${version}`]);
    if (found) return found;
  }
}

async function firstLine(program: string, args: string[]): Promise<string | undefined> {
  try {
    const { success, stdout } = await new Deno.Command(program, { args }).output();
    return success ? new TextDecoder().decode(stdout).split(/\r?\n/)[0] : undefined;
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return undefined;
    throw error;
  }
}

if (import.meta.main) await ensureTestPythons();
