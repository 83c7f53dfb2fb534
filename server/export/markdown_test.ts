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

Deno.test("the Markdown export gives LaTeX as prose and formulas, and a piece of a document as code", async () => {
  const tex = String.raw;
  const table = tex`\begin{tabular}{l} $x$ \end{tabular}`;
  for (
    const [latex, expected, plain = "<IPython.core.display.Latex object>"] of [
      [tex`The mean is $\bar x_1$ here`, tex`The mean is $\bar x_1$ here`],
      [tex`Let *a* be \( x_1 \), so \[y * z\] costs \$5`, tex`Let \*a\* be $x_1$, so` + "\n\n$$y * z$$\n\ncosts \\$5"],
      [tex`$a<b$ - if <b>`, tex`$a<b$ - if \<b>`],
      ["# of $n$\n    - one\n2. two\n===", "\\# of $n$\n\\- one\n2\\. two\n\\==="],
      ["So\n\\begin{align} a \\\\\n\n b \\end{align}", "So\n\n$$\\begin{align} a \\\\\n b \\end{align}$$"],
      ["Roots: $x$", "Roots: $x$", "Roots(x)"],
      [table, `\`\`\`latex\n${table}\n\`\`\``],
      [table, "```text\nx\n```", "x"],
    ]
  ) {
    const output = display({ "text/latex": latex, "text/plain": plain });
    assert.equal(await exportCells("markdown", code("", output)), `${expected}\n`);
  }
});

Deno.test("the Markdown export gives a table's cells their colours, and nothing else of its styles", async () => {
  const sheet = "th { background: #223; color: white; padding: 9px } #T_a { color: red; background: url(//a.test) }";
  const rows = `<tr><th>h<th>i<tr style="color: blue"><td id="T_a">*a|<td style='font-weight: bold; color: "'></td>
    <tr><td>c<td bgcolor=yellow>d`;
  const styled = (style, text) => `<span class="styled" style="${style}">${text}</span>`;
  const head = (text) => styled("background:#223;color:white", text);
  assert.deepEqual(
    (await exportCells("markdown", code("", html(`<style>${sheet}</style><table id="T_">${rows}</table>`)))).split(
      "\n",
    ),
    [
      `| ${head("h")} | ${head("i")} |`,
      "|---|---|",
      `| ${styled("color:red", "\\*a\\|")} | ${styled("color:blue;font-weight:bold", "")} |`,
      `| c | ${styled("background-color:yellow", "d")} |`,
      "",
    ],
  );
  const julia = html('<table><tr><th style="font-weight: bold">Row</table>');
  assert.equal(await exportCells("markdown", code("", julia)), "| Row |\n|---|\n");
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
