import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { PYTHON } from "../../../tests/support/paths.ts";
import { renderOutput } from "./render.ts";
import { display } from "./test_outputs.ts";

const EXPECTED_TEXTS: Record<string, string | RegExp> = {
  "levels": "| k | n | x / lo | x / hi |\n|---|---|---|---|\n| a | 1 | 0 | 1 |\n| a | 2 | 2 | 3 |",
  "levels.rename_axis(columns=[None, 'end'])": /^\| k \| n \| x \/ end=lo \| x \/ end=hi \|\n/,
  "levels.style.background_gradient()": /^\| k \| n \| x \/ lo \| x \/ hi \|\n.*\n\| a \| 1 \| 0 \| 1 \|\n/,
  "pd.DataFrame(np.zeros((1000, 50)))": /^(?:\|.*\n){13}\n1000 rows × 50 columns$/,
  "HTML(pd.DataFrame(np.zeros((1000, 50))).to_html())": /^(?:\|.*\n){23}\n\[clipped from 1000 rows × 50 columns\]$/,
  "bars.to_plotly_json()": '[Plotly chart "T": bar x=[a, b] y=[1, 3]]',
  "HTML(bars.to_html(include_plotlyjs=True))": '[Plotly chart "T": bar x=[a, b] y=[1, 3]]',
  "px.imshow(np.arange(12.0).reshape(3, 4)).to_plotly_json()": '[Plotly chart: heatmap "0" z=[3×4 values, 0 to 11]]',
  "points.mark_bar() + points.mark_line()": '[Vega-Lite chart "T": bar x=a y=sum(b); line x=a y=sum(b); 2 rows]',
};

const BUNDLE_PRINTER = `
import json, sys
import altair as alt, numpy as np, pandas as pd, plotly.express as px
from IPython.core.formatters import DisplayFormatter
from IPython.display import HTML
from plotly.utils import PlotlyJSONEncoder

levels = pd.DataFrame(
    [[0, 1], [2, 3]],
    index=pd.MultiIndex.from_product([["a"], [1, 2]], names=["k", "n"]),
    columns=pd.MultiIndex.from_product([["x"], ["lo", "hi"]]),
)
pd.options.display.max_columns = 20
bars = px.bar(x=["a", "b"], y=[1, 3], title="T")
points = alt.Chart(pd.DataFrame({"a": [1, 2], "b": [3, 4]}), title="T").encode(x="a", y="sum(b)")

def bundle(value):
    return {"application/vnd.plotly.v1+json": value} if isinstance(value, dict) else DisplayFormatter().format(value)[0]

print(json.dumps({code: bundle(eval(code)) for code in sys.argv[1:]}, cls=PlotlyJSONEncoder))
`;

Deno.test("renderOutput reads what pandas, Plotly and Altair emit", async (test) => {
  const printed = execFileSync(PYTHON, ["-c", BUNDLE_PRINTER, ...Object.keys(EXPECTED_TEXTS)], { maxBuffer: 1e8 });
  const bundles = JSON.parse(printed.toString());
  for (const [code, expected] of Object.entries(EXPECTED_TEXTS)) {
    await test.step(code, async () => {
      const { text } = await renderOutput(display(bundles[code]));
      if (typeof expected === "string") assert.equal(text, expected);
      else assert.match(text, expected);
    });
  }
});
