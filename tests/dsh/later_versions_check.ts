/**
 * The packed plugin in stand-ins for later DSH versions, which cannot be installed here. A stand-in is our reading of
 * their source, so this shows that our side works, and not that the reading is right.
 */
import assert from "node:assert/strict";
import { cpSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { replaceFile } from "../../scripts/packaging/files.ts";
import { button, cell, editor } from "../browser/notebook_page.ts";
import { becomes } from "../browser/waiting.ts";
import { code, notebook } from "../support/notebooks.ts";
import { call, type Harness, writeLauncher } from "./rig.ts";
import { composer, drag, highlighted, pageTest, say } from "./rig_page.ts";
import { laterHost, laterServices, SCHEMA_LIBRARY } from "./rig_stand_ins.ts";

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

const pluginFolder = ({ home }: Harness): string => join(home, "profiles", "web", "node_modules", "dsh-notebench");

async function load(dsh: Harness, page: Page, folder: string, broken: string[] = []): Promise<void> {
  // Any document of DSH's origin will do. One that a route made up would not be allowed to call loopback.
  await page.goto(`${dsh.url}notebench/state`);
  await page.setContent('<!DOCTYPE html><body style="height: 800px">');
  await page.evaluate(standIn, { folder, broken });
  await page.addScriptTag({ path: join(pluginFolder(dsh), "client.js") });
}

pageTest("later versions of DSH, in stand-ins", async (dsh, page, test) => {
  const show = (slot: string, props = {}) => page.evaluate(`show("${slot}", ${JSON.stringify(props)})`);
  const north = await dsh.addWorkspace("north");
  await dsh.addWorkspace("south");
  dsh.box.write("north/a b.ipynb", notebook([code("northern = 1")]));
  await load(dsh, page, north.path);

  await test.step("stand-in page: the main panel opens on the conversation's workspace, and replaces the footer's entry", async () => {
    await show("main");
    await page.locator("nb-welcome").getByText("a b").waitFor();
    await show("sidebar.footer.action", { wide: true });
    await page.evaluate("document.body.firstChild.updateComplete");
    assert.equal(await page.getByRole("button").count(), 0);
  });

  await test.step("stand-in page: the viewer opens a workspace's notebook, and no other", async () => {
    const address = "dsh-resource://file/session/s/a%20b.ipynb";
    const types = await page.evaluate(`seen.types.map((type) => [type.patterns, type.title("${address}")])`);
    assert.deepEqual(types, [[["*.ipynb"], "a b.ipynb"]]);
    await show("sidebar.right.pane.tab", { address });
    await cell(page, 1).getByText("northern").waitFor();
    await show("sidebar.right.pane.tab", { address: `dsh-resource://file/absolute${dsh.box.path("a.ipynb")}` });
    await page.getByText("outside your workspaces").waitFor();
  });

  await test.step("stand-in page: the settings card writes to the row's form", async () => {
    await show("plugins.bundle.config", { view: "page" });
    await page.getByLabel("Root folder").fill(north.path);
    await page.keyboard.press("Enter");
    await page.getByText("Saved").waitFor();
    assert.deepEqual(await page.evaluate("seen.settings"), { python: "python3", root: north.path });
  });

  await test.step("stand-in page: services that throw cost only their own part", async () => {
    await load(dsh, page, north.path, ["sidebarRightTabs", "configForms", "inputTriggers", "workspaces"]);
    await show("main");
    await page.locator("nb-app").waitFor();
  });

  await test.step("stand-in host: a volatile config is followed, and the conversation is read", async () => {
    const folder = join(dsh.box.folder, "later");
    cpSync(realpathSync(pluginFolder(dsh)), folder, { recursive: true });
    replaceFile(join(folder, "node_modules/@deepseek-ai/schemastery/index.js"), SCHEMA_LIBRARY);
    const binary = join(folder, "notebench");
    writeLauncher(binary);
    const script = `(${laterHost})(await import("./index.js"), ${JSON.stringify({ binary, root: north.path })})`;
    const args = ["--input-type=module", "--eval", `console.log(JSON.stringify(await ${script}))`];
    const { stdout, stderr } = await new Deno.Command("node", { args, cwd: folder, env: dsh.env }).output();
    assert.equal(new TextDecoder().decode(stderr), "");
    assert.deepEqual(JSON.parse(new TextDecoder().decode(stdout)), {
      volatile: ["root", "python"],
      roots: [[], [north.path]],
      read: ["from snapshotEvents", "from sessionQuery"],
    });
  });

  // From here on the page is 0.1.0-rc.8's own, and only the services that the plugin is handed are reshaped.
  await page.route("**/dsh-notebench/client.js*", async (route) => {
    const script = await (await route.fetch()).text();
    const body = script.replace("window.__ModuleLoader__", () => `(${laterServices})(window.__ModuleLoader__)`);
    await route.fulfill({ body, contentType: "text/javascript" });
  });
  const tab = (name: string) => page.getByRole("tab", { name, exact: true });
  const phrase = page.locator("[data-chat-flow-kind=assistant-step] strong").nth(1);

  await test.step("stand-in services: a passage is found in a folded turn of an archived conversation", async () => {
    const [first, second] = [await dsh.converse(north), await dsh.converse(north)];
    dsh.model.answer = "North **grew**, and south **grew**.";
    await dsh.turn(first, "Any news?");
    dsh.model.answer = "Done.";
    await dsh.turn(second, "Hello again");
    await dsh.rpc("session.rename", { sessionId: second, title: "Second thoughts" });
    await page.goto(dsh.url);
    await page.waitForFunction(`globalThis.later?.open(${JSON.stringify(first)})`);
    await drag(page, phrase);
    await button(page, "Save to board").click();
    await button(page, "Open note").waitFor();
    const [{ source }] = (await dsh.api(north, "board_read")).notes;
    assert.partialDeepStrictEqual(source, { sessionId: first, text: "grew", occurrence: 1 });
    assert.ok(source.seq > 0);

    await page.locator('[data-slot="sidebar"]').getByText("Second thoughts").click();
    await page.getByText("Hello again").waitFor();
    await page.evaluate(`later.archived.push(${JSON.stringify(first)}), later.folded = "assistant-step"`);
    await tab("Board").click();
    await page.locator("nb-board").getByRole("button", { name: /^Fit/ }).first().click();
    await page.getByRole("button", { name: /Open conversation/ }).click();
    await button(page, "Unarchive and open").click();
    await becomes(() => highlighted(page), "grew");
    assert.ok(
      await phrase.evaluate((strong) => [...CSS.highlights.get("notebench-passage")!][0].intersectsNode(strong)),
    );
    assert.equal(await page.locator("[hidden=until-found]").count(), 0);
    await button(page, "Back to the board").click();
    await page.locator("nb-board").waitFor();
    await tab("Chat").click();
    await page.getByText("Hello again").waitFor();
  });

  await test.step("stand-in services: the code that is asked about is unfolded", async () => {
    await page.evaluate(`later.folded = "tool-call"`);
    await dsh.turnOf(async () => {
      await say(page, call("run_notebook_code", { path: "a b.ipynb", code: "6 * 7" }));
      await button(page, "Reject").waitFor();
      await page.locator("[data-chat-flow-kind=tool-call]:not([hidden])").getByText("6 * 7").waitFor();
      await button(page, "Reject").click();
    });
  });

  await test.step("stand-in services: bubbles that are spelt out in the draft stay whole, and are sent once", async () => {
    await button(page, "Open a b.ipynb").click();
    for (const words of ["or ", "Why?"]) {
      await editor(page, 1).click();
      await button(page, "Add this cell to the message").click();
      await composer(page).and(page.locator(":focus")).waitFor();
      await page.keyboard.type(words);
    }
    const draft = "@a b.ipynb cell 1 or @a b.ipynb cell 1 Why?";
    assert.equal(await composer(page).inputValue(), draft);
    await page.reload();
    await becomes(() => composer(page).inputValue(), draft);
    await dsh.turnOf(() => composer(page).press("Enter"));
    const sent = dsh.model.requests.at(-1)!.messages.map(({ content }) => String(content));
    assert.equal(sent.find((text) => text.endsWith("Why?"))!.match(/northern = 1/g)!.length, 2);
  });
}, { mode: "workspace-write" });
