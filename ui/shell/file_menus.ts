/** The menus of notebooks and other files. */
import { Copy, Download, FileOutput, FolderInput, Pencil, Power, Trash2 } from "lucide";
import type { ExportFormat } from "../../server/export/formats.ts";
import type { MenuItem } from "../kit/menu.ts";
import type { Desk } from "./desk.ts";
import {
  copyName,
  deleteFile,
  deleteNotebook,
  downloadFile,
  duplicateNotebook,
  moveFile,
  renameFile,
  stopKernel,
} from "./file_actions.ts";
import { isLive, type KernelState } from "./marks.ts";
import { nameOf } from "./paths.ts";
import { fileText } from "./text.ts";

function relocationItems(desk: Desk, path: string): MenuItem[] {
  const text = fileText(desk.context.language);
  return [
    { label: text.renameItem, icon: Pencil, shortcut: "F2", run: () => renameFile(desk, path) },
    { label: text.moveItem, icon: FolderInput, run: () => moveFile(desk, path) },
  ];
}

export function fileMenu(desk: Desk, path: string): MenuItem[] {
  const text = fileText(desk.context.language);
  const reading = [
    { label: text.copyNameItem, icon: Copy, run: () => copyName(desk, nameOf(path)) },
    { label: text.download, icon: Download, run: () => downloadFile(desk, path) },
  ];
  return desk.context.readOnly ? reading : [
    ...relocationItems(desk, path),
    "separator",
    ...reading,
    "separator",
    { label: text.delete, icon: Trash2, danger: true, run: () => deleteFile(desk, path) },
  ];
}

/** The menu of a notebook, on its row and on its tab. */
export function notebookMenu(desk: Desk, path: string, kernel: KernelState | undefined): MenuItem[] {
  const text = fileText(desk.context.language);
  const downloading = { label: text.download, icon: Download, run: () => downloadFile(desk, path) };
  if (desk.context.readOnly) return [downloading];
  const exports = () => import("./export_actions.ts");
  const exportItem = (label: string, format: ExportFormat): MenuItem => (
    { label, icon: FileOutput, run: async () => (await exports()).exportNotebook(desk, path, format) }
  );
  return [
    ...relocationItems(desk, path),
    { label: text.duplicate, icon: Copy, run: () => duplicateNotebook(desk, path) },
    "separator",
    downloading,
    { label: text.exportReport, icon: FileOutput, run: async () => (await exports()).exportReport(desk, path) },
    exportItem(text.exportHtml, "html"),
    exportItem(text.exportMarkdown, "markdown"),
    exportItem(text.exportScript, "script"),
    "separator",
    { label: text.stopKernel, icon: Power, disabled: !isLive(kernel), run: () => stopKernel(desk, path) },
    { label: text.delete, icon: Trash2, danger: true, run: () => deleteNotebook(desk, path) },
  ];
}
