/// <reference lib="dom" />
import assert from "node:assert/strict";
import leaflet from "leaflet/dist/leaflet.js" with { type: "text" };
import { venvFolder, venvProgram } from "../../scripts/python_env.ts";
import { TINY_PNG } from "../../server/common/outputs/test_outputs.ts";
import { code, markdown, notebook } from "../support/notebooks.ts";
import { until } from "../support/product.ts";
import { display, openCells, outputs, runCells, scrollToEndAndBack, showing, TALL } from "./outputs_rig.ts";
import { panelTest } from "./panel.ts";
import { becomes, eventually } from "./waiting.ts";

const PYTHON = venvProgram(venvFolder("scripted"), "python");
const REFUSED = /Content Security Policy|Outputs have no network|failed to load|L is not defined|Loading failed/i;

function scripted(word: string): string {
  return `<p id="word">idle</p><script>word.textContent = "${word}"</script>`;
}

panelTest("what the kernel has just produced runs by itself, and what a file holds does not", async (panel) => {
  const { page, box } = panel;
  const stored = (word) => showing(display({ "text/html": scripted(word) }));
  const source = `from IPython.display import *\nimport time\nHTML(f'${scripted("ran {time.time()}")}')`;
  const [agent] = await Promise.all([box.agent(), openCells(panel, code(source), stored("stored"))]);
  const word = page.frameLocator("iframe").frameLocator("iframe").locator("p");
  let last;
  for (const _ of [1, 2]) {
    await agent.call("execute_cells", { path: "n.ipynb", cellIds: [box.cells("n.ipynb")[0].id] });
    await eventually(async () => assert.notEqual(await word.innerText(), last));
    await becomes(async () => last = await word.innerText(), /^ran \d/);
  }
  await page.reload();
  await becomes(() => word.innerText(), last);
  assert.equal(await page.getByRole("button", { name: "Run in a sandbox" }).count(), 1);

  // Another program puts other outputs into the cell that was run.
  const cells = box.cells("n.ipynb");
  box.write("n.ipynb", notebook([{ ...cells[0], outputs: stored("planted").outputs }, cells[1]]));
  await becomes(() => page.getByRole("button", { name: "Run in a sandbox" }).count(), 2);
  assert.equal(await page.locator("iframe").count(), 0);
});

panelTest("Bokeh, folium and data by address work once the person allows that notebook the network", async (panel) => {
  const { page, box, served } = panel;
  panel.allowErrors(REFUSED);
  const found = await new Deno.Command(PYTHON, { args: ["-c", "import bokeh; print(bokeh.__path__[0])"] }).output();
  const bokeh = `${new TextDecoder().decode(found.stdout).trim()}/server`;
  const requests = [];
  await using cdn = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    const { pathname } = new URL(request.url);
    requests.push(pathname);
    const files = { "/leaflet.js": leaflet, "/rows.json": '[{"n": 1}, {"n": 2}]' };
    const body = pathname.startsWith("/static/") ? Deno.readFileSync(bokeh + pathname) : files[pathname];
    return new Response(body ?? Uint8Array.fromBase64(TINY_PNG), { headers: { "access-control-allow-origin": "*" } });
  });
  const url = `http://127.0.0.1:${cdn.addr.port}`;
  const lite = { data: { url: `${url}/rows.json` }, mark: "point", encoding: { x: { field: "n" } } };
  await runCells(
    panel,
    `from bokeh.plotting import figure, output_notebook, show
from bokeh.resources import Resources
output_notebook(Resources(mode="server", root_url="${url}/", components=["bokeh"]))`,
    "plot = figure(height=200)\nplot.line([1, 2], [3, 4])\nshow(plot)",
    `import folium
world = folium.Map([50, 8], tiles="${url}/tile/{z}/{x}/{y}", attr="Test", height=200)
world.default_js, world.default_css = [("leaflet", "${url}/leaflet.js")], []
world`,
    `display({"application/vnd.vegalite.v5+json": ${JSON.stringify(lite)}}, raw=True)`,
    'import sympy\nsympy.init_printing(use_latex=True)\nsympy.sqrt(sympy.Symbol("x"))',
  );
  const allow = page.getByRole("button", { name: "Allow the network for this notebook" });
  await becomes(() => allow.count(), 3);
  await outputs(page).locator(".maths:has(msqrt)").waitFor();
  assert.deepEqual(requests, []);

  await allow.first().click();
  const frame = (index) => page.locator("nb-frame iframe").nth(index).contentFrame();
  const assertDrawn = async () => {
    await frame(0).frameLocator("iframe").locator(".bk-Figure canvas").first().waitFor();
    await frame(1).frameLocator("iframe").frameLocator("iframe").locator(".leaflet-tile-loaded").first().waitFor();
    await becomes(() => frame(2).locator(".mark-symbol path").count(), 2);
  };
  await assertDrawn();
  await page.reload();
  await assertDrawn();

  // The network is no way into the panel.
  panel.allowErrors(/CORS policy|net::ERR_FAILED/);
  const reached = await frame(0).frameLocator("iframe").locator("body").evaluate(async (_, api) => {
    const attempts = [() => top.document, () => localStorage.length, () => fetch(api).then(({ ok }) => ok || fail())];
    return (await Promise.allSettled(attempts.map((attempt) => Promise.try(attempt)))).map(({ status }) => status);
  }, `${served.baseUrl}api/events`);
  assert.deepEqual(reached, ["rejected", "rejected", "rejected"]);

  await page.getByRole("button", { name: "Block the network" }).first().click();
  await becomes(() => allow.count(), 3);
  await allow.first().click();
  await assertDrawn();
  await panel.open(
    box.write("other.ipynb", notebook([showing(display({ "application/vnd.vegalite.v5+json": lite }))])),
  );
  await page.locator("nb-notebook:visible").getByRole("button", { name: "Allow the network" }).waitFor();
}, { ...TALL, env: () => ({ NOTEBENCH_PYTHON: PYTHON }) });

panelTest("a chart keeps its zoom when it is scrolled far away", async (panel) => {
  const { page } = panel;
  const filler = Array.from({ length: 100 }, (_, n) => markdown(`Part ${n}.\n\nmore\n\nand more`));
  const chart = showing(display({ "application/vnd.plotly.v1+json": { data: [{ y: [1, 5, 2, 8] }] } }));
  await openCells(panel, ...filler.slice(0, 2), chart, ...filler.slice(2));
  const plot = page.frameLocator("iframe").locator("main");
  await page.locator("nb-frame [aria-busy=false]").waitFor();
  const range = () => plot.evaluate((box) => String(box.layout.xaxis.range));
  const whole = await range();
  await plot.hover();
  await plot.locator('[data-title="Zoom in"]').click();
  await until(async () => await range() !== whole);
  const zoomed = await range();
  await scrollToEndAndBack(page, "Part 99.", "Part 0.");
  assert.equal(await range(), zoomed);
});
