/**
 * Makes the fixture by using the released commit as an agent and a person would. Build a checkout of it, then:
 *
 *     NOTEBENCH_COMMAND='["deno","run","-A","CHECKOUT/dist/notebench.js"]' deno run -A tests/upgrade/make_fixture.ts
 *
 * Run it only to cover more of what that release stores. The selectors are those of its panel.
 */
import assert from "node:assert/strict";
import { filesIn, idsOf } from "../blackbox/board_rig.ts";
import { launchBrowser } from "../browser/panel.ts";
import { code, markdown, notebook } from "../support/notebooks.ts";
import { idsIn, Sandbox, until } from "../support/product.ts";
import { Service } from "../support/service.ts";
import { FIXTURE, installKernelspec, pack } from "./fixture.ts";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==";
const printed = (text) => ({ execution_count: 1, outputs: [{ name: "stdout", output_type: "stream", text: [text] }] });

/** Gives the versions that the notebooks had before each entry, oldest first, and those that they have now. */
async function useNotebooks(box, agent) {
  const before = {};
  const step = async (path, name, input) => {
    (before[path] ??= []).push(filesIn(box, ".")[`./${path}`]);
    await agent.call(name, { path, ...input });
  };
  const edit = (path, ...operations) => step(path, "edit_notebook", { operations });

  // Past 16 KiB, a value goes into an attachment.
  const long = code("print('x' * 16_400)", printed(`${"x".repeat(16_400)}\n`));
  const picture = markdown("![](attachment:a.png) 销售", { attachments: { "a.png": { "image/png": PIXEL } } });
  box.write("draft.ipynb", notebook([code("rate = 1", printed("old\n")), long, picture, code("last = 1")]));
  await agent.call("manage_notebook", { path: "draft.ipynb", action: "rename", to: "sales.ipynb" });
  const path = "sales.ipynb";
  await agent.call("restart_kernel", { path, kernel: "chosen" });
  await agent.call("read_notebook", { path });
  await step(path, "edit_notebook", {
    operations: [{ op: "update", cellId: "c0", source: "rate = 2\nrate" }],
    run: true,
  });
  await edit(path, { op: "delete", cellId: "c1" }, { op: "delete", cellId: "c2" });
  await edit(path, { op: "move", cellId: "c3", index: 0 }, { op: "set_tags", cellId: "c3", tags: ["keep"] });
  await edit(path, { op: "insert", source: "new = 1" });
  await step(path, "notebook_history", { restore: true });

  const old = box.write("old format.ipynb", notebook([code("a = 1"), code("b = 1", printed("b\n"))], { minor: 2 }));
  const [a, b] = idsIn(await agent.call("open_notebook", { path: old }));
  await edit(old, { op: "update", cellId: a, source: "a = 2" });
  await edit(old, { op: "delete", cellId: b });

  const gone = box.write("gone/删除.ipynb", notebook([code("kept = 1")]));
  Deno.chmodSync(box.path(gone), 0o600);
  await edit(gone, { op: "insert", source: "more = 1" });
  await step(gone, "manage_notebook", { action: "delete" });
  return before;
}

/** Gives the versions of the board's files before each entry but the first, by entry. */
async function useBoard(box, agent, person) {
  const outputs = [{ output_type: "display_data", metadata: {}, data: { "image/png": PIXEL } }];
  box.write("figure.ipynb", notebook([code("plot()", { outputs })]));
  const notes = [{ title: "Prices", body: "Up by **four**.", tags: ["money"] }, { title: "天气", color: "green" }];
  const [prices] = idsOf(await agent.call("noteboard_create", { notes }));
  const before = {};
  const step = async (name, input) => {
    const files = filesIn(box);
    const result = await person(name, input);
    before[result.entry] = files;
    return result;
  };
  const pin = async (title) => (await step("canvas_add_note", { title, notebook: "figure.ipynb", cellId: "c0" })).note;
  const { id } = await pin("Pinned");
  const { version } = (await person("board_read", {})).notes.find(({ id }) => id === prices);
  await step("noteboard_update", { notes: [{ id: prices, version, body: "Up by **five**." }] });
  const edges = [{ id: "e", fromNode: prices, toNode: id, label: "shows" }];
  await step("board_edit_canvas", { nodes: [{ id: prices, x: -400, y: 40 }], edges });
  const doomed = await pin("Deleted");
  await step("board_delete_notes", { notes: [{ id: doomed.id, version: doomed.version }] });
  await step("noteboard_save_as", { name: "Copy" });
  await person("board_settings", { set: { wheel: "zoom", historyLimit: 100, distillInstructions: "Be brief" } });
  return before;
}

/** Types while no save gets through, and gives what the browser then holds. */
async function typeUnsaved(box, { url, token }) {
  box.write("typed.ipynb", notebook([code("saved = 1")]));
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage({ locale: "en-US" });
    const error = { code: "io_error", message: "The disk is full." };
    await page.route(
      /\/api\/(save_source|noteboard_update|board_edit_canvas)$/,
      (route) => route.fulfill({ status: 409, json: { error } }),
    );
    const stored = () => page.evaluate(() => ({ ...localStorage }));
    const type = async (field, text) => {
      await field.fill(text);
      await until(async () => JSON.stringify(await stored()).includes(text));
    };
    await page.goto(`${url}?token=${token}&path=typed.ipynb`);
    await page.locator(".cm-content, .sketch").click();
    await type(page.locator(".cm-content"), "typed = 2");
    await page.goto(`${url}?path=:board`);
    await page.getByRole("group", { name: "Prices", exact: true }).dblclick();
    await type(page.getByLabel("Body", { exact: true }), "Typed in a note");
    await page.getByRole("application").press("t");
    await type(page.getByLabel("Text", { exact: true }), "Typed on the canvas");
    return await stored();
  } finally {
    await browser.close();
  }
}

assert.ok(Deno.env.get("NOTEBENCH_COMMAND"), "Name the released build in NOTEBENCH_COMMAND");
const box = new Sandbox();
try {
  installKernelspec(box);
  const agent = await box.agent({ args: ["--tools", "notebook,board"] });
  const service = await Service.start(box, []);
  const reader = await Service.start(box, ["--read-only", "--port", "0"]);
  const person = (name, input) => service.api(name, input, { "x-notebench-client": "page" });
  const fixture = {
    tokens: { write: service.token, read: reader.token },
    notebooksBefore: await useNotebooks(box, agent),
    boardBefore: await useBoard(box, agent, person),
    localStorage: await typeUnsaved(box, service),
  };
  const text = pack(box, new URL(service.url).port, fixture);
  assert.ok(!text.includes(box.folder), "The fixture names this machine's folders");
  Deno.writeTextFileSync(FIXTURE, text);
} finally {
  await box.close();
}
