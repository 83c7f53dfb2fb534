/** The panel on a real Jupyter Server. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { TINY_PNG } from "../../server/common/outputs/test_outputs.ts";
import { button, cell, editor, press, typeAtEnd } from "../browser/notebook_page.ts";
import { axeFindings, panelTest } from "../browser/panel.ts";
import { chooseForFile, dropFile, entry, entryNames, tab, tabNames, toast } from "../browser/shell_parts.ts";
import { becomes } from "../browser/waiting.ts";
import { code, markdown, notebook } from "../support/notebooks.ts";
import { Jupyter } from "./rig.ts";

const sourcesAt = ({ root }, path) => () =>
  JSON.parse(Deno.readTextFileSync(join(root, path))).cells.map(({ source }) => [source].flat().join(""));

function put({ root }, path, content) {
  Deno.writeFileSync(
    join(root, path),
    content instanceof Uint8Array ? content : new TextEncoder().encode(JSON.stringify(content)),
  );
}

async function chooseSource(page, name) {
  await page.getByRole("button", { name: /^Source:/ }).click();
  await page.getByRole("menu").getByText(name).click();
}

const secret = (page) => page.locator("#connect [type=password]");
const complaint = (page, text) => page.locator("#connect").getByRole("alert").getByText(text).first().waitFor();

/** The host finds the servers whose runtime files are here, and no others. */
const discovering = { env: (box) => ({ JUPYTER_RUNTIME_DIR: join(box.folder, "runtime") }) };

panelTest("a pasted address connects, and files, images, links and drafts work on the server", async (panel) => {
  const { page, box, open } = panel;
  box.write("local.ipynb", notebook([code("here")]));
  const [jupyter] = await Promise.all([Jupyter.start(), open()]);
  box.cleanUps.push(() => jupyter.stop());
  Deno.mkdirSync(join(jupyter.root, "a b"));
  put(jupyter, "dot.png", Uint8Array.fromBase64(TINY_PNG));
  put(jupyter, "top.ipynb", notebook([code("on_top")]));
  put(jupyter, "a b/n.ipynb", notebook([code("6 * 7"), markdown("![dot](../dot.png) [up](../top.ipynb)")]));

  await chooseSource(page, "Connect to a server…");
  await page.getByLabel("Address").fill(`${jupyter.url}lab/tree/a%20b/n.ipynb?token=wrong`);
  await page.getByLabel("Name", { exact: true }).fill("lab");
  await press(page, "Enter");
  await complaint(page, "did not accept the token");
  await becomes(() => axeFindings(page), []);
  await page.getByLabel("Address").fill(`${jupyter.url}lab/tree/a%20b/n.ipynb`);
  await secret(page).fill(jupyter.token);
  await press(page, "Enter");
  await tab(page, "n").getByText("lab").waitFor();
  await becomes(() => page.locator("nb-files nav button").allInnerTexts(), ["lab", "a b"]);
  await becomes(() => page.locator("nb-markdown img").evaluate((image) => image.naturalWidth > 0), true);
  await typeAtEnd(page, 1, "0");
  await press(page, "Control+Enter");
  await cell(page, 1).locator("nb-output-area").getByText("420").waitFor();
  await becomes(async () => (await jupyter.api("GET", "sessions")).map(({ path }) => path), ["a b/n.ipynb"]);

  await page.getByRole("button", { name: /^Kernel:/ }).click();
  await page.getByRole("menuitem", { name: "Change kernel…" }).click();
  await page.getByRole("radio", { name: /python3 in use Jupyter kernel/, checked: true }).waitFor();
  await page.getByLabel("Another Python").waitFor({ state: "hidden" });
  await press(page, "Escape");

  await chooseForFile(page, "n.ipynb", "Rename…");
  await page.getByLabel("Name", { exact: true }).fill("m");
  await press(page, "Enter");
  await page.waitForURL((url) => url.searchParams.get("path") === "lab://a b/m.ipynb");
  await dropFile(page.locator("nb-notebook"), "rows.csv", "a,b");
  await becomes(() => Deno.readTextFileSync(join(jupyter.root, "a b/rows.csv")), "a,b");
  const started = page.waitForEvent("download");
  await chooseForFile(page, "m.ipynb", "Download");
  assert.match(Deno.readTextFileSync(await (await started).path()), /6 \* 70/);
  await page.getByRole("link", { name: "up" }).click();
  await page.getByText("on_top", { exact: true }).waitFor();

  await page.locator("nb-files nav").getByRole("button", { name: "lab" }).click();
  await button(page, "New notebook").click();
  await tab(page, "Untitled").waitFor();
  await becomes(() => entryNames(page), ["a b", "top.ipynb", "Untitled.ipynb", "dot.png"]);
  await entry(page, "Untitled.ipynb").dragTo(entry(page, "a b"));
  await toast(page, "Moved Untitled.ipynb to a b.").waitFor();
  await becomes(() => existsSync(join(jupyter.root, "a b/Untitled.ipynb")), true);

  // A new host knows no server. The typing waits until an agent has connected it again.
  await tab(page, "top").click();
  await editor(page, 1).click();
  await panel.restart(() => press(page, "End", ..."_x"));
  await page.locator("nb-notebook:visible").getByText("server is not connected").waitFor();
  await page.reload();
  await page.locator("nb-notebook:visible").getByText("server is not connected").waitFor();
  await (await box.agent()).call("connect_server", { url: jupyter.url, token: jupyter.token, name: "lab" });
  await becomes(sourcesAt(jupyter, "top.ipynb"), ["on_top_x"]);
  await entry(page, "top.ipynb").waitFor();
  assert.ok(!(await page.evaluate(() => JSON.stringify([localStorage, location.href]))).includes(jupyter.token));

  await chooseSource(page, "Disconnect from lab");
  await button(page, "Disconnect").click();
  await becomes(async () => [await tabNames(page), await entryNames(page)], [[], ["local.ipynb"]]);
}, discovering);

panelTest("a discovered server asks for its password, and what JupyterLab has open shows as shared", async (panel) => {
  const { page, box, open } = panel;
  // The oldest form that the server accepts, and the only one that needs no library: sha1 of the password and salt.
  const sum = await crypto.subtle.digest("SHA-1", new TextEncoder().encode("open sesame" + "0123456789ab"));
  const hashed = `sha1:0123456789ab:${new Uint8Array(sum).toHex()}`;
  const env = { JUPYTER_RUNTIME_DIR: box.env.JUPYTER_RUNTIME_DIR };
  const [locked, known] = await Promise.all([
    Jupyter.start({ token: "", env, args: [`--PasswordIdentityProvider.hashed_password=${hashed}`] }),
    Jupyter.start({ env, flavour: "lab" }),
    open(),
  ]);
  box.cleanUps.push(() => Promise.all([locked.stop(), known.stop()]));
  put(locked, "secret.ipynb", notebook([]));
  put(known, "n.ipynb", notebook([code("shared = 1")]));
  const { kernel } = await known.openSession("n.ipynb");
  const lab = await page.context().browser().newPage();
  box.cleanUps.push(() => lab.close());
  lab.setDefaultTimeout(60_000);
  await lab.goto(`${known.url}lab/tree/n.ipynb?token=${known.token}`);

  await chooseSource(page, new URL(locked.url).host);
  await secret(page).fill("wrong");
  await press(page, "Enter");
  await complaint(page, "did not accept the token or password");
  await secret(page).fill("open sesame");
  await press(page, "Enter");
  await entry(page, "secret.ipynb").waitFor();

  await chooseSource(page, new URL(known.url).host);
  await lab.locator(".jp-Notebook").getByText("shared = 1").waitFor();
  await entry(page, "n.ipynb").click();
  await typeAtEnd(page, 1, "23");
  await lab.locator(".jp-Notebook").getByText("shared = 123").waitFor();
  await page.locator(".save-state").getByText("Shared document").waitFor();
  await button(page, "Run all cells").click();
  await cell(page, 1).getByText("Up to date").waitFor();
  await button(page, "Variables").click();
  await page.locator("nb-variables").getByRole("button", { name: /^shared int 123/ }).waitFor();
  await entry(page, "n.ipynb").press("Delete");
  await page.getByText("shared with JupyterLab, and runs on there").waitFor({ state: "attached" });
  await button(page, "Cancel").click();
  await page.getByRole("button", { name: /^Kernel:.*shared with JupyterLab/ }).click();
  await page.getByRole("menuitem", { name: "Stop kernel" }).click();
  await page.getByText("only let go of").waitFor({ state: "attached" });
  await button(page, "Stop kernel").click();
  await page.getByRole("button", { name: /^Kernel:.*No kernel/ }).waitFor();
  assert.deepEqual((await known.api("GET", "kernels")).map(({ id }) => id), [kernel.id]);
  await chooseSource(page, "This folder");
  await page.getByText("No notebooks or folders here.").waitFor();
}, discovering);

panelTest("after a restart of the host, a discovered server takes the name that its tabs wait for", async (panel) => {
  const { page, box, open } = panel;
  const [jupyter, agent] = await Promise.all([
    Jupyter.start({ env: { JUPYTER_RUNTIME_DIR: box.env.JUPYTER_RUNTIME_DIR } }),
    box.agent(),
  ]);
  box.cleanUps.push(() => jupyter.stop());
  put(jupyter, "n.ipynb", notebook([code("a")]));
  await agent.call("connect_server", { url: jupyter.url, name: "lab" });
  await open("lab://n.ipynb");
  await editor(page, 1).click();
  await panel.restart(() => press(page, "End", "b"));
  await page.locator("nb-notebook:visible").getByText("server is not connected").waitFor();
  await chooseSource(page, new URL(jupyter.url).host);
  await becomes(sourcesAt(jupyter, "n.ipynb"), ["ab"]);
}, discovering);
