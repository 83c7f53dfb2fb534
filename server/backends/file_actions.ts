/** What can be done to a notebook's file as a whole. None of it overwrites, and none needs the file to be valid. */
import { dirname } from "node:path";
import { Failure } from "../common/failure.ts";
import { modeWithoutAcl, takeOverAccess } from "../files/access.ts";
import type { Chunks } from "../files/blocks.ts";
import { moveRememberedKernel } from "../kernels/python/mod.ts";
import { concat } from "../common/bytes.ts";
import { discardState, moveState, savedStateOf } from "../history/saved_states.ts";
import { DiskFiles } from "./disk/disk_files.ts";
import { DiskStore } from "./disk/disk_store.ts";
import { type FileFacts, type Files, pathTaken, requireNotebookFile } from "../live/files.ts";
import { findNotebooks } from "./find_notebooks.ts";
import { logPathFor, moveLog } from "../history/log.ts";
import type { Action } from "../history/record.ts";
import { deletedPath, keepDeleted, readDeleted } from "../history/retention.ts";
import type { LiveNotebook } from "../live/live_notebook.ts";
import { isWithin } from "../live/root.ts";
import { filesOf } from "../live/source.ts";
import type { Workspace } from "../clients/workspace.ts";

/** Fails unless the notebook has a file. */
export async function requireFile({ source, path }: LiveNotebook): Promise<FileFacts> {
  return requireNotebookFile(path, await filesOf(source).stat(path));
}

/** What a copy is to hold, where that is in memory already: an editor's newer state, or the very bytes of the file. */
async function heldContent({ sync, isUnsaved, backend }: LiveNotebook): Promise<Chunks | undefined> {
  if (isUnsaved || backend.store.isShared) return (await sync.read()).chunks();
  if (!sync.known || !(backend.store instanceof DiskStore)) return undefined;
  const snapshot = await sync.read().catch(() => undefined);
  // An empty file and one of version 3 are read as what a save would make of them.
  return snapshot && snapshot.cells.length > 0 && !snapshot.upgraded ? snapshot.chunks() : undefined;
}

export async function copyNotebook(notebook: LiveNotebook, files: Files, to: string): Promise<void> {
  const { sync, source } = notebook;
  const held = await heldContent(notebook);
  await sync.exclusively(async () => {
    if (source.files) await requireFile(notebook);
    const access = { copyOf: notebook.path };
    const isCreated = held && files instanceof DiskFiles
      ? await files.create(to, held, access)
      : await files.create(to, held ? concat(held) : await filesOf(source).read(notebook.path), access);
    if (!isCreated) throw pathTaken();
  });
}

/** Takes notebooks back from the programs that have them open, for as long as their files are being moved or removed. */
async function whileReleased<T>(notebooks: readonly LiveNotebook[], work: () => Promise<T>): Promise<T> {
  const reopeners: (() => Promise<void> | undefined)[] = [];
  try {
    for (const notebook of notebooks) {
      const reopen = await notebook.backend.close?.();
      reopeners.push(() => reopen?.(notebook.path));
      await notebook.backend.leave?.();
    }
    return await work();
  } finally {
    for (const reopen of reopeners) await reopen();
  }
}

/** Moves what is kept under a notebook's path, and gives the number that was added to its history's entries. */
export async function moveMemories(from: string, to: string): Promise<number> {
  await moveRememberedKernel(from, to);
  // Saved variables, like a kernel, belong to the folder that they were made in.
  if (dirname(from) === dirname(to)) moveState(from, to);
  else discardState(from);
  return await moveLog(logPathFor(from), logPathFor(to));
}

export async function renameFolder(workspace: Workspace, files: Files, folder: string, to: string): Promise<void> {
  if (to === folder || isWithin(folder, dirname(to))) {
    throw new Failure("invalid_arguments", "A folder cannot go into itself. Choose another place.");
  }
  const open = workspace.notebooks.filter(({ path }) => isWithin(folder, path));
  if (open.some(({ slot }) => slot.isOccupied && !slot.isUnused)) {
    throw new Failure("locked", "A notebook in that folder has a kernel, which works there. Shut it down first.", {
      forPerson: {
        en: "A notebook in that folder has a kernel. Stop it first.",
        zh: "该文件夹中有笔记本正在使用内核，请先关闭内核。",
      },
    });
  }
  await whileReleased(open, async () => {
    for (const notebook of open) await notebook.stopKernel("was shut down when its folder was renamed");
    const { found } = await findNotebooks(files, folder);
    if (!await files.move(folder, to)) throw pathTaken();
    const moved = (path: string): string => to + path.slice(folder.length);
    await Promise.all(
      open.map((one) => one.sync.exclusively(() => workspace.rename(one, moved(one.path)))),
    );
    for (const { key } of found) await moveMemories(key, moved(key));
  });
}

/** Says whether a kernel, running or asleep, had to go, because its working folder would no longer be the notebook's. */
export async function renameNotebook(
  workspace: Workspace,
  notebook: LiveNotebook,
  to: string,
  action: Action,
  files: Files = filesOf(notebook.source),
): Promise<boolean> {
  const from = notebook.path;
  const rename = async (): Promise<void> => {
    await requireFile(notebook);
    if (!await files.move(from, to)) throw pathTaken();
    workspace.rename(notebook, to);
    const shift = await moveMemories(from, to);
    const undoes = action.undoes && action.undoes + shift;
    await notebook.sync.history.recordFile({ ...action, undoes }, { renamedFrom: from });
  };
  const wasSaved = savedStateOf(from) !== undefined;
  await whileReleased([notebook], () => notebook.sync.exclusively(rename));
  if (dirname(from) === dirname(to) || notebook.slot.kernel?.sharedWith) return false;
  if (!notebook.slot.isOccupied) return wasSaved;
  await notebook.stopKernel("was shut down when the notebook moved to another folder");
  return true;
}

/** Where the other disk cannot hold an ACL, the copy keeps the narrower mode with which it was made. */
function copyAccess(from: string, to: string): void {
  takeOverAccess(from, Deno.statSync(from), to);
}

/** Gives the history entry that undoes it. The file goes only once its copy and that entry are safe. */
export async function deleteNotebook(notebook: LiveNotebook, action: Action): Promise<number> {
  await requireFile(notebook);
  // A delete that is refused must not cost the kernel.
  await filesOf(notebook.source).requireRemovable?.(notebook.path);
  const stopKernel = (): Promise<void> => notebook.stopKernel("was shut down when the notebook was deleted");
  const { sync } = notebook;
  const keep = async (bytes: Uint8Array, mode?: number): Promise<number> => {
    const deleted = await keepDeleted(bytes, mode);
    if (notebook.source.files instanceof DiskFiles) copyAccess(notebook.path, deletedPath(deleted));
    return await sync.history.recordFile(action, { deleted });
  };
  return await whileReleased([notebook], async () => {
    await stopKernel();
    const entry = await sync.exclusively(async () => {
      const entry = await filesOf(notebook.source).remove(notebook.path, keep);
      sync.forget();
      return entry;
    });
    // Another call may have started one meanwhile.
    await stopKernel();
    notebook.hibernation.discard();
    return entry;
  });
}

export function undeleteNotebook(
  { sync, source, path }: LiveNotebook,
  copy: string,
  action: Action,
): Promise<void> {
  return sync.exclusively(async () => {
    const files = filesOf(source);
    if (await files.stat(path)) throw pathTaken();
    const { bytes, mode } = await readDeleted(copy);
    if (!await files.create(path, bytes, mode && modeWithoutAcl(deletedPath(copy), mode))) throw pathTaken();
    if (files instanceof DiskFiles) copyAccess(deletedPath(copy), path);
    sync.forget();
    await sync.history.recordFile(action, { undeleted: copy });
  });
}
