import { FolderSearch, X } from "lucide";
import type { MenuItem } from "../kit/menu.ts";
import type { Desk } from "./desk.ts";
import { fileMenu, notebookMenu } from "./file_menus.ts";
import { BOARD, isNotebook } from "./paths.ts";
import type { Tab } from "./tab_set.ts";
import { shellText } from "./text.ts";

export function tabMenu(desk: Desk, { path, kernel }: Tab): MenuItem[] {
  const text = shellText(desk.context.language);
  const others = desk.tabs.all.filter((tab) => tab.path !== path);
  async function closeOthers(): Promise<void> {
    for (const other of others) if (!await desk.close(other.path)) return;
  }
  const closing = [
    { label: text.closeTab, icon: X, run: () => desk.close(path) },
    { label: text.closeOthers, disabled: others.length === 0, run: closeOthers },
  ];
  return path === BOARD ? closing : [
    ...closing,
    { label: text.showInFiles, icon: FolderSearch, run: () => desk.showInFiles(path) },
    "separator",
    ...isNotebook(path) ? notebookMenu(desk, path, kernel) : fileMenu(desk, path),
  ];
}
