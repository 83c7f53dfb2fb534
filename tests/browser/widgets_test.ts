import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { encodePacket } from "../../server/common/widgets/packets.ts";
import { assertValid, code, gate, markdown, notebook } from "../support/notebooks.ts";
import { PageSocket } from "../support/page_socket.ts";
import { productTest, until } from "../support/product.ts";
import { Service } from "../support/service.ts";
import { cell, openCells, PATH } from "./notebook_page.ts";
import { scrollToEndAndBack } from "./outputs_rig.ts";
import { panelTest } from "./panel.ts";
import { becomes } from "./waiting.ts";
import { checkSliderWorks, nudge, readout, SLIDER_NOTEBOOK, widget } from "./widget_parts.ts";

const VIEW = "application/vnd.jupyter.widget-view+json";
const STATE = "application/vnd.jupyter.widget-state+json";

/** The first widget has this value, and the page shows its output once. */
async function checkExport(page, file, value, output) {
  await page.goto(pathToFileURL(file).href);
  const first = page.locator(".frame.drawn").first().frameLocator("iframe");
  await becomes(() => first.locator(".widget-readout").innerText(), value);
  await first.getByText(output).waitFor();
  assert.equal(await page.getByText(output).filter({ visible: true }).count(), 0);
}

panelTest("two pages and an agent share a slider, and a read-only page only watches", async ({ box, page, open }) => {
  box.write(PATH, SLIDER_NOTEBOOK);
  const [agent, other] = await Promise.all([box.agent(), page.context().newPage()]);
  const call = (name, args) => agent.call(name, { path: PATH, ...args });
  const asked = [];
  page.on("request", (request) => asked.push(request.url()));
  await Promise.all([open(PATH), open(PATH, { page: other })]);
  await cell(page, 3).waitFor();
  assert.deepEqual(asked.filter((url) => /widget/.test(url)), []);
  await checkSliderWorks([page, other], call, () => other.reload());

  const reader = await Service.start(box, ["--port", "0", "--read-only"]);
  await other.goto(`${reader.url}?token=${reader.token}&path=${PATH}`);
  await becomes(readout(other, 1), "8");
  await widget(other, 1).locator(".noUi-target[disabled]").waitFor();
  await nudge(page, 1);
  await becomes(readout(other, 1), "9");

  // The host refuses too, whatever a page sends.
  const [, id] = /'(\w{32})'/.exec(await call("run_code", { code: "slider.model_id" }));
  const { socket, packets } = await PageSocket.open(reader);
  const send = (packet) => socket.send(encodePacket(packet));
  send({ type: "watch", view: 1, path: PATH, id });
  await until(() => packets.some(({ type }) => type === "models"));
  send({ type: "comm_msg", view: 1, id, cause: "1", data: { method: "update", state: { value: 1 } } });
  send({ type: "watch", view: 2, path: PATH, id: "none" });
  await until(() => packets.some(({ status }) => status === "missing"));
  assert.match(await call("run_code", { code: "slider.value" }), /^9$/m);
  await call("export_notebook", { output: "n.html" });
  await checkExport(other, box.path("n.html"), "9", "square 81");
  await other.close();

  await call("restart_kernel");
  await cell(page, 1).getByText("Last state").waitFor();
  await widget(page, 1).locator(".noUi-target[disabled]").waitFor();
});

panelTest("interact, progress, links and callbacks' errors show live, in frames that reach nothing", async (panel) => {
  const { box, page } = panel;
  await openCells(panel, [
    `import ipywidgets as w, matplotlib.pyplot as plt
@w.interact(n=(1, 9))
def plot(n):
    plt.figure(figsize=(n / 2, 0.5)); plt.plot(range(n)); plt.show(); print("points", n)`,
    `import threading
button, a, b = w.Button(description="Hang"), w.IntSlider(), w.IntText()
w.jslink((a, "value"), (b, "value"))
@button.on_click
def hang(_):
    try:
        print("hanging")
        threading.Event().wait()
    except KeyboardInterrupt: 1 / 0
w.HBox([button, a, b])`,
    `from tqdm.auto import tqdm\nfor step in tqdm(range(4), mininterval=0):\n  if step == 2:\n${
      gate().replace(/^(?=.)/gm, "    ")
    }`,
  ]);
  await page.setViewportSize({ width: 1200, height: 1400 });
  const agent = await box.agent();
  await agent.call("execute_cells", { path: PATH, all: true, timeoutSeconds: 0 });
  await widget(page, 3).getByText("2/4").waitFor();
  await page.reload();
  await widget(page, 3).getByText("2/4").waitFor();
  // It waits its turn behind the running cell.
  await nudge(page, 1);
  box.write("go", "");
  await widget(page, 3).getByText("4/4").waitFor();
  await widget(page, 1).getByText("points 6").waitFor();
  await becomes(() => widget(page, 1).getByRole("img").count(), 1);
  await becomes(() => box.shown(PATH, 0), /^<Figure size 300x50.*>points 6\ninteractive.*value=6.*Output\(\)/);

  await nudge(page, 2);
  await becomes(() => widget(page, 2).getByRole("spinbutton").inputValue(), "1");
  await widget(page, 2).getByRole("button", { name: "Hang" }).click();
  await cell(page, 2).locator("nb-widget").getByText("hanging").waitFor();
  assert.match(await agent.call("interrupt_kernel", { path: PATH }), /widget's callback/);
  await cell(page, 2).locator("nb-widget").getByText("ZeroDivisionError").first().waitFor();
  assert.doesNotMatch(await agent.call("read_notebook", { path: PATH }), /^hanging|ZeroDivisionError/m);

  panel.allowErrors(/Content Security Policy/);
  const reached = await widget(page, 2).locator("main").evaluate(async (_, api) => {
    const attempts = [() => parent.document.title, () => localStorage.length, () => fetch(api, { mode: "no-cors" })];
    return (await Promise.allSettled(attempts.map((attempt) => Promise.try(attempt)))).map(({ status }) => status);
  }, `${panel.served.baseUrl}api/events`);
  assert.deepEqual(reached, ["rejected", "rejected", "rejected"]);
});

panelTest("run saves the widgets' state, which is drawn with no kernel and runs no script", async (panel) => {
  const { box, page, open } = panel;
  box.write(
    PATH,
    notebook([
      code("import ipywidgets as w\nw.interact(lambda n: print('double', 2 * n), n=4);"),
      code(`w.VBox([w.Password("hun" + "ter2"), w.Image(value=b"GIF"), w.Label("Rate $x^2$ *a* <i>"),
      w.HTML("<b>bold</b><img src='data:,' onerror='document.body.remove()'>")])`),
      code("print('absent')", {
        metadata: { tags: ["skip-execution"] },
        outputs: [{
          output_type: "display_data",
          metadata: {},
          data: { [VIEW]: { model_id: "gone" }, "text/plain": "Gone()" },
        }],
      }),
    ]),
  );
  assert.equal((await box.cli("run", PATH)).code, 0);
  await assertValid(box.path(PATH));
  const { state, ...versions } = JSON.parse(box.text(PATH)).metadata.widgets[STATE];
  const saved = (name) => Object.values(state).find(({ model_name }) => model_name === name);
  assert.deepEqual(versions, { version_major: 2, version_minor: 0 });
  assert.deepEqual(saved("OutputModel").state.outputs, [{ output_type: "stream", name: "stdout", text: "double 8\n" }]);
  assert.deepEqual(saved("ImageModel").buffers, [{ data: btoa("GIF"), encoding: "base64", path: ["value"] }]);
  assert.doesNotMatch(box.text(PATH), /hunter2/);

  // The browser complains of the handler while the sanitiser reads it.
  panel.allowErrors(/inline event handler violates/);
  await open(PATH);
  await becomes(readout(page, 1), "4");
  await widget(page, 1).getByText("double 8").waitFor();
  assert.equal(await cell(page, 1).getByText("double 8").count(), 0);
  await cell(page, 1).getByText("Last state").waitFor();
  await widget(page, 2).getByText("bold").waitFor();
  await widget(page, 2).locator(".widget-label", { hasText: "*a* <i>" }).locator(".maths > svg").waitFor();
  assert.equal(await widget(page, 2).locator("[onerror]").count(), 0);
  await cell(page, 3).getByText("Gone()").waitFor();

  assert.match(JSON.stringify(await box.cli("export", PATH, "--output", "n.html")), /cell 2: a widget/);
  await checkExport(page, box.path("n.html"), "4", "double 8");
  await page.frameLocator("iframe").last().getByText("bold").waitFor();
  await page.frameLocator("iframe").last().locator(".widget-label .maths > svg").waitFor();
  assert.equal(await page.locator(".stand-in .maths").count(), 0);
});

panelTest("a widget that the person has used keeps its frame when it is scrolled far away", async (panel) => {
  const { box, page } = panel;
  const filler = Array.from({ length: 100 }, (_, n) => markdown(`Part ${n}.\n\nmore\n\nand more`));
  const source = "import ipywidgets as w\nw.Text(continuous_update=False)";
  const [agent] = await Promise.all([
    box.agent(),
    openCells(panel, [...filler.slice(0, 2), source, ...filler.slice(2)]),
  ]);
  await agent.call("execute_cells", { path: PATH, all: true });
  const field = widget(page, 3).getByRole("textbox");
  await field.pressSequentially("half a wo");
  await field.evaluate((input) => input.dataset.seen = "before");
  await scrollToEndAndBack(page, "Part 99.", "Part 0.");
  assert.deepEqual(await field.evaluate(({ value, dataset }) => [value, dataset.seen]), ["half a wo", "before"]);
});

productTest("an export shows nothing of a progress bar that has closed", async (box) => {
  const source =
    "from tqdm.notebook import tqdm\nfor name in ['kept', 'gone']: list(tqdm([1], name, leave=name == 'kept'))";
  box.write(PATH, notebook([code(source)]));
  const agent = await box.agent();
  await agent.call("execute_cells", { path: PATH, all: true });
  assert.doesNotMatch(
    await agent.call("export_notebook", { path: PATH, output: "n.html", hideCode: true }),
    /Left out/,
  );
  assert.deepEqual([...new Set(box.text("n.html").match(/\b(?:kept|gone):/g))], ["kept:"]);
});
