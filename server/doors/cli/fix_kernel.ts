import { fixKernelspec } from "../../live/kernel_choice.ts";
import { LiveNotebook } from "../../live/live_notebook.ts";
import { missingKernelspecText } from "../../live/missing_kernelspec.ts";
import { locateNotebook } from "./local_notebook.ts";
import type { SharedOptions } from "./options.ts";

export async function fixKernelCommand(given: readonly string[], options: SharedOptions): Promise<number> {
  for (const name of given) {
    const { client, path } = locateNotebook(name, options, "fix-kernel");
    console.log(`${name} ${await fixKernelspec(new LiveNotebook(path, client.root), client)}`);
  }
  return 0;
}

/** For a command that has started a kernel for the notebook. */
export function warnOfMissingKernelspec({ missingKernelspec }: LiveNotebook, path: string): void {
  if (!missingKernelspec) return;
  const word = /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
  console.error(missingKernelspecText(missingKernelspec, path, `notebench fix-kernel ${word}`));
}
