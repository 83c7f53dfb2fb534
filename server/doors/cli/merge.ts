import { dirname } from "node:path";
import { Git } from "../../git/git.ts";
import { describeResolution, resolveFile } from "../../git/resolve.ts";
import { locateNotebook } from "./local_notebook.ts";
import type { SharedOptions } from "./options.ts";
import { printable } from "./print_diff.ts";

export async function mergeCommand(given: readonly string[], options: SharedOptions): Promise<number> {
  let status = 0;
  for (const name of given) {
    const { client, path } = locateNotebook(name, options, "merge");
    const resolution = await resolveFile(client.root.files, path, new Git(dirname(path)));
    console.log(printable(describeResolution(name, resolution)));
    if (resolution.conflicts.length > 0) status = 1;
  }
  return status;
}
