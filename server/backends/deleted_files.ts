/** Deletes files that are not notebooks so that history can bring them back. */
import { Failure } from "../common/failure.ts";
import { createFile } from "../files/atomic.ts";
import {
  discardKept,
  keepFile,
  keepLocalFile,
  keptFile,
  restoreLocalFile,
  tooLargeToKeep,
} from "../history/deleted_files.ts";
import { History } from "../history/history.ts";
import type { Action } from "../history/record.ts";
import { readDeleted } from "../history/retention.ts";
import { type Files, isNotebookName, pathTaken } from "../live/files.ts";
import { DiskFiles } from "./disk/disk_files.ts";

/** A Jupyter server gives and takes a file in one piece of JSON, which has to fit in memory. */
const SERVER_FILE_LIMIT = 50_000_000;

/** Gives the history entry that undoes it. The file goes only once its copy and that entry are safe. */
export async function deleteKeeping(files: Files, key: string, action: Action): Promise<number> {
  const record = (deleted: string): Promise<number> => new History(key).recordFile(action, { deleted });
  if (!(files instanceof DiskFiles)) {
    if ((await files.stat(key))!.size > SERVER_FILE_LIMIT) throw tooLargeToKeep(SERVER_FILE_LIMIT);
    return await files.remove(
      key,
      async (bytes) => record(await keepFile(key, (path) => createFile(path, [bytes], 0o600))),
    );
  }
  await files.requireRemovable(key);
  const before = Deno.lstatSync(key);
  const copy = await keepLocalFile(key);
  try {
    const now = Deno.lstatSync(key);
    if (now.ino !== before.ino || now.size !== before.size || Number(now.mtime) !== Number(before.mtime)) {
      throw new Failure("locked", "Another program is writing the file. Try again when it has finished.");
    }
    const entry = await record(copy);
    await files.discard(key);
    return entry;
  } catch (error) {
    discardKept(copy);
    throw error;
  }
}

/** Gives false, having done nothing, if the path is taken. */
async function putBack(files: Files, key: string, copy: string): Promise<boolean> {
  if (isNotebookName(copy)) {
    const { bytes, mode } = await readDeleted(copy);
    return await files.create(key, bytes, mode);
  }
  return files instanceof DiskFiles
    ? await restoreLocalFile(copy, key, files.umask)
    : await files.create(key, await Deno.readFile(keptFile(copy)));
}

/** For a notebook too. It is then a new file: the history of its old name stays with that name. */
export async function restoreElsewhere(files: Files, key: string, copy: string): Promise<void> {
  if (!await putBack(files, key, copy)) throw pathTaken();
  discardKept(copy);
}

export async function undeleteFile(files: Files, key: string, copy: string, action: Action): Promise<void> {
  if (!await putBack(files, key, copy)) throw pathTaken();
  await new History(key).recordFile(action, { undeleted: copy });
  discardKept(copy);
}
