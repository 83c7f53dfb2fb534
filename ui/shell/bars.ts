/// <reference lib="dom" />
/** What stands around the stage: the files at the side, and the tabs above. */
import { html, nothing } from "lit";
import {
  Command,
  Ellipsis,
  type IconNode,
  LayoutDashboard,
  Lock,
  PanelLeftClose,
  PanelLeftOpen,
  SunMoon,
} from "lucide";
import type { Language } from "../kit/context.ts";
import { icon, iconButton } from "../kit/icon.ts";
import { formatKeys } from "../kit/keys.ts";
import { type MenuItem, openMenu } from "../kit/menu.ts";
import type { Beside } from "./beside.ts";
import type { Desk } from "./desk.ts";
import "./files.ts";
import { logo } from "./logo.ts";
import { BOARD } from "./paths.ts";
import type { SideBar } from "./side_bar.ts";
import "./tab_bar.ts";
import { paletteText, shellText } from "./text.ts";

/** What the bars show and work, beyond the desk. */
export interface Layout extends Desk {
  readonly language: Language;
  readonly side: SideBar;
  readonly beside: Beside;
  readonly hasBoard: boolean;
  readonly canSplit: boolean;
  readonly settingsMenu?: () => MenuItem[];
  showBoard(): Promise<void>;
  hideFiles(): Promise<void>;
  focusStage(): void;
  stepTab(by: 1 | -1): void;
  chooseSource(): Promise<void>;
  showPalette(): void;
}

function menuButton(label: string, picture: IconNode, open: (anchor: Element) => unknown): unknown {
  return iconButton(label, picture, (event) => open(event.currentTarget as Element), { opensMenu: true });
}

export function sideBar(app: Layout): unknown {
  const { side, context, settingsMenu } = app;
  const text = shellText(context.language);
  function onKey(event: KeyboardEvent): void {
    if (event.key !== "Escape" || event.composedPath()[0] instanceof HTMLInputElement) return;
    if (side.isDrawer) void app.hideFiles();
    else app.focusStage();
  }
  return html`
    <aside class="side" aria-label=${text.files} style="width: ${side.width}px" @keydown=${onKey}>
      <div class="bar">
        <span class="brand">${logo(20)}notebench</span>
        ${app.hasBoard ? iconButton(text.openBoard, LayoutDashboard, () => app.showBoard()) : nothing}
        ${settingsMenu ? menuButton(text.settings, SunMoon, (anchor) => openMenu(anchor, settingsMenu())) : nothing}
        ${iconButton(text.hideFiles, PanelLeftClose, () => app.hideFiles())}
      </div>
      <nb-files .desk=${app} .context=${context} .folder=${app.folder} .tabs=${app.tabs.all}></nb-files>
      ${side.isDrawer ? nothing : side.splitter(text.resizeFiles)}
    </aside>
  `;
}

export function topBar(app: Layout): unknown {
  const { side, context, tabs: { active, all } } = app;
  const text = shellText(context.language);
  const showFiles = iconButton(text.showFiles, PanelLeftOpen, () => app.showInFiles(), { className: "show-files" });
  const readOnly = html`<span class="badge" title=${text.readOnlyWhy}>${icon(Lock, 12)}${text.readOnly}</span>`;
  const openFileMenu = (anchor: Element) => app.act(({ tabMenu }) => openMenu(anchor, tabMenu(app, active!)));
  return html`
    <div class="bar">
      ${side.isOpen && !side.isDrawer ? nothing : showFiles}
      <nb-tab-bar .desk=${app} .context=${context} .tabs=${all}></nb-tab-bar>
      ${context.readOnly ? readOnly : nothing}
      ${boardButton(app)}
      ${iconButton(`${paletteText(context.language).title} (${formatKeys("Mod-k")})`, Command, () => app.showPalette())}
      ${active ? menuButton(text.fileMenu, Ellipsis, openFileMenu) : nothing}
    </div>
  `;
}

export async function toggleBeside(app: Layout): Promise<void> {
  await app.flush(BOARD);
  app.beside.isOn = !app.beside.isOn;
}

/** Where there is room it puts the board beside the notebook, and takes it away. Elsewhere it opens its tab. */
function boardButton(app: Layout): unknown {
  const { side, beside } = app;
  const { board, openBoard, boardBeside } = shellText(app.context.language);
  if (!app.hasBoard || app.tabs.active?.path === BOARD) return nothing;
  const isListed = side.isOpen && !side.isDrawer;
  if (!app.canSplit) return isListed ? nothing : iconButton(openBoard, LayoutDashboard, () => app.showBoard());
  return html`
    <button class="quiet board-toggle" aria-label=${boardBeside} title=${boardBeside} aria-pressed=${beside.isOn}
      @click=${() => toggleBeside(app)}>${icon(LayoutDashboard, 15)}${board}</button>
  `;
}
