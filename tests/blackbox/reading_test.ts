import assert from "node:assert/strict";
import { code, markdown, notebook, python } from "../support/notebooks.ts";
import { agentTest, idsIn, productTest } from "../support/product.ts";

const REPLY_LIMIT = 22_000;

const noisePng = (side) =>
  python(`
import base64, io, os, sys
from PIL import Image
out = io.BytesIO()
Image.frombytes("RGB", (${side}, ${side}), os.urandom(3 * ${side} ** 2)).save(out, "PNG")
sys.stdout.write(base64.b64encode(out.getvalue()).decode())`);

const picture = (data) => ({ output_type: "display_data", data: { "image/png": data }, metadata: {} });
const pngSize = ({ data }) => [16, 20].map((at) => new DataView(Uint8Array.fromBase64(data).buffer).getUint32(at));

async function allPages(agent, args) {
  const pages = [];
  for (let next = args; next;) {
    pages.push(await agent.call("read_notebook", next));
    assert.ok(pages.at(-1).length < REPLY_LIMIT);
    next = JSON.parse(/^Next: read_notebook (.*)$/m.exec(pages.at(-1))?.[1] ?? "null");
  }
  return pages;
}

productTest("a notebook of 300 cells and 40 images reads as a bounded outline, and a cell at a time", async (box) => {
  const png = await noisePng(183);
  const cells = Array.from(
    { length: 300 },
    (_, at) =>
      code(
        `value_${at} = ${at}\nprint(value_${at})`,
        at % 5 === 0 && at >= 100 ? { execution_count: at, outputs: [picture(png)] } : {},
      ),
  );
  const path = box.write("big.ipynb", notebook(cells));
  const agent = await box.agent();

  const outline = await agent.try("open_notebook", { path });
  assert.ok(outline.text.length < REPLY_LIMIT && outline.images.length === 0);
  assert.match(outline.text, /^\[250\] code id=c250 rev=[0-9a-f]{10} .*value_250 = 250.*image\/png 10\d KB/m);
  assert.equal(idsIn(outline.text).length, 300);

  for (const args of [{ cellIds: ["c250"] }, { from: 250, to: 250 }]) {
    const one = await agent.try("read_notebook", { path, ...args });
    assert.deepEqual(idsIn(one.text), ["c250"]);
    assert.equal(one.images[0].data, png);
  }
  assert.doesNotMatch(await agent.call("read_notebook", { path, from: 250, to: 250, includeOutputs: false }), /image/);
  const pages = (await allPages(agent, { path })).join("");
  assert.equal(idsIn(pages).length, 300);
  assert.ok(!pages.includes(png.slice(100, 140)));
  assert.equal((await agent.try("read_notebook", { path, from: 100, includeImages: true })).images.length, 8);
});

productTest("an outline too long for a reply keeps both ends and says how to get the middle", async (box) => {
  const path = box.write("long.ipynb", notebook(Array.from({ length: 3000 }, (_, at) => code(`x = ${at}`))));
  const agent = await box.agent();
  const outline = await agent.call("open_notebook", { path });
  const rest = JSON.parse(/read_notebook (\{.*\}) gives them/.exec(outline)[1]);
  assert.ok(outline.length < REPLY_LIMIT);
  assert.equal(idsIn(outline + (await allPages(agent, rest)).join("")).length, 3000);
  await agent.refused("revision_conflict", "edit_notebook", {
    path: box.write("other.ipynb", box.text(path)),
    operations: [{ op: "delete", cellId: "c1500" }],
  });
});

productTest("a cell larger than a page comes back whole over several, as text and as JSON", async (box) => {
  const source = Array.from({ length: 5000 }, (_, at) => `line_${at} = "😀"`).join("\n");
  const path = box.write("n.ipynb", notebook([code("first"), code(source), code("last")]));
  const agent = await box.agent();
  const text = (await allPages(agent, { path })).join("\n");
  assert.equal(new Set(text.match(/^line_\d+ = "😀"$/gmu)).size, 5000);
  assert.match(text, /^last$/m);
  let joined = "";
  for (let next = { path, cellIds: ["c1"] }; next;) {
    const page = await agent.json("read_notebook", next);
    joined += page.cells[0].source;
    next = page.next;
  }
  assert.equal(joined, source);
});

agentTest("plots reach the model as bounded images, and the file keeps the original", async ({ box, agent, path }) => {
  const plot = (source) => agent.try("edit_notebook", { path, run: true, operations: [{ op: "insert", source }] });
  const small = await plot("import matplotlib.pyplot as plt; plt.plot([1,2]); plt.show()");
  assert.equal(small.images[0].mimeType, "image/png");
  assert.equal(small.result.structuredContent, undefined);
  const file = /\.notebench\/figures\/\S+\.png/.exec(small.text)[0];
  assert.equal(Deno.readFileSync(box.path(file)).toBase64(), small.images[0].data);
  assert.equal(box.text(".notebench/.gitignore"), "*\n");

  const wide = await plot("plt.figure(figsize=(100,4)); plt.plot([1,2]); plt.show()");
  assert.equal(pngSize(wide.images[0])[0], 1568);
  assert.ok(pngSize({ data: box.cells(path)[1].outputs[0].data["image/png"].trim() })[0] > 7000);

  const many = await plot("for i in range(12):\n  plt.figure(figsize=(1,1)); plt.title(i); plt.show()");
  assert.equal(many.images.length, 8);
  assert.equal(many.text.match(/\.notebench\/figures/g).length, 12);

  const svg = await plot(
    `from IPython.display import SVG\nSVG('<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"><rect width="9" height="9"/></svg>')`,
  );
  assert.equal(svg.images[0].mimeType, "image/png");
});

productTest("stored base64 with line breaks gives a clean image, and a broken one is named", async (box) => {
  const png = await noisePng(20);
  const outputs = [picture(png.replace(/.{76}/g, "$&\n")), picture("bm90IGFuIGltYWdl")];
  const path = box.write("n.ipynb", notebook([code("plot()", { outputs })]));
  const reply = await (await box.agent()).try("read_notebook", { path });
  assert.deepEqual(reply.images.map(({ data }) => data), [png]);
  assert.match(reply.text, /not shown/);
  assert.deepEqual([...Deno.readDirSync(box.root)].map(({ name }) => name), [path]);
});

/** No two lines are alike, so none is folded. */
const NUMBERED_WORDS = "for i in range(200_000): print(''.join('abcdefghij'[int(d)] for d in str(i)), i)\n1/0";

agentTest(
  "a noisy cell gives head, tail and error within the budget, and can be paged",
  async ({ box, agent, path }) => {
    const text = await agent.run(path, NUMBERED_WORDS);
    assert.ok(text.length < REPLY_LIMIT);
    assert.match(text, /^a 0\nb 1\n[^]*characters omitted[^]* 199999\n[^]*ZeroDivisionError/m);
    assert.equal(box.shown(path, 0).split("\n").length, 200_001);
    const [, last, call] = /(\d+)\n\[… \d+ characters omitted; read_notebook (\{.*\}) gives/.exec(text);
    assert.match(
      await agent.call("read_notebook", JSON.parse(call)),
      new RegExp(`--- output\n[a-j]+ ${Number(last) + 1}\n`),
    );

    assert.ok((await agent.run(path, 'print("x" * 10**7)')).length < REPLY_LIMIT);
    assert.equal(box.shown(path, 1).length, 10 ** 7 + 1);
    const many = await agent.run(path, ...Array.from({ length: 150 }, (_, at) => `print("${at} " * 2000)`));
    assert.ok(many.length < REPLY_LIMIT && many.includes("149 149") && many.includes("cells omitted"));
  },
);

agentTest("stream output past 32 MB is stored with both ends and a mark", async ({ box, agent, path }) => {
  await agent.run(path, 'print("head")\nfor _ in range(40): print("é" * 500_000)\nprint("tail")');
  const stored = box.shown(path, 0);
  assert.ok(new TextEncoder().encode(stored).length <= 32_000_000 && stored.length > 15_000_000);
  assert.match(
    stored.replace(/é+\n?/g, ""),
    /^head\n\n?\[notebench: \d+ characters of output were cut here\]\ntail\n$/,
  );
});

agentTest("tables and charts are compact for the model and whole in the file", async ({ box, agent, path }) => {
  const chart = await agent.run(path, 'import plotly.express as px; px.bar(x=["a","b"], y=[1,3], title="T")');
  assert.match(chart, /plotly.*"T".*bar/i);
  assert.ok(chart.length < 800);
  assert.ok(box.cells(path)[0].outputs.some(({ data }) => data["application/vnd.plotly.v1+json"]));

  const table = await agent.run(path, "import pandas as pd, numpy as np; pd.DataFrame(np.zeros((1000, 50)))");
  assert.match(table, /\|---\|[^]*1000 rows × 50 columns/);
  assert.match(await agent.run(path, 'display({"text/html": "<p>Only <b>HTML</b></p>"}, raw=True)'), /^Only \**HTML/m);
  assert.match(await agent.run(path, 'display({"application/x-odd": "abc"}, raw=True)'), /application\/x-odd 3 B/);
});

agentTest("outputs are told apart from current ones after an edit and a restart", async ({ box, agent, path }) => {
  const [cellId] = idsIn(await agent.run(path, "print(1)", "x = 1"));
  await agent.edit(path, { op: "insert", source: "later" });
  const states = async () => (await agent.json("read_notebook", { path })).cells.map(({ state }) => state);
  assert.deepEqual(await states(), ["fresh", "fresh", "never run"]);
  assert.match(await agent.call("read_notebook", { path }), /fresh, no output/);
  await agent.edit(path, { op: "update", cellId, source: "print(2)" });
  assert.match(await agent.call("read_notebook", { path }), /edited since it ran/);
  for (const _ of [1, 2]) await agent.call("execute_cells", { path, cellIds: [cellId] });
  assert.equal(box.shown(path, 0), "2\n");
  await agent.call("restart_kernel", { path });
  assert.deepEqual(await states(), ["not run on this kernel", "not run on this kernel", "never run"]);
  await agent.start(path, "print('started'); import time; time.sleep(60)");
  assert.equal((await states()).at(-1), "running");
});

productTest("list_notebooks finds notebooks and searches their sources, inside the root only", async (box) => {
  box.write("a.ipynb", notebook([markdown("# Title"), code("x = 1\nmodel.FIT(data)")]));
  box.write("sub/b.ipynb", notebook([code("fit")], { minor: 2 }));
  box.write("sub/broken.ipynb", "{");
  for (const hidden of [".ipynb_checkpoints", "node_modules", "../outside"]) {
    box.write(`${hidden}/c.ipynb`, notebook([code("fit")]));
  }
  Deno.symlinkSync(box.path("../outside/c.ipynb"), box.path("link.ipynb"));
  Deno.symlinkSync(box.path("../outside"), box.path("linked"));
  const agent = await box.agent();
  const paths = async (args) => (await agent.json("list_notebooks", args)).notebooks.map(({ path }) => path);
  assert.deepEqual(await paths({}), ["a.ipynb", "sub/b.ipynb", "sub/broken.ipynb"]);
  assert.deepEqual(await paths({ path: "sub" }), ["sub/b.ipynb", "sub/broken.ipynb"]);
  const found = await agent.call("list_notebooks", { query: "fit" });
  assert.match(
    found,
    /^2 matching cells[^]*sub\/broken.ipynb \(invalid_notebook\)[^]*a.ipynb \[1\] id=c1 line 2: model.FIT/,
  );
  const [, handle] = /sub\/b.ipynb \[0\] id=(\w+)/.exec(found);
  assert.deepEqual(idsIn(await agent.call("open_notebook", { path: "sub/b.ipynb" })), [handle]);
});

productTest("pages by id leave no cell out, and JSON replies keep to the budget too", async (box) => {
  const outputs = Array(20_000).fill({ output_type: "display_data", data: { "text/plain": "1" }, metadata: {} });
  const cells = Array.from(
    { length: 3000 },
    (_, at) => code(`x = ${at}`.padEnd(90, "0"), { id: `${at}`.padStart(36, "a") }),
  );
  const path = box.write("n.ipynb", notebook([...cells, code("many", { id: "many", outputs })]));
  const agent = await box.agent();
  const cellIds = cells.slice(0, 200).map(({ id }) => id).reverse();
  assert.deepEqual(idsIn((await allPages(agent, { path, cellIds })).join("\n")), cellIds);
  const calls = [["open_notebook", {}], ["read_notebook", {}], ["read_notebook", { cellIds }], ["read_notebook", {
    cellIds: ["many"],
  }]];
  for (const [tool, args] of calls) {
    const { length } = await agent.call(tool, { path, ...args, responseFormat: "json" });
    assert.ok(length < 26_000, `${tool} gave ${length} characters`);
  }
});
