import assert from "node:assert/strict";
import { readImageHeader } from "../../server/common/outputs/image_header.ts";
import { code, notebook } from "../support/notebooks.ts";
import { productTest } from "../support/product.ts";

const [PLOTLY, VEGA_LITE] = ["application/vnd.plotly.v1+json", "application/vnd.vegalite.v5+json"];
const showing = (mime, spec) =>
  code("chart", { outputs: [{ output_type: "display_data", data: { [mime]: spec }, metadata: {} }] });
const bars = (title) => ({ title, data: { values: [{ a: 1 }] }, mark: "bar", encoding: { x: { field: "a" } } });

productTest("a model, a pin and a Markdown export get the same picture of a chart", async (box) => {
  const [agent, path] = [await box.agent({ args: ["--tools", "notebook,board"] }), "n.ipynb"];
  await agent.call("open_notebook", { path, create: true });
  const source = `import altair as alt, plotly.graph_objects as go
display(alt.Chart(alt.Data(values=[{"a": 1.0}, {"a": 2.5}])).mark_point().encode(x="a:Q").properties(width=400))
go.Figure(go.Bar(y=[1.0, 3.0]), layout={"width": 600, "height": 300})`;
  const { text, images } = await agent.try("edit_notebook", {
    path,
    run: true,
    operations: [{ op: "insert", source }],
  });
  const [vega, plotly] = images.map(({ data }) => readImageHeader(Uint8Array.fromBase64(data)));
  assert.ok(vega?.width > 600 && vega.width < 700, text);
  assert.deepEqual([plotly?.mime, plotly?.width, plotly?.height], ["image/png", 900, 450], text);

  await agent.call("export_notebook", { path });
  for (const { data } of images) assert.ok(box.text("n.md").includes(data));
  await agent.call("canvas_add_note", { notebook: path, cellId: box.cells(path).at(-1).id });
  const pinned = [...Deno.readDirSync(box.path(".noteboard/assets"))]
    .map(({ name }) => Deno.readFileSync(box.path(`.noteboard/assets/${name}`)).toBase64());
  assert.deepEqual(pinned.sort(), images.map(({ data }) => data).sort());
});

productTest(
  "with no browser, Vega-Lite is drawn without its secrets, and the rest say why they are not",
  async (box) => {
    const secret = "correct-horse-battery-staple-42";
    const agent = await box.agent({ env: { NOTEBENCH_BROWSER: "none", SERVICE_TOKEN: secret } });
    const cells = [
      showing(PLOTLY, { data: [{ type: "bar", y: [1] }] }),
      showing(VEGA_LITE, { ...bars(""), data: { url: "data.csv" } }),
      showing(VEGA_LITE, 5),
      showing(VEGA_LITE, bars(secret)),
    ];
    box.write("n.ipynb", notebook(cells));
    const { text, images } = await agent.try("read_notebook", { path: "n.ipynb", includeImages: true });
    assert.match(text, /c0 \(not shown: .*needs Chrome/);
    assert.match(text, /c1 \(not shown: it needs data\.csv/);
    assert.match(text, /c2 \(not shown: .*not a JSON object/);
    box.write("masked.ipynb", notebook([showing(VEGA_LITE, bars(/Vega-Lite chart "(.+?)"/.exec(text)[1]))]));
    const masked = await agent.try("read_notebook", { path: "masked.ipynb", includeImages: true });
    assert.ok(images.length === 1 && !text.includes(secret));
    assert.equal(images[0].data, masked.images[0].data);
    const reply = await agent.call("export_notebook", { path: "n.ipynb" });
    assert.match(reply, /Left out of cell 0: a chart \(.*needs Chrome/);
  },
);
