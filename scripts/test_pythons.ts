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

/** The packages of the Python environments that the tests run in, by name. */
export const TEST_ENVIRONMENTS: Record<string, string[]> = {
  python: [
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
  ],
  analysis: ANALYSIS_PACKAGES,
  ipython: ["ipython"],
  polars: ["ipython", "polars"],
  sqlalchemy: ["ipython", "sqlalchemy"],
  scripted: ["ipython", "bokeh", "folium", "sympy"],
};

export async function ensureTestPythons(): Promise<void> {
  for (const [name, packages] of Object.entries(TEST_ENVIRONMENTS)) await ensureVenv(name, packages);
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
