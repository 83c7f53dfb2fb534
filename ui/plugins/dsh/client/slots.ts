/// <reference lib="dom" />
/** Puts our elements in DSH's slots. A slot that this version of DSH lacks is never filled, and does no harm. */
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
import type { Page } from "./page.ts";
import { Panel } from "./panel.ts";
import { SettingsCard } from "./settings_card.ts";
import { define } from "./slot_element.ts";
import { pluginText, toolTitles } from "./text.ts";
import { FileView, MainIcon, MainView, TabView } from "./views.ts";

/** The id of our row, our settings and our entries. */
const ID = "notebench";
const PACKAGE = "dsh-notebench";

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
  fill("conversation.view", entry, define("notebench-tab", TabView));
  for (const key of Object.keys(toolTitles("en"))) {
    fill("tool.call.toolview", { key }, define("notebench-card", ToolCard));
  }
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
