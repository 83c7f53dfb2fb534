/** What can be done to a notebook's file as a whole. None of it overwrites, and none needs the file to be valid. */
import { dirname, join } from "node:path";
import { Failure } from "../failure.ts";
import { claimPath, createFile, syncFolder, withLock } from "../files/atomic.ts";
import { fill } from "../files/blocks.ts";
import { exists, hasSignature } from "../files/stat.ts";
import { moveRememberedKernel } from "../kernels/python/mod.ts";
import { statNotebook } from "./disk_store.ts";
import { findNotebooks } from "./find_notebooks.ts";
import { logPathFor, moveLog } from "./history/log.ts";
import type { Action } from "./history/record.ts";
import { keepDeleted, readDeleted } from "./history/retention.ts";
import type { LiveNotebook } from "./live_notebook.ts";
import type { Root } from "./root.ts";
import type { Workspace } from "./workspace.ts";

export function pathTaken(): Failure {
  return new Failure("already_exists", "A file has that name already, and was left alone. Choose another, or move it.");
}

/** A copy is as private as its original, but its owner may write to it. */
export function modeForCopy(path: string): number {
  return (statNotebook(path).mode ?? 0o666) | 0o200;
}

export function copyNotebook(notebook: LiveNotebook, to: string): Promise<void> {
  return notebook.document.exclusively(async () => {
    const mode = modeForCopy(notebook.path);
    if (!await createFile(to, [await Deno.readFile(notebook.path)], mode)) throw pathTaken();
  });
}

/** Moves what is kept under a notebook's path, and gives the number that was added to its history's entries. */
async function moveMemories(from: string, to: string): Promise<number> {
  await moveRememberedKernel(from, to);
  return await moveLog(logPathFor(from), logPathFor(to));
}

export async function renameFolder(workspace: Workspace, folder: Root, to: string): Promise<void> {
  if (folder.contains(to)) {
    throw new Failure("invalid_arguments", "A folder cannot go into itself. Choose another place.");
  }
  const open = workspace.notebooks.filter(({ path }) => folder.contains(path));
  if (open.some(({ slot }) => slot.isOccupied && !slot.isUnused)) {
    throw new Failure("locked", "A notebook in that folder has a kernel, which works there. Shut it down first.");
  }
  for (const notebook of open) await notebook.stopKernel("was shut down when its folder was renamed");
  const paths = await findNotebooks(folder, folder.path);
  if (exists(to)) throw pathTaken();
  Deno.renameSync(folder.path, to);
  const moved = (path: string): string => join(to, folder.show(path));
  await Promise.all(
    open.map((one) => one.document.exclusively(() => Promise.resolve(workspace.rename(one, moved(one.path))))),
  );
  for (const path of paths) await moveMemories(path, moved(path));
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
    const shift = await moveMemories(from, to);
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
  const stopKernel = (): Promise<void> => notebook.stopKernel("was shut down when the notebook was deleted");
  await stopKernel();
  const { document } = notebook;
  const entry = await document.exclusively(() =>
    withLock(notebook.path, async ({ path, file, info }) => {
      const deleted = await keepDeleted(await fill(file, new Uint8Array(info.size)), info.mode ?? undefined);
      if (!hasSignature(path, info)) throw new Failure("locked", "Another program is saving the notebook. Try again.");
      const entry = await document.history.recordFile(action, { deleted });
      Deno.removeSync(path);
      document.forget();
      return entry;
    })
  );
  // Another call may have started one meanwhile.
  await stopKernel();
  return entry;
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
