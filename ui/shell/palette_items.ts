/** What the command palette offers in the whole panel. */
import { ArchiveRestore, FilePlus, FolderPlus, LayoutDashboard, PanelLeft, Plus, Server, Upload } from "lucide";
import { formatKeys } from "../kit/keys.ts";
import type { MenuItem } from "../kit/menu.ts";
import { describeError, showError } from "../kit/toast.ts";
import { type Layout, toggleBeside } from "./bars.ts";
import { showDeleted } from "./deleted_list.ts";
import { createNotebook, createTextFile } from "./file_actions.ts";
import { createFolder } from "./folder_actions.ts";
import { pictureOf } from "./marks.ts";
import { type PaletteFiles, type PaletteItem, showPalette } from "./palette.ts";
import { BOARD, folderOf, nameOf, ROOT, serverOf, topFolder } from "./paths.ts";
import { tabMenu } from "./tab_menu.ts";
import { fileText, paletteText, shellText } from "./text.ts";
import { chooseAndUpload } from "./upload.ts";

/** The commands of one thing in view, under its name. */
export type CommandGroup = readonly [place: string, commands: readonly (MenuItem | false)[]];

function itemsOf(groups: readonly CommandGroup[]): PaletteItem[] {
  return groups.flatMap(([place, commands]) =>
    commands.flatMap((item) => !item || item === "separator" || item.disabled || item.checked ? [] : { ...item, place })
  );
}

function shellGroups(app: Layout): CommandGroup[] {
  const { language, readOnly } = app.context;
  const [shell, files, palette] = [shellText(language), fileText(language), paletteText(language)];
  const { active, all } = app.tabs;
  const writing: MenuItem[] = [
    { label: files.newNotebook, icon: Plus, run: () => createNotebook(app) },
    { label: files.newFile, icon: FilePlus, run: () => createTextFile(app) },
    { label: files.newFolder, icon: FolderPlus, run: () => createFolder(app) },
    { label: files.upload, icon: Upload, run: () => chooseAndUpload(app) },
    { label: files.deletedFiles, icon: ArchiveRestore, run: () => showDeleted(app) },
    { label: files.undoFileAction, disabled: !app.undoFileAction, run: () => app.undoFileAction?.() },
  ];
  const step = (label: string, keys: string, by: 1 | -1) =>
    all.length > 1 && { label, shortcut: formatKeys(keys), run: () => app.stepTab(by) };
  return [
    [active?.path === BOARD ? shell.board : nameOf(active?.path ?? ""), active ? tabMenu(app, active) : []],
    [shell.files, [
      ...readOnly ? [] : writing,
      { label: palette.chooseSource, icon: Server, run: () => app.chooseSource() },
      { label: shell.showFiles, icon: PanelLeft, shortcut: formatKeys("Mod-b"), run: () => app.showInFiles() },
      app.side.isOpen && { label: shell.hideFiles, run: () => app.hideFiles() },
    ]],
    ["", [
      app.hasBoard && active?.path !== BOARD &&
      { label: shell.openBoard, icon: LayoutDashboard, run: () => app.showBoard() },
      app.canSplit && active?.path !== BOARD && { label: shell.boardBeside, run: () => toggleBeside(app) },
      step(palette.nextTab, "Alt-PageDown", 1),
      step(palette.previousTab, "Alt-PageUp", -1),
    ]],
    [shell.settings, app.settingsMenu?.() ?? []],
  ];
}

/** Those of the source that the files list shows, and the open ones of any. */
async function listFiles(app: Layout): Promise<PaletteFiles> {
  const { api, language } = app.context;
  const text = paletteText(language);
  const { paths, note } = await api.call("list_files", { path: topFolder(serverOf(app.folder)) }).then(
    ({ paths, isPartial }) => ({ paths, note: isPartial ? text.partial : undefined }),
    (error) => ({ paths: [], note: `${text.notListed} ${describeError(error, language).message}` }),
  );
  const open = app.tabs.all.map(({ path }) => path).filter((path) => path !== BOARD);
  const items = [...new Set([...open, ...paths])].map((path) => ({
    label: nameOf(path),
    place: folderOf(path) === ROOT ? "" : folderOf(path),
    searched: path,
    icon: pictureOf(path),
    run: () => app.open(path),
  }));
  return { items, note };
}

export function openPalette(app: Layout, inView: readonly CommandGroup[]): Promise<void> {
  return showPalette(app, itemsOf([...inView, ...shellGroups(app)]), listFiles(app))
    .catch((error) => showError(app, error));
}
