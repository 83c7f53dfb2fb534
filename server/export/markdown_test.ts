import assert from "node:assert/strict";
import { marked } from "marked";
import { display, error, html, stream, TINY_PNG } from "../common/outputs/test_outputs.ts";
import { code, exportCells, markdown, PNG_URI, withoutBrowser } from "./test_notebooks.ts";

Deno.test("the Markdown export gives each kind of output its form", async () => {
  using _ = withoutBrowser();
  const outputs = [
    stream("\x1b[31m1\r2\n"),
    html("<table><tr><th>a<tr><td>&lt;NA&gt;</table>"),
    display({ "image/png": TINY_PNG }),
    display({ "text/latex": "$x$" }),
    display({ "application/vnd.plotly.v1+json": {} }),
    error("E", "why", []),
  ];
  assert.deepEqual((await exportCells("markdown", markdown("# T"), code("f()", ...outputs))).split("\n\n"), [
    "# T",
    "```python\nf()\n```",
    "```text\n2\n```",
    "| a |\n|---|\n| \\<NA> |",
    `![Output](${PNG_URI})`,
    "$x$",
    "*\\[Plotly chart\\]*",
    "*Left out: a chart (a picture of a Plotly chart needs Chrome, Chromium, Edge or Brave).*",
    "```text\nE: why\n```\n",
  ]);
});

Deno.test("the Markdown export's fences survive backticks and a fence left open", async () => {
  const text = "a\n````\nb";
  const exported = await exportCells("markdown", markdown("```\nopen"), code(text, stream(text)));
  const blocks = marked.lexer(exported).flatMap((token) => token.type === "code" ? [token.text] : []);
  assert.deepEqual(blocks, ["open", text, text]);
});

Deno.test("the Markdown export embeds attachments and images beside the notebook", async () => {
  const source =
    `![a](attachment:dot.png) ![b](img/a%20b.png "t") <img width=1 src='img/a b.png'>\n\n[c]: <img/a%20b.png>`;
  assert.equal(
    await exportCells("markdown", markdown(source)),
    `![a](${PNG_URI}) ![b](${PNG_URI} "t") <img width=1 src="${PNG_URI}">\n\n[c]: ${PNG_URI}\n`,
  );
});

Deno.test("the Markdown export leaves code, missing images and files that are not images", async () => {
  const source = "`![](attachment:dot.png)` ![](gone.png) ![](.env)\n~~~\n![](attachment:dot.png)\n~~~\n";
  assert.equal(await exportCells("markdown", markdown(source)), source);
});
