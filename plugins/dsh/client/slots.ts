/// <reference lib="dom" />
/** Puts our elements in DSH's slots. A slot that this version of DSH lacks is never filled, and does no harm. */
import { BoardOverlay } from "./board/overlay.ts";
import { boardText, boardToolTitles } from "./board/text.ts";
import { ToolCard } from "./card/card.ts";
import { Dock, SideBarEntry } from "./dock.ts";
import {
  contained,
  type Context,
  type React,
  type Services,
  type SlotOptions,
  type SlotProps,
  withServices,
} from "./dsh.ts";
import { fileNameOf } from "./file_address.ts";
import { type Page, TABS } from "./page.ts";
import { Panel } from "./panel.ts";
import { labelSentReferences } from "./sent_message.ts";
import { SettingsCard } from "./settings_card.ts";
import { define } from "./slot_element.ts";
import { pluginText, toolTitles } from "./text.ts";
import { BoardTabView, FileView, MainIcon, MainView, TabView } from "./views.ts";

/** The id of our row, our settings and our entries. */
const ID = "notebench";
const PACKAGE = "dsh-notebench";

/** DSH has no service that switches tabs. An unseen entry in the header that shares its store is given the action. */
function borrowTabs({ slots }: Pick<Services, "slots">, page: Page): void {
  const name = "conversation.session.header.actions";
  function component({ sessionId, actions }: SlotProps): null {
    if (actions?.setView) page.tabs = { sessionId, setView: actions.setView };
    return null;
  }
  function register(): () => void {
    const [{ store }] = slots.entriesOfSlot("conversation.session.header");
    const remove = slots.register({ name, id: ID, store }, component);
    page.tabs ??= { setView() {} };
    return remove;
  }
  contained(() => slots.inject(name, () => contained(register) ?? (() => {})));
}

export function fillSlots(ctx: Context & Pick<Services, "slots">, page: Page, react: React): void {
  function fill(name: string, options: SlotOptions, tag: string, onChange?: (isFilled: boolean) => void): void {
    const component = (props: SlotProps): unknown => {
      const address = name === "sidebar.right.pane.tab" ? contained(() => props.useTabInfo!().tab.contentId) : "";
      // React 18 would turn objects into attributes.
      const ref = (element: Element | null): void => void (element && Object.assign(element, { page, props, address }));
      return react.createElement(tag, { ref });
    };
    const register = (): () => void => {
      const remove = contained(() => ctx.slots.register({ name, ...options }, component));
      onChange?.(remove !== undefined);
      return () => {
        remove?.();
        onChange?.(false);
      };
    };
    contained(() => ctx.slots.inject(name, register));
  }

  const entry = { id: ID, order: 20, label: () => pluginText(page.language).notebook };
  define("notebench-panel", Panel);
  fill("sidebar.footer.action", { id: ID }, define("notebench-entry", SideBarEntry));
  fill("shell.overlay", { id: ID }, define("notebench-dock", Dock));
  fill("conversation.view", { ...entry, id: TABS.notebook }, define("notebench-tab", TabView));
  for (const key of Object.keys({ ...toolTitles("en"), ...boardToolTitles("en") })) {
    fill("tool.call.toolview", { key }, define("notebench-card", ToolCard));
  }
  const boardEntry = { id: TABS.board, order: 21, label: () => boardText(page.language).board };
  fill("conversation.view", boardEntry, define("notebench-board-tab", BoardTabView));
  fill("shell.overlay", { id: TABS.board }, define("notebench-board-overlay", BoardOverlay));
  borrowTabs(ctx, page);
  labelSentReferences(ctx, page, react);
  const settingsCard = define("notebench-settings", SettingsCard);
  fill("settings.plugin.item", { key: ID }, settingsCard);
  withServices(
    ctx,
    ["settingsScope"],
    (scope) => page.followSettings(scope, scope.settingsScope.bind({ namespace: ID })),
  );

  // The rest is for versions after 0.1.0-rc.8.
  fill("main", { key: ID }, define("notebench-main", MainView));
  fill("sidebar.panellist", entry, define("notebench-icon", MainIcon), (hasMainPanel) => page.update({ hasMainPanel }));
  fill("sidebar.right.pane.tab", { key: PACKAGE }, define("notebench-file", FileView));
  withServices(ctx, ["sidebarRightTabs"], (scope) => {
    const type = { id: PACKAGE, kind: ID, priority: "extension", patterns: ["*.ipynb"], title: fileNameOf };
    scope.effect(() => scope.sidebarRightTabs.register(type));
  });
  fill("plugins.bundle.config", { key: PACKAGE }, settingsCard);
  withServices(ctx, ["configForms"], (scope) => page.followSettings(scope, scope.configForms.get(ID)));
}
