/** What can be done to a notebook's file as a whole. None of it overwrites, and none needs the file to be valid. */
import { dirname } from "node:path";
import { Failure } from "../failure.ts";
import { claimPath, createFile, syncFolder, withLock } from "../files/atomic.ts";
import { fill } from "../files/blocks.ts";
import { exists, hasSignature } from "../files/stat.ts";
import { moveRememberedKernel } from "../kernels/python/mod.ts";
import { statNotebook } from "./disk_store.ts";
import { logPathFor, moveLog } from "./history/log.ts";
import type { Action } from "./history/record.ts";
import { keepDeleted, readDeleted } from "./history/retention.ts";
import type { LiveNotebook } from "./live_notebook.ts";
import type { Workspace } from "./workspace.ts";

export function pathTaken(): Failure {
  return new Failure("already_exists", "A file has that name already, and was left alone. Choose another, or move it.");
}

export function copyNotebook(notebook: LiveNotebook, to: string): Promise<void> {
  return notebook.document.exclusively(async () => {
    // The copy is as private as the original, but its owner may write to it.
    const mode = (statNotebook(notebook.path).mode ?? 0o666) | 0o200;
    if (!await createFile(to, [await Deno.readFile(notebook.path)], mode)) throw pathTaken();
  });
}

/** Says whether a kernel had to be stopped, because its working folder would no longer be the notebook's. */
export async function renameNotebook(
  workspace: Workspace,
  notebook: LiveNotebook,
  to: string,
  action: Action,
): Promise<boolean> {
  const from = notebook.path;
  await notebook.document.exclusively(async () => {
    statNotebook(from);
    if (!await claimPath(to, () => Deno.rename(from, to))) throw pathTaken();
    workspace.rename(notebook, to);
    await syncFolder(dirname(to));
    await moveRememberedKernel(from, to);
    const shift = await moveLog(logPathFor(from), logPathFor(to));
    const undoes = action.undoes && action.undoes + shift;
    await notebook.document.history.recordFile({ ...action, undoes }, { renamedFrom: from });
  });
  if (dirname(from) === dirname(to) || !notebook.slot.isOccupied) return false;
  await notebook.stopKernel("was shut down when the notebook moved to another folder");
  return true;
}

/** Gives the history entry that undoes it. The file goes only once its copy and that entry are safe. */
export async function deleteNotebook(notebook: LiveNotebook, action: Action): Promise<number> {
  statNotebook(notebook.path);
  await notebook.stopKernel("was shut down when the notebook was deleted");
  const { document } = notebook;
  return await document.exclusively(() =>
    withLock(notebook.path, async ({ path, file, info }) => {
      const deleted = await keepDeleted(await fill(file, new Uint8Array(info.size)), info.mode ?? undefined);
      if (!hasSignature(path, info)) throw new Failure("locked", "Another program is saving the notebook. Try again.");
      const entry = await document.history.recordFile(action, { deleted });
      Deno.removeSync(path);
      document.forget();
      return entry;
    })
  );
}

export function undeleteNotebook({ document, path }: LiveNotebook, copy: string, action: Action): Promise<void> {
  return document.exclusively(async () => {
    if (exists(path)) throw pathTaken();
    const { bytes, mode } = await readDeleted(copy);
    if (!await createFile(path, [bytes], mode)) throw pathTaken();
    document.forget();
    await document.history.recordFile(action, { undeleted: copy });
  });
}
