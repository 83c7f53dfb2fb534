import { existsSync } from "node:fs";
import { join } from "node:path";
import { PROJECT } from "../../scripts/project.ts";
import { venvFolder, venvProgram } from "../../scripts/python_env.ts";

export { PROJECT };

/** IPython 9 with ipykernel, nbformat, pandas and the chart libraries. `deno task test` makes it. */
export const PYTHON = venvProgram(venvFolder("python"), "python");

/** IPython with pandas, polars, Arrow, DuckDB, scikit-learn, statsmodels and matplotlib. */
export const ANALYSIS_PYTHON = venvProgram(venvFolder("analysis"), "python");

/** A folder of public notebooks that is kept outside the repository. Tests that need it show as ignored without it. */
export const CORPUS = Deno.env.get("NOTEBENCH_CORPUS") ?? "";
export const NO_CORPUS = CORPUS === "";
if (!NO_CORPUS && !existsSync(join(CORPUS, "manifest.tsv"))) {
  throw new Error(`NOTEBENCH_CORPUS is "${CORPUS}", which has no manifest.tsv`);
}

export function corpusNotebooks(): string[] {
  return [...Deno.readDirSync(CORPUS)].filter((entry) => entry.isDirectory).flatMap(({ name: source }) =>
    [...Deno.readDirSync(join(CORPUS, source))]
      .filter(({ name }) => name.endsWith(".ipynb"))
      .map(({ name }) => join(CORPUS, source, name))
  ).sort();
}
