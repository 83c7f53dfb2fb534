/** Live widgets on other kernels than the sidecar, and those that bring their own JavaScript. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { cell, openCells, PATH } from "../browser/notebook_page.ts";
import { panelTest } from "../browser/panel.ts";
import { becomes } from "../browser/waiting.ts";
import { checkSliderWorks, nudge, readout, SLIDER_NOTEBOOK, widget } from "../browser/widget_parts.ts";
import { installKernelspecs, IPYKERNEL } from "./kernel_backends.ts";
import { Jupyter } from "./rig.ts";
import { jupyterPython } from "./rig_install.ts";

async function checkInTwoPages({ page, open }, agent, path) {
  const other = await page.context().newPage();
  await Promise.all([open(path), open(path, { page: other })]);
  await checkSliderWorks([page, other], (name, args) => agent.call(name, { path, ...args }), () => other.reload());
  await other.close();
}

panelTest("a slider works on a kernelspec", async (panel) => {
  const { box } = panel;
  box.write(PATH, SLIDER_NOTEBOOK);
  const agent = await box.agent();
  await agent.call("open_notebook", { path: PATH, kernel: "real" });
  await checkInTwoPages(panel, agent, PATH);
  assert.match(await agent.call("kernel_status", { path: PATH }), /Real ipykernel/);
}, { env: (box) => installKernelspecs(box, { real: IPYKERNEL }) });

panelTest("a slider works on a Jupyter Server, also one that a kernel had before we came", async (panel) => {
  const { box, page } = panel;
  await using jupyter = await Jupyter.start({ flavour: "widgets" });
  Deno.writeTextFileSync(join(jupyter.root, PATH), JSON.stringify(SLIDER_NOTEBOOK));
  await jupyter.openSession(PATH);
  const connect = async () => {
    const agent = await box.agent();
    await agent.call("connect_server", { url: jupyter.url, token: jupyter.token, name: "lab" });
    return agent;
  };
  const path = `lab://${PATH}`;
  await checkInTwoPages(panel, await connect(), path);

  await page.goto("about:blank");
  await panel.restart();
  await (await connect()).call("run_code", { path, code: "1" });
  await panel.open(path);
  await becomes(readout(page, 1), "8");
  await nudge(page, 1);
  await widget(page, 1).getByText("square 81").waitFor();
  await page.close();
});

const COUNTER = `import anywidget, traitlets
class Counter(anywidget.AnyWidget):
    _esm = """export default { render({ model, el }) {
      const button = el.appendChild(document.createElement("button"));
      const show = () => button.textContent = "count " + model.get("count");
      button.onclick = () => (model.set("count", model.get("count") + 1), model.save_changes());
      model.on("change:count", show);
      show();
    } }"""
    count = traitlets.Int(0).tag(sync=True)
counter = Counter()
counter`;

panelTest("anywidget, ipympl, ipyleaflet and FigureWidget run on the environment's own JavaScript", async (panel) => {
  const { box, page } = panel;
  await page.setViewportSize({ width: 1200, height: 2600 });
  await openCells(panel, [
    COUNTER,
    "counter.count",
    "%matplotlib widget\nimport matplotlib.pyplot as plt\nfig, ax = plt.subplots(figsize=(4, 2))\nax.plot([1, 3, 2]);",
    "import ipyleaflet as L\nm = L.Map(center=(50, 10), zoom=4, layers=[L.Marker(location=(50, 10))])\nm",
    "import plotly.graph_objects as go\nf = go.FigureWidget([go.Bar(y=[1, 2])], layout=dict(height=300))\nf",
    `import ipywidgets as w
class Absent(w.DOMWidget):
    _model_module = _view_module = _view_name = traitlets.Unicode("absent").tag(sync=True)
Absent()`,
  ]);
  const agent = await box.agent();
  const run = (code) => agent.call("run_code", { path: PATH, code });
  await agent.call("execute_cells", { path: PATH, all: true, timeoutSeconds: 120 });

  await widget(page, 1).getByText("count 0").click();
  await cell(page, 2).getByText(/stale/i).first().waitFor();
  await run("counter.count += 10");
  await widget(page, 1).getByText("count 11").waitFor();

  await widget(page, 3).locator("canvas").last().hover({ position: { x: 200, y: 100 } });
  await widget(page, 3).getByText(/\(x, y\) = \(/).waitFor();

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    widget(page, 3).getByTitle("Download plot").click(),
  ]);
  assert.equal(download.suggestedFilename(), "Figure 1.png");
  assert.equal(new TextDecoder().decode(Deno.readFileSync(await download.path()).subarray(1, 4)), "PNG");

  const marker = widget(page, 4).locator(".leaflet-marker-icon");
  await becomes(() => marker.evaluate((image) => image.naturalWidth > 0), true);
  await widget(page, 4).getByRole("button", { name: "Zoom in" }).click();
  await becomes(() => run("m.zoom"), /^5\.0$/m);

  const bars = () => widget(page, 5).locator(".bars .point").count();
  await becomes(bars, 2);
  await run("f.data[0].y = [1, 2, 3]");
  await becomes(bars, 3);
  await cell(page, 6).getByText("no JavaScript for “absent”").waitFor();
  await page.reload();
  await becomes(bars, 3);
  await widget(page, 1).getByText("count 11").waitFor();
}, { env: () => ({ NOTEBENCH_PYTHON: jupyterPython("widgets") }) });
