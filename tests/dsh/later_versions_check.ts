/**
 * The packed script in a stand-in for the page of later DSH versions, which cannot be installed here. The stand-in is
 * our reading of their source, so this shows that our side works, and not that the reading is right.
 */
import assert from "node:assert/strict";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { cell } from "../browser/notebook_page.ts";
import { code, notebook } from "../support/notebooks.ts";
import type { Harness } from "./rig.ts";
import { pageTest } from "./rig_page.ts";

/** Runs in the page. A service that `broken` names throws whenever it is used. */
function standIn({ folder, broken }: { folder: string; broken: string[] }): void {
  const store = (state: object) => ({ getSnapshot: () => state, subscribe: () => () => {} });
  const components = new Map();
  const seen = { types: [], settings: { python: "python3" } };
  const services = {
    slots: {
      inject: (_name, register) => register(),
      register: ({ name }, component) => (components.set(name, component), () => {}),
    },
    sessions: { list: store({ byId: { s: { cwd: folder } } }) },
    uiSession: { adapter: { current: store({ key: "s" }) } },
    sidebarRightTabs: { register: (type) => seen.types.push(type) },
    configForms: {
      get: () => ({
        ...store({ value: seen.settings, writable: true }),
        set: (field, value) => Promise.resolve(seen.settings[field] = value),
      }),
    },
  };
  for (const name of broken) services[name] = new Proxy({}, { get: () => JSON.parse("broken") });
  const ctx = {
    ...services,
    get: (name) => services[name],
    inject: (names, use) => names.every((name) => name in services) && use(ctx),
    effect: (start) => start(),
    on() {},
  };
  const react = { createElement: (tag, { ref }) => ref(document.body.appendChild(document.createElement(tag))) };
  Object.assign(globalThis, {
    seen,
    __ModuleLoader__: { load: ({ factory }) => factory(() => react).apply(ctx) },
    show(slot, { address, ...props } = {}) {
      document.body.replaceChildren();
      components.get(slot)({ ...props, useTabInfo: () => ({ tab: { contentId: address } }) });
    },
  });
}

async function load(dsh: Harness, page: Page, folder: string, broken: string[] = []): Promise<void> {
  // Any document of DSH's origin will do. One that a route made up would not be allowed to call loopback.
  await page.goto(`${dsh.url}notebench/state`);
  await page.setContent('<!DOCTYPE html><body style="height: 800px">');
  await page.evaluate(standIn, { folder, broken });
  await page.addScriptTag({ path: join(dsh.home, "profiles", "web", "node_modules", "dsh-notebench", "client.js") });
}

pageTest("the slots of later versions, in a stand-in", async (dsh, page, test) => {
  const show = (slot: string, props = {}) => page.evaluate(`show("${slot}", ${JSON.stringify(props)})`);
  const north = await dsh.addWorkspace("north");
  await dsh.addWorkspace("south");
  dsh.box.write("north/a b.ipynb", notebook([code("northern = 1")]));
  await load(dsh, page, north.path);

  await test.step("the main panel opens on the conversation's workspace, and replaces the footer's entry", async () => {
    await show("main");
    await page.locator("nb-welcome").getByText("a b").waitFor();
    await show("sidebar.footer.action", { wide: true });
    await page.evaluate("document.body.firstChild.updateComplete");
    assert.equal(await page.getByRole("button").count(), 0);
  });

  await test.step("the viewer opens a workspace's notebook, and no other", async () => {
    const address = "dsh-resource://file/session/s/a%20b.ipynb";
    const types = await page.evaluate(`seen.types.map((type) => [type.patterns, type.title("${address}")])`);
    assert.deepEqual(types, [[["*.ipynb"], "a b.ipynb"]]);
    await show("sidebar.right.pane.tab", { address });
    await cell(page, 1).getByText("northern").waitFor();
    await show("sidebar.right.pane.tab", { address: `dsh-resource://file/absolute${dsh.box.path("a.ipynb")}` });
    await page.getByText("outside your workspaces").waitFor();
  });

  await test.step("the settings card writes to the row's form", async () => {
    await show("plugins.bundle.config", { view: "page" });
    await page.getByLabel("Root folder").fill("shelf");
    await page.keyboard.press("Enter");
    await page.getByText("Saved").waitFor();
    assert.deepEqual(await page.evaluate("seen.settings"), { python: "python3", root: "shelf" });
  });

  await test.step("services that throw cost only their own part", async () => {
    await load(dsh, page, north.path, ["sidebarRightTabs", "configForms", "inputTriggers", "workspaces"]);
    await show("main");
    await page.locator("nb-app").waitFor();
  });
});
