/** What a person can do to folders. Each action reports its own failure, so none rejects. */
import { FolderInput, Pencil, Trash2 } from "lucide";
import { ApiError } from "../api/client.ts";
import { confirm } from "../kit/dialog.ts";
import { codeOf } from "../kit/error_code.ts";
import type { MenuItem } from "../kit/menu.ts";
import { toast } from "../kit/toast.ts";
import { askForName, attempt, offerUndo } from "./action_steps.ts";
import { type Desk, folderName } from "./desk.ts";
import { pickFolder } from "./folder_picker.ts";
import { isLive, type KernelState } from "./marks.ts";
import { folderOf, nameOf, pathIn } from "./paths.ts";
import { fileText } from "./text.ts";

export async function createFolder(desk: Desk): Promise<void> {
  const { newFolder: title, create: confirmLabel } = fileText(desk.context.language);
  const make = async (name: string) =>
    void await desk.context.api.call("make_folder", { path: pathIn(desk.folder, name) });
  await askForName(desk, { title, confirmLabel }, make);
  desk.refreshFiles();
}

function isInside(folder: string): (item: { readonly path: string }) => boolean {
  return ({ path }) => path.startsWith(`${folder}/`);
}

/** The notebooks in a folder whose kernels have to stop, or nothing if the person would rather keep them. */
async function kernelsToStop(
  desk: Desk,
  folder: string,
  title: string,
  confirmLabel: string,
): Promise<string[] | undefined> {
  const { api, language } = desk.context;
  const { notebooks } = await api.call("kernel_status", {});
  const running = notebooks.filter(isInside(folder)).filter(({ kernel }) => isLive(kernel.state as KernelState));
  // A shared kernel is only let go of, and keeps its variables.
  const losesVariables = running.some(({ kernel }) => !kernel.sharedWith);
  const message = fileText(language).renameStopsKernels;
  return losesVariables && !await confirm(desk, { title, message, confirmLabel })
    ? undefined
    : running.map(({ path }) => path);
}

async function relocateFolder(desk: Desk, folder: string, to: string, running: readonly string[]): Promise<void> {
  const { api } = desk.context;
  // No kernel is stopped for a name that will be refused.
  const { entries } = await api.call("list_folder", { path: folderOf(to), allFiles: true });
  if (entries.some(({ path }) => path === to)) throw new ApiError("already_exists", `Cannot use "${to}": it exists`);
  await Promise.all(running.map((path) => api.call("restart_kernel", { path, stop: true })));
  await Promise.all(desk.tabs.all.filter(isInside(folder)).map(({ path }) => desk.flush(path)));
  await api.call("manage_folder", { path: folder, action: "rename", to });
  for (const { path } of desk.tabs.all.filter(isInside(folder))) desk.tabs.rename(path, to + path.slice(folder.length));
}

export function renameFolder(desk: Desk, folder: string): Promise<void> {
  const { rename: title, renameAndStop } = fileText(desk.context.language);
  return attempt(desk, nameOf(folder), async () => {
    const running = await kernelsToStop(desk, folder, title, renameAndStop);
    if (!running) return;
    await askForName(desk, { title, confirmLabel: title, value: nameOf(folder) }, async (name) => {
      const to = pathIn(folderOf(folder), name);
      if (to !== folder) await relocateFolder(desk, folder, to, running);
    });
  });
}

/** Without `parent`, the person picks one. */
export function moveFolder(desk: Desk, folder: string, parent?: string): Promise<void> {
  const text = fileText(desk.context.language);
  const name = nameOf(folder);
  const title = text.moveTitle(name);
  return attempt(desk, name, async () => {
    parent ??= await pickFolder(desk, title, folderOf(folder), folder);
    // A click that slips drops a folder on itself.
    if (parent === undefined || parent === folderOf(folder) || parent === folder) return;
    if (isInside(folder)({ path: parent })) return toast(desk, text.intoItself, { kind: "warning" });
    const running = await kernelsToStop(desk, folder, title, text.moveAndStop);
    if (!running) return;
    const to = pathIn(parent, name);
    await relocateFolder(desk, folder, to, running);
    offerUndo(
      desk,
      text.moved(name, folderName(desk.context, parent)),
      () => moveFolder(desk, to, folderOf(folder)),
      "success",
    );
  });
}

export function deleteFolder(desk: Desk, path: string): Promise<void> {
  const { api, language } = desk.context;
  const text = fileText(language);
  const name = nameOf(path);
  return attempt(desk, name, async () => {
    try {
      await api.call("manage_folder", { path, action: "delete" });
    } catch (error) {
      if (codeOf(error) !== "invalid_arguments") throw error;
      return toast(desk, text.notEmpty(name), { kind: "warning" });
    }
    offerUndo(desk, text.deleted(name), () => attempt(desk, name, () => api.call("make_folder", { path })));
  });
}

export function folderMenu(desk: Desk, path: string): MenuItem[] {
  const text = fileText(desk.context.language);
  return desk.context.readOnly ? [] : [
    { label: text.renameItem, icon: Pencil, shortcut: "F2", run: () => renameFolder(desk, path) },
    { label: text.moveItem, icon: FolderInput, run: () => moveFolder(desk, path) },
    { label: text.delete, icon: Trash2, danger: true, run: () => deleteFolder(desk, path) },
  ];
}
