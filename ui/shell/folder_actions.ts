/** What a person can do to folders. Each action reports its own failure, so none rejects. */
import { Pencil, Trash2 } from "lucide";
import { ApiError } from "../api/client.ts";
import { confirm } from "../kit/dialog.ts";
import type { MenuItem } from "../kit/menu.ts";
import { toast } from "../kit/toast.ts";
import type { Desk } from "./desk.ts";
import { askForName, attempt, offerUndo } from "./file_actions.ts";
import { isLive, type KernelState } from "./marks.ts";
import { folderOf, nameOf, pathIn } from "./paths.ts";
import { fileText } from "./text.ts";

export async function createFolder(desk: Desk): Promise<void> {
  const { newFolder: title, create: confirmLabel } = fileText(desk.context.language);
  const make = (name: string) => desk.context.api.call("make_folder", { path: pathIn(desk.folder, name) });
  await askForName(desk, { title, confirmLabel }, make);
  desk.refreshFiles();
}

export function renameFolder(desk: Desk, folder: string): Promise<void> {
  const { api, language } = desk.context;
  const { rename: title, renameStopsKernels: message, renameAndStop } = fileText(language);
  const isInside = ({ path }: { path: string }): boolean => path.startsWith(`${folder}/`);
  return attempt(desk, nameOf(folder), async () => {
    const { notebooks } = await api.call("kernel_status", {});
    const running = notebooks.filter(isInside).filter(({ kernel }) => isLive(kernel.state as KernelState));
    // A shared kernel is only let go of, and keeps its variables.
    const losesVariables = running.some(({ kernel }) => !kernel.sharedWith);
    if (losesVariables && !await confirm(desk, { title, message, confirmLabel: renameAndStop })) return;
    await askForName(desk, { title, confirmLabel: title, value: nameOf(folder) }, async (name) => {
      const to = pathIn(folderOf(folder), name);
      if (to === folder) return;
      // No kernel is stopped for a name that will be refused.
      const { entries } = await api.call("list_folder", { path: folderOf(folder) });
      if (entries.some(({ path }) => path === to)) {
        throw new ApiError("already_exists", `Cannot use "${to}": it exists`);
      }
      await Promise.all(running.map(({ path }) => api.call("restart_kernel", { path, stop: true })));
      await Promise.all(desk.tabs.all.filter(isInside).map(({ path }) => desk.flush(path)));
      await api.call("manage_folder", { path: folder, action: "rename", to });
      for (const { path } of desk.tabs.all.filter(isInside)) desk.tabs.rename(path, to + path.slice(folder.length));
    });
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
      if ((error as { code?: string }).code !== "invalid_arguments") throw error;
      return toast(desk, text.notEmpty(name), { kind: "warning" });
    }
    offerUndo(desk, text.deleted(name), () => attempt(desk, name, () => api.call("make_folder", { path })));
  });
}

export function folderMenu(desk: Desk, path: string): MenuItem[] {
  const text = fileText(desk.context.language);
  return desk.context.readOnly ? [] : [
    { label: text.renameItem, icon: Pencil, shortcut: "F2", run: () => renameFolder(desk, path) },
    { label: text.delete, icon: Trash2, danger: true, run: () => deleteFolder(desk, path) },
  ];
}
