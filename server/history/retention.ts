/** Keeps deleted files for a time, and the history of all notebooks together within bounds. */
import { join } from "node:path";
import { Failure } from "../common/failure.ts";
import { createFile } from "../files/atomic.ts";
import { exists, ifExists } from "../files/stat.ts";
import { dataPath, makePrivateFolder } from "../system/home.ts";
import { attachmentFolder } from "./attachments.ts";
import { dropAllOutputs, isRecentDeletion } from "./compaction.ts";
import { sweepCopies } from "./copies.ts";
import { KEEP_DELETED_MS } from "./lines.ts";
import { editLog } from "./log.ts";

const TOTAL_LIMIT = 1_000_000_000;

/** Added to the name of a deleted file's copy, for the note of the key that it had. */
export const ORIGIN_ENDING = ".origin";

export function deletedPath(name: string): string {
  return dataPath("history", "deleted", name);
}

export function goneForGood(): Failure {
  return new Failure(
    "not_found",
    "That file is no longer kept: 30 days have passed, or it came back under another name. Look in version control.",
  );
}

/** Gives the name under which {@link readDeleted} finds the copy. */
export async function keepDeleted(bytes: Uint8Array, mode?: number): Promise<string> {
  const name = `${crypto.randomUUID()}.ipynb`;
  await createFile(join(makePrivateFolder(dataPath("history", "deleted")), name), [bytes], mode);
  return name;
}

export async function readDeleted(name: string): Promise<{ bytes: Uint8Array; mode?: number }> {
  const path = deletedPath(name);
  if (exists(path)) return { bytes: await Deno.readFile(path), mode: Deno.statSync(path).mode ?? undefined };
  throw goneForGood();
}

/**
 * Drops deleted files that are past their time. While all logs together are too large, those longest unused lose their
 * outputs, and if that is not enough, all but their deletions.
 */
export async function sweepHistory(
  folder: string = dataPath("history"),
  totalLimit: number = TOTAL_LIMIT,
): Promise<void> {
  for (const { path, time } of itemsIn(join(folder, "deleted"))) {
    if (Date.now() - time > KEEP_DELETED_MS) Deno.removeSync(path, { recursive: true });
  }
  sweepCopies(folder);
  const logs = itemsIn(folder).filter(({ path }) => path.endsWith(".jsonl")).sort((a, b) => b.time - a.time);
  let excess = logs.reduce((sum, { path }) => sum + sizeOfLog(path), -totalLimit);
  for (const { path, time } of logs.toReversed()) {
    if (excess <= 0) return;
    excess -= sizeOfLog(path);
    // A log that is locked, gone or of a later format must not keep the others from being swept.
    await editLog(path, (lines) => dropAllOutputs(path, lines)).then(() => Deno.utime(path, new Date(), new Date(time)))
      .catch(() => {});
    excess += sizeOfLog(path);
  }
  let total = 0;
  for (const { path } of logs) {
    total += sizeOfLog(path);
    if (total > totalLimit) await editLog(path, (lines) => lines.filter(isRecentDeletion)).catch(() => {});
  }
}

function sizeOfLog(path: string): number {
  const own = ifExists(() => Deno.statSync(path))?.size ?? 0;
  return itemsIn(attachmentFolder(path)).reduce((sum, { size }) => sum + size, own);
}

function itemsIn(folder: string): { path: string; size: number; time: number }[] {
  return (ifExists(() => [...Deno.readDirSync(folder)]) ?? []).flatMap(({ name }) => {
    const path = join(folder, name);
    const info = ifExists(() => Deno.statSync(path));
    return info ? [{ path, size: info.size, time: Number(info.mtime) }] : [];
  });
}
