import { join } from "node:path";
import { CORPUS } from "../support/paths.ts";
import { textOf } from "./changes.ts";

export const codeCells = ({ cells }) => cells.filter(({ cell_type }) => cell_type === "code");
export const filesIn = (folder) => [...Deno.readDirSync(folder)].map(({ name }) => name).sort();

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
