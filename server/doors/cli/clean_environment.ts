import { dirname } from "node:path";
import { DiskStore } from "../../backends/disk/disk_store.ts";
import { Failure } from "../../common/failure.ts";
import { blockOf } from "../../common/notebook/script_block.ts";
import { makeDeclaredEnvironment } from "../../kernels/python/install/declared.ts";
import { normalizeEnv } from "../../kernels/python/platform.ts";
import { dataPath, makePrivateFolder } from "../../system/home.ts";
import type { LocalNotebook } from "./local_notebook.ts";

/** Does the work with the interpreter of a new environment, made from the notebook's block and removed afterwards. */
export async function inCleanEnvironment<T>(
  { client, path }: LocalNotebook,
  onProgress: (message: string) => void,
  work: (interpreter: string) => Promise<T>,
): Promise<T> {
  if (client.grant.gateway) throw new Failure("invalid_arguments", "--clean cannot make an environment on a gateway.");
  const block = blockOf(await new DiskStore(path).snapshot());
  if (block === undefined) {
    throw new Failure(
      "invalid_arguments",
      '--clean needs a Python notebook with a "# /// script" block. `notebench deps --write` adds one.',
    );
  }
  // Not in the temporary folder, where programs may be forbidden to run.
  const folder = await Deno.makeTempDir({ dir: makePrivateFolder(dataPath("python", "clean")) });
  try {
    const place = { env: normalizeEnv(client.grant.env), workFolder: dirname(path), onProgress };
    return await work(await makeDeclaredEnvironment(block, folder, place));
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}
