/** Keeps deleted notebooks for a time, and the history of all notebooks together within bounds. */
import { join } from "node:path";
import { Failure } from "../common/failure.ts";
import { createFile } from "../files/atomic.ts";
import { exists, ifExists } from "../files/stat.ts";
import { dataPath, makePrivateFolder } from "../system/home.ts";
import { attachmentFolder } from "./attachments.ts";
import { emptyLog, KEEP_DELETED_MS } from "./log.ts";

const TOTAL_LIMIT = 1_000_000_000;

/** Gives the name under which {@link readDeleted} finds the copy. */
export async function keepDeleted(bytes: Uint8Array, mode?: number): Promise<string> {
  const name = `${crypto.randomUUID()}.ipynb`;
  await createFile(join(makePrivateFolder(dataPath("history", "deleted")), name), [bytes], mode);
  return name;
}

export async function readDeleted(name: string): Promise<{ bytes: Uint8Array; mode?: number }> {
  const path = dataPath("history", "deleted", name);
  if (exists(path)) return { bytes: await Deno.readFile(path), mode: Deno.statSync(path).mode ?? undefined };
  throw new Failure("not_found", "That notebook was deleted over 30 days ago and is gone. Look in version control.");
}

/** Drops deleted notebooks that are past their time, and the logs longest unused while all together are too large. */
export async function sweepHistory(
  folder: string = dataPath("history"),
  totalLimit: number = TOTAL_LIMIT,
): Promise<void> {
  for (const { path, time } of filesIn(join(folder, "deleted"))) {
    if (Date.now() - time > KEEP_DELETED_MS) Deno.removeSync(path);
  }
  let total = 0;
  for (const { path, size } of filesIn(folder).sort((a, b) => b.time - a.time)) {
    total += filesIn(attachmentFolder(path)).reduce((sum, attachment) => sum + attachment.size, size);
    // A log that is locked, gone or of a later format must not keep the older ones from being swept.
    if (total > totalLimit && path.endsWith(".jsonl")) await emptyLog(path).catch(() => {});
  }
}

function filesIn(folder: string): { path: string; size: number; time: number }[] {
  return (ifExists(() => [...Deno.readDirSync(folder)]) ?? []).flatMap(({ name }) => {
    const path = join(folder, name);
    const info = ifExists(() => Deno.statSync(path));
    return info?.isFile ? [{ path, size: info.size, time: Number(info.mtime) }] : [];
  });
}
