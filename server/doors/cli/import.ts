import { requireNotebookName } from "../../live/files.ts";
import { describeImported, importScript, notebookNameFor } from "../../operations/import_script.ts";
import { locateNotebook } from "./local_notebook.ts";
import type { SharedOptions } from "./options.ts";

export async function importCommand(given: string, options: SharedOptions & { output?: string }): Promise<number> {
  const { client, resolve } = locateNotebook(notebookNameFor(given), options, "import", { mayBeAbsent: true });
  const { files } = client.root;
  const wanted = options.output ?? notebookNameFor(given);
  const key = requireNotebookName(wanted, resolve(wanted));
  console.log(describeImported(key, await importScript({ files, key: resolve(given) }, { files, key }, "--output")));
  return 0;
}
