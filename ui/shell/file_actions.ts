/// <reference lib="dom" />
/** What a person can do to notebooks and other files. Each action reports its own failure, so none rejects. */
import { ApiError } from "../api/client.ts";
import { confirm } from "../kit/dialog.ts";
import { download } from "../kit/download.ts";
import { confirmKernelLoss } from "../kit/notebook/kernel_loss.ts";
import { toast } from "../kit/toast.ts";
import { askForName, attempt, offerUndo, underFreeName } from "./action_steps.ts";
import { type Desk, folderName } from "./desk.ts";
import { pickFolder } from "./folder_picker.ts";
import { folderOf, isNotebook, nameOf, pathIn, stemOf, titleOf } from "./paths.ts";
import { deletedText, fileText } from "./text.ts";

function textOf(desk: Desk): ReturnType<typeof fileText> {
  return fileText(desk.context.language);
}

export function createNotebook(desk: Desk): Promise<void> {
  const { api } = desk.context;
  const name = `${textOf(desk).untitled}.ipynb`;
  return attempt(desk, name, async () => {
    const { entries } = await api.call("list_folder", { path: desk.folder });
    const path = await underFreeName(desk.folder, name, async (path) => {
      const isTaken = entries.some((entry) => entry.path === path) ||
        !(await api.call("open_notebook", { path, create: true })).created;
      if (isTaken) throw new ApiError("already_exists", `Cannot create "${path}": it exists`);
    });
    await api.call("edit_notebook", { path, operations: [{ op: "insert", source: "" }] });
    await desk.open(path);
  });
}

export async function createTextFile(desk: Desk): Promise<void> {
  const { newFile: title, create: confirmLabel, notNotebook } = textOf(desk);
  let made: string | undefined;
  await askForName(desk, { title, confirmLabel, allowsDot: true }, async (name) => {
    if (isNotebook(name)) return notNotebook;
    const path = pathIn(desk.folder, name);
    await desk.context.api.call("save_text", { path, text: "" });
    made = path;
  });
  desk.refreshFiles();
  if (made) await desk.open(made);
}

async function relocate(desk: Desk, path: string, to: string): Promise<{ kernelStopped?: boolean }> {
  const { api } = desk.context;
  await desk.flush(path);
  const result: { to?: string; kernelStopped?: boolean } = isNotebook(path)
    ? await api.call("manage_notebook", { path, action: "rename", to })
    : await api.call("move_file", { path, to });
  desk.tabs.rename(path, result.to ?? to);
  return result;
}

/** A notebook keeps its ending, and so does another file unless the person goes on to change it. */
export async function renameFile(desk: Desk, path: string): Promise<void> {
  const { rename } = textOf(desk);
  const value = titleOf(path);
  const naming = isNotebook(path) ? {} : { allowsDot: true, selected: stemOf(value).length };
  const options = { title: rename, confirmLabel: rename, value, ...naming };
  await askForName(desk, options, async (name) => {
    const to = pathIn(folderOf(path), isNotebook(path) && !isNotebook(name) ? `${name}.ipynb` : name);
    if (to !== path) await relocate(desk, path, to);
  });
  desk.refreshFiles();
}

/** Without `folder`, the person picks one. */
export function moveFile(desk: Desk, path: string, folder?: string): Promise<void> {
  const text = textOf(desk);
  const name = nameOf(path);
  const title = text.moveTitle(name);
  return attempt(desk, name, async () => {
    folder ??= await pickFolder(desk, title, folderOf(path));
    if (folder === undefined || folder === folderOf(path)) return;
    if (isNotebook(path) && !await confirmKernelLoss(desk, desk.context, path, "move")) return;
    const to = pathIn(folder, name);
    const { kernelStopped } = await relocate(desk, path, to);
    const moved = text.moved(name, folderName(desk.context, folder));
    const moveBack = () => moveFile(desk, to, folderOf(path));
    if (kernelStopped) offerUndo(desk, `${moved} ${text.kernelStopped}`, moveBack, "warning");
    else offerUndo(desk, moved, moveBack, "success");
  });
}

/** Gives where it is now: under a numbered name, if its own has been taken. */
export async function restoreDeleted({ context: { api } }: Desk, path: string, entry: number): Promise<string> {
  return await underFreeName(
    folderOf(path),
    nameOf(path),
    (to) =>
      to === path
        ? api.call("notebook_history", { path, entry, restore: true })
        : api.call("restore_as", { path, entry, to }),
  );
}

function closeAndOfferBack(desk: Desk, path: string, entry: number): void {
  const name = nameOf(path);
  const wasOpen = desk.tabs.find(path) !== undefined;
  desk.tabs.close(path);
  const bringBack = async (): Promise<void> => {
    const now = await restoreDeleted(desk, path, entry);
    if (now !== path) toast(desk, deletedText(desk.context.language).restoredAs(nameOf(now)));
    if (wasOpen) await desk.open(now);
  };
  offerUndo(desk, textOf(desk).deleted(name), () => attempt(desk, name, bringBack));
}

export function deleteNotebook(desk: Desk, path: string): Promise<void> {
  const { api } = desk.context;
  return attempt(desk, nameOf(path), async () => {
    if (!await confirmKernelLoss(desk, desk.context, path, "delete")) return;
    await desk.flush(path);
    const { entry } = await api.call("manage_notebook", { path, action: "delete" });
    closeAndOfferBack(desk, path, entry!);
  });
}

export function duplicateNotebook(desk: Desk, path: string): Promise<void> {
  return attempt(desk, nameOf(path), async () => {
    await desk.flush(path);
    const copy = (to: string) => desk.context.api.call("manage_notebook", { path, action: "copy", to });
    await underFreeName(folderOf(path), `${textOf(desk).copyOf(titleOf(path))}.ipynb`, copy);
  });
}

export function downloadFile(desk: Desk, path: string): Promise<void> {
  return attempt(desk, nameOf(path), async () => {
    await desk.flush(path);
    download(await desk.context.api.download(path), nameOf(path));
  });
}

export function deleteFile(desk: Desk, path: string): Promise<void> {
  const text = textOf(desk);
  const name = nameOf(path);
  return attempt(desk, name, async () => {
    const { api } = desk.context;
    await desk.flush(path);
    try {
      const { entry } = await api.call("delete_file", { path });
      return closeAndOfferBack(desk, path, entry!);
    } catch (error) {
      // The disk that holds history may be full, which is just when a person deletes files.
      if (!(error instanceof ApiError && ["too_large", "io_error"].includes(error.code))) throw error;
    }
    const question = { title: text.deleteTitle(name), message: text.deleteIsFinal, confirmLabel: text.delete };
    if (!await confirm(desk, { ...question, danger: true })) return;
    await api.call("delete_file", { path, permanent: true });
    desk.tabs.close(path);
    toast(desk, text.deleted(name));
  });
}

/** For pasting into code. */
export function copyName(desk: Desk, name: string): Promise<void> {
  return attempt(desk, name, async () => {
    await navigator.clipboard.writeText(name);
    toast(desk, textOf(desk).copied(name));
  });
}

export function stopKernel(desk: Desk, path: string): Promise<void> {
  return attempt(desk, nameOf(path), async () => {
    if (!await confirmKernelLoss(desk, desk.context, path, "stop")) return;
    await desk.context.api.call("restart_kernel", { path, stop: true });
    desk.tabs.change(path, { kernel: "none" });
  });
}
