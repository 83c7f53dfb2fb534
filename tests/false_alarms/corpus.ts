import { dirname, join } from "node:path";
import { CORPUS, PYTHON } from "../support/paths.ts";
import { textOf } from "./changes.ts";

export const codeCells = ({ cells }) => cells.filter(({ cell_type }) => cell_type === "code");
export const filesIn = (folder) => [...Deno.readDirSync(folder)].map(({ name }) => name).sort();
export const hasRaised = ({ outputs }) => outputs?.some(({ output_type }) => output_type === "error");
export const expectError = (cell) =>
  cell.metadata.tags = [...new Set([...cell.metadata.tags ?? [], "raises-exception"])];

export const scratchEnv = (scratch) => ({
  NOTEBENCH_HOME: join(scratch, "home"),
  NOTEBENCH_PYTHON: PYTHON,
  IPYTHONDIR: join(scratch, "ipython"),
  JUPYTER_DATA_DIR: join(scratch, "jupyter"),
});

/** A folder for that notebook to run in, which holds only the images of its source. */
export function emptyFolderFor(name, scratch) {
  const [folder, source] = [join(scratch, "notebooks", name), join(CORPUS, dirname(name))];
  Deno.mkdirSync(folder, { recursive: true });
  for (const file of filesIn(folder)) Deno.removeSync(join(folder, file), { recursive: true });
  for (const file of filesIn(source).filter((file) => file.endsWith(".png"))) {
    Deno.copyFileSync(join(source, file), join(folder, file));
  }
  return folder;
}

/** By name. */
export function pythonNotebooks() {
  const names = filesIn(CORPUS).filter((source) => !source.includes(".")).flatMap((source) =>
    filesIn(join(CORPUS, source)).filter((file) => file.endsWith(".ipynb")).map((file) => `${source}/${file}`)
  );
  return new Map(names.flatMap((name) => {
    const notebook = JSON.parse(Deno.readTextFileSync(join(CORPUS, name)));
    const language = notebook.metadata?.kernelspec?.language ?? notebook.metadata?.language_info?.name ?? "python";
    const sources = notebook.cells ? codeCells(notebook).map(({ source }) => textOf(source)) : [];
    // An installer would change the environment that the tests share.
    const isWanted = language === "python" && sources.some(Boolean) && !/\b(pip|conda) install/.test(sources.join());
    return isWanted ? [[name, notebook]] : [];
  }));
}
