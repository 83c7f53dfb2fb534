/// <reference lib="dom" />
/** One entry of the files list, with its own keys and menu. */
import { html, nothing } from "lit";
import { Ellipsis, Folder } from "lucide";
import type { FolderEntry } from "../../server/operations/folders.ts";
import { icon } from "../kit/icon.ts";
import { openMenu } from "../kit/menu.ts";
import { timeAgo } from "../kit/time.ts";
import type { Desk } from "./desk.ts";
import { ROW_HEIGHT } from "./files_styles.ts";
import { DRAGGED_FILE, DRAGGED_FOLDER, type FolderDrops } from "./folder_drops.ts";
import { kernelMark, type KernelState, pictureOf } from "./marks.ts";
import { fileText } from "./text.ts";

export interface RowList {
  readonly desk: Desk;
  readonly drops: FolderDrops;
  /** The path of the entry that had the keyboard last. */
  cursor?: string;
  enter(folder: string): void;
}

const NOUNS = { folder: "Folder", notebook: "Notebook", file: "File" } as const;

/** An open notebook reports its kernel as it changes; the listing knows only how it was. */
function kernelOf({ tabs }: Desk, { path, kernel }: FolderEntry): KernelState | undefined {
  return tabs.all.find((tab) => tab.isLoaded && tab.path === path)?.kernel ?? kernel;
}

function showMenu(desk: Desk, entry: FolderEntry, event: MouseEvent): void {
  const { kind, path } = entry;
  const anchor = event.currentTarget as Element;
  event.preventDefault();
  desk.act((actions) => {
    const items = actions[`${kind}Menu`](desk, path, kernelOf(desk, entry));
    openMenu(anchor, items, event.button === 2 ? event : undefined);
  });
}

function onKey(list: RowList, { path, kind }: FolderEntry, event: KeyboardEvent): void {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const { desk } = list;
  const canChange = !desk.context.readOnly && !event.repeat;
  const noun = NOUNS[kind];
  if (event.key === "ArrowRight" && kind === "folder") list.enter(path);
  else if (event.key === "F2" && canChange) {
    desk.act((actions) => actions[kind === "folder" ? "renameFolder" : "renameFile"](desk, path));
  } else if (event.key === "Delete" && canChange) desk.act((actions) => actions[`delete${noun}`](desk, path));
  else return;
  event.preventDefault();
}

function activate(list: RowList, { path, kind }: FolderEntry): void {
  if (kind === "folder") list.enter(path);
  else void list.desk.open(path);
}

export function fileRow(
  list: RowList,
  entry: FolderEntry,
  { index, count, isTabStop }: { index: number; count: number; isTabStop: boolean },
): unknown {
  const { desk } = list;
  const { language, readOnly } = desk.context;
  const text = fileText(language);
  const { path, name, kind, modified } = entry;
  const isFolder = kind === "folder";
  const hasMenu = !isFolder || !readOnly;
  const tabIndex = isTabStop ? 0 : -1;
  const onMenu = (event: MouseEvent) => hasMenu && showMenu(desk, entry, event);
  const facts = html`
    ${kernelMark(kernelOf(desk, entry), language)}
    <time aria-hidden="true">${modified ? timeAgo(modified, language) : ""}</time>
  `;
  const more = html`
    <button class="icon-button more" tabindex=${tabIndex} aria-haspopup="menu" aria-label=${text.actionsFor(name)}
      @click=${onMenu}>${icon(Ellipsis)}</button>
  `;
  return html`
    <li class=${list.drops.target === path ? "drop-target" : ""} data-folder=${isFolder ? path : nothing}
      style="top: ${index * ROW_HEIGHT}px" aria-posinset=${index + 1} aria-setsize=${count} @contextmenu=${onMenu}
      @focusin=${() => list.cursor = path} @keydown=${(event: KeyboardEvent) => onKey(list, entry, event)}>
      <button class="entry ${kind}" tabindex=${tabIndex} title=${name} draggable=${!readOnly}
        aria-current=${path === desk.tabs.active?.path ? "page" : nothing}
        @dragstart=${(event: DragEvent) => event.dataTransfer!.setData(isFolder ? DRAGGED_FOLDER : DRAGGED_FILE, path)}
        @click=${() => activate(list, entry)}>
        ${icon(isFolder ? Folder : pictureOf(path))}<span class="name">${name}</span>${isFolder ? nothing : facts}
      </button>
      ${hasMenu ? more : nothing}
    </li>
  `;
}
