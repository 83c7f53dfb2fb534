/** The `kernel` that was last asked for on each notebook. One file each, so that processes never undo each other. */
import { attempt, readRecord, writeWhole } from "../../files/lenient.ts";
import { dataPath } from "../../system/home.ts";
import { digest } from "../../common/notebook/digest.ts";

function fileFor(notebookPath: string): string {
  return dataPath("python", "kernels", `${digest(notebookPath, 40)}.json`);
}

export function rememberedKernel(notebookPath: string): string | undefined {
  const kernel = readRecord(fileFor(notebookPath))?.kernel;
  return typeof kernel === "string" ? kernel : undefined;
}

/** `kernel` is a kernelspec's name or an absolute path, since clients differ in their roots. Undefined forgets. */
export function setRememberedKernel(notebookPath: string, kernel: string | undefined): void {
  if (kernel === undefined) attempt(() => Deno.removeSync(fileFor(notebookPath)));
  else writeWhole(fileFor(notebookPath), JSON.stringify({ notebookPath, kernel }));
}
