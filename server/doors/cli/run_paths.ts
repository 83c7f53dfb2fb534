/** Where `notebench run` reads, works and writes. */
import { resolve } from "node:path";
import type { Client } from "../../clients/client.ts";
import type { Parameters } from "../../common/notebook/parameter_code.ts";
import { requireReplaceable } from "../../export/export_file.ts";
import { isFolder } from "../../files/lenient.ts";
import { isNotebookName } from "../../live/files.ts";
import { locateNotebook } from "./local_notebook.ts";
import { usage } from "./options.ts";
import type { RunOptions } from "./run_options.ts";
import { fillPath } from "./run_parameters.ts";

export interface RunPaths {
  readonly client: Client;
  /** For standard input, a name in the working folder, by which a Python is chosen. */
  readonly input: string;
  readonly readsStdin: boolean;
  /** Undefined if the result is printed or dropped. */
  readonly output?: string;
  readonly prints: boolean;
}

export async function runPaths(operands: string[], options: RunOptions, parameters: Parameters): Promise<RunPaths> {
  if (operands.length > 2) throw usage(`Unexpected argument '${operands[2]}'.`);
  if (operands.length > 1 && options.output !== undefined) {
    throw usage("Name the output once: as OUT, or with --output.");
  }
  // `IN OUT` is papermill's form, and gets its rules for names and for the working folder.
  const isPapermills = operands.length > 1;
  const [given, wanted = options.output] = isPapermills ? operands.map((path) => fillPath(path, parameters)) : operands;
  const remote = [given, wanted].find((path) => /^[a-z][a-z\d+]+:\/\//i.test(path ?? ""));
  if (remote) throw usage(`run reads and writes files, not ${remote.split("//")[0]}// addresses. Pipe through "-".`);
  const { kernel, cwd = isPapermills ? "." : undefined } = options;
  if (cwd !== undefined && !isFolder(cwd)) throw usage(`--cwd ${JSON.stringify(cwd)} is not a folder.`);
  const readsStdin = given === "-";
  const located = locateNotebook(readsStdin ? "stdin.ipynb" : given, options, "run", {
    mayBeAbsent: readsStdin,
    kernel,
    workFolder: cwd && resolve(cwd),
  });
  const { client, path: input } = located;
  if (options.cwd && client.grant.gateway) throw usage("--cwd cannot choose a folder on a gateway.");
  const prints = wanted === "-" || wanted === "/dev/stdout" || (readsStdin && wanted === undefined);
  const output = prints || wanted === "/dev/null" ? undefined : wanted === undefined ? input : located.resolve(wanted);
  if (parameters.size > 0 && output === input && !isPapermills && !readsStdin) {
    throw usage("Parameters need another file for the result. Name it after the notebook, or with --output.");
  }
  if (output !== undefined && output !== input) {
    if (!isNotebookName(wanted!)) throw usage('The output is a notebook, ending in .ipynb, or "-".');
    await requireReplaceable(client.root.files, output);
  }
  return { client, input, readsStdin, output, prints };
}
