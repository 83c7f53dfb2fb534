import assert from "node:assert/strict";
import { htmlAsMarkdown } from "./html.ts";

function textOf(html: string): string {
  return htmlAsMarkdown(html, "model").text;
}

Deno.test("htmlAsMarkdown gives headings, lists, links and preformatted text, and nothing hidden", () => {
  const html = `<style>p {}</style><h2>A &amp; B</h2><p>one <b>two</b><br>x<sup>2</sup> <a href="https://a.test">see</a>
    <ul><li>a<ul><li>b</ul><li>c</ul><pre> 1\n 2</pre><div hidden>no</div><script>no()</script>`;
  assert.equal(textOf(html), "## A & B\n\none two\nx^2 see (https://a.test)\n\n- a\n  - b\n- c\n\n 1\n 2");
});

Deno.test("htmlAsMarkdown lays out spans and escapes pipes", () => {
  const html = `<table><tr><th rowspan=2>k<th colspan=2>x<tr><th>a<th>b
    <tr><td rowspan=2>p|q<td colspan=2>wide<tr><td>1<br>2<td>3</table>`;
  assert.equal(textOf(html), "| k | x / a | x / b |\n|---|---|---|\n| p\\|q | wide |  |\n| p\\|q | 1 2 | 3 |");
});

Deno.test("htmlAsMarkdown keeps the first row of a table with no head as data", () => {
  assert.equal(textOf("<table><tr><td>1<td>2</table>"), "|  |  |\n|---|---|\n| 1 | 2 |");
});

Deno.test("htmlAsMarkdown keeps the shape and types that R and polars state", () => {
  const table = (caption: string): string =>
    `<table>${caption}<thead><tr><th>a</th></tr><tr><td>&lt;dbl&gt;</td></tr></thead><tbody><tr><td>1</td></tr></table>`;
  const markdown = "| a / <dbl> |\n|---|\n| 1 |";
  assert.equal(textOf(table("<caption>A tibble: 1 × 1</caption>")), `A tibble: 1 × 1\n\n${markdown}`);
  assert.equal(textOf(`<small>shape: (1, 1)</small>${table("")}`), `shape: (1, 1)\n\n${markdown}`);
});

Deno.test("htmlAsMarkdown clips a table for a model only", () => {
  const html = `<table>${`<tr><th>i</th>${"<td>1</td>".repeat(30)}</tr>`.repeat(100)}</table>`;
  const lines = textOf(html).split("\n");
  assert.equal(lines.length, 25);
  assert.equal(lines.at(-1), "[clipped from 100 rows × 30 columns]");
  assert.equal(htmlAsMarkdown(html, "person").text.split("\n").length, 102);
});

Deno.test("htmlAsMarkdown states no shape for a table that was already partial", () => {
  const rows = "<tr><td>1</td></tr>".repeat(50);
  assert.match(textOf(`<table>${rows}<tr><td>⋮</td></tr>${rows}</table>`), /\[table clipped further\]$/);
});

Deno.test("htmlAsMarkdown tells a data table from a page that holds one", () => {
  const table = "<table><tr><td>1</td></tr></table>";
  assert.equal(htmlAsMarkdown(`${table}<p>1 row</p>`, "model").isTable, true);
  assert.equal(htmlAsMarkdown(`${table}<p>${"word ".repeat(100)}</p>`, "model").isTable, false);
  assert.equal(htmlAsMarkdown(`<details>${table}</details>`, "model").isTable, false);
});

Deno.test("htmlAsMarkdown escapes markup for a person", () => {
  assert.equal(htmlAsMarkdown("&lt;NA&gt; *a* snake_case", "person").text, "\\<NA> \\*a\\* snake_case");
});

Deno.test("htmlAsMarkdown keeps formulas for a person, and makes none of a value", () => {
  const tex = String.raw;
  const markdownOf = (html) => htmlAsMarkdown(html, "person").text;
  assert.equal(markdownOf(tex`*a* \(\alpha_1 * b\) for $5`), tex`\*a\* $\alpha_1 * b$ for \$5`);
  const frame = tex`<table border="1" class="dataframe"><tr><th>$P(a|\beta)$<tr><td>a$b$c</table>`;
  assert.deepEqual(markdownOf(frame).split("\n"), [tex`| $P(a\vert \beta)$ |`, "|---|", tex`| a\$b\$c |`]);
});

Deno.test("htmlAsMarkdown keeps emphasis, code and numbering for a person", () => {
  const html = `<p>a<b> big <i>one</i> </b><i></i>of <code>x_\`y\`*</code></p>
    <ol start=9><li><p><code>a</code></p><li>b<ul><li><b>c</b></ul></ol>`;
  const markdown = "a **big *one*** of `` x_`y`* ``\n\n9. `a`\n\n10. b\n    - **c**";
  assert.equal(htmlAsMarkdown(html, "person").text, markdown);
});

Deno.test("htmlAsMarkdown bounds deep nesting and huge spans", () => {
  assert.equal(textOf(`top${"<div>".repeat(10_000)}`), "top");
  assert.ok(textOf(`<table>${"<tr><td colspan=9999 rowspan=9999>a</td></tr>".repeat(5000)}</table>`).length < 5000);
});
