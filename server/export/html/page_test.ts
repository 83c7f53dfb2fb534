import assert from "node:assert/strict";
import { DomUtils, parseDocument } from "htmlparser2";
import type { CellContent } from "../../common/notebook/format.ts";
import { display, error, html, stream, TINY_PNG } from "../../common/outputs/test_outputs.ts";
import { code, exportCells, markdown, PNG_URI, withoutBrowser } from "../test_notebooks.ts";

async function bodyOf(...cells: CellContent[]): Promise<string> {
  return (await exportCells("html", ...cells)).split("<main>")[1];
}

function formulasIn(body: string): string[] {
  return DomUtils.getElementsByTagName("annotation", parseDocument(body)).map((tex) => DomUtils.textContent(tex));
}

const ACTIVE_CONTENT = [
  "<script>run()</script>",
  '<img src="x" onerror="run()"><img src="//a.test/i.png" srcset="https://a.test/i.png">',
  '<a href="javascript:run()">a</a><a href=" jav&#x09;ascript:run()">b</a><a href="javascript&amp;colon;run()">c</a>',
  "[a](javascript:run()) ![b](https://a.test/i.png) [c](data:text/html,x)",
  '<svg onload="run()"><script>run()</script><image href="https://a.test/i.png"/></svg>',
  '<math><mtext><table><mglyph><style><img src=x onerror="run()"></style></mglyph></table></mtext></math>',
  '<iframe src="https://a.test" srcdoc="<script>run()</script>"></iframe><object data="https://a.test"></object>',
  '<meta http-equiv="refresh" content="0;url=https://a.test"><base href="https://a.test"><link href="https://a.test">',
  '<style>@import "https://a.test";</style><p style="background:url(https://a.test);position:fixed">a</p>',
  "<p style=\"background:u\\72l(//a.test);background:image-set('//a.test' 1x)\">a</p>",
  '<video src="https://a.test/v" poster="https://a.test/p"></video><table background="https://a.test"></table>',
  '<form action="https://a.test"><input type="image" src="https://a.test"></form>',
  "$\\href{javascript:run()}{a} \\includegraphics{https://a.test}$",
  "</div></article></main><!-- <table><plaintext>",
];

Deno.test("the HTML export keeps nothing that runs, fetches or leaves its cell", async () => {
  for (const content of ACTIVE_CONTENT) {
    const outputs = [html(content), stream(content), error(content, content, [content])];
    const bundles = ["text/markdown", "text/latex", "image/svg+xml", "image/png", content].map((mime) =>
      display({ [mime]: content, "text/plain": content })
    );
    const page = parseDocument(await exportCells("html", markdown(content), code(content, ...outputs, ...bundles)));
    const [main] = DomUtils.getElementsByTagName("main", page);
    assert.equal(DomUtils.getElementsByTagName("article", main.children, false).length, 2, content);
    for (const { name, attribs, parent } of DomUtils.findAll(() => true, main.children)) {
      if (name === "svg") assert.match((parent as typeof main).attribs.class, /^maths/, content);
      assert.doesNotMatch(name, /^(?:script|style|iframe|object|meta|base|link|form|input|plaintext)$/, content);
      assert.doesNotMatch(Object.keys(attribs).join(" "), /\bon|srcset|srcdoc|poster|background/, content);
      assert.match(attribs.src ?? "data:", /^data:/, content);
      assert.doesNotMatch(attribs.href ?? "", /script:|^data:/, content);
      assert.doesNotMatch(attribs.style ?? "", /a\.test|position/, content);
    }
  }
});

Deno.test("the HTML export forbids scripts and requests by policy, and escapes its title", async () => {
  const page = await exportCells("html");
  assert.match(page, /Content-Security-Policy" content="default-src 'none'; img-src data:;/);
  assert.match(page, /<title>&lt;\/title&gt; &amp; more<\/title>/);
});

Deno.test("the HTML export embeds images, and links to those on the web", async () => {
  const source = '![](attachment:dot.png) <img src="img/a%20b.png"> ![env](.env) ![web](https://a.test/i.png?a=1&b=2)';
  const body = await bodyOf(markdown(source), code("", display({ "image/png": TINY_PNG })));
  assert.equal(body.split(`src="${PNG_URI}"`).length - 1, 3);
  assert.match(body, /<span class="note">\[env\]<\/span> <a class="note" href="https:\/\/a.test\/i.png\?a=1&amp;b=2">/);
});

Deno.test("the HTML export typesets maths, but not prices or code", async () => {
  const source =
    "$a_1$ costs $5 or $10, $b*c*d$ $2 `$no$`\n$$x\n=\n- y % note\n$$\n\n\\begin{align}p&=q\\label{e}\\end{align}";
  assert.deepEqual(formulasIn(await bodyOf(markdown(source))), [
    "a_1",
    "b*c*d",
    "x\n=\n- y % note\n",
    "\\begin{align}p&=q\\label{e}\\end{align}",
  ]);
});

Deno.test("the HTML export keeps macros from cell to cell, and shows TeX that it cannot read", async () => {
  const body = await bodyOf(markdown("$\\newcommand{\\half}{0.5}$"), markdown("$\\half$ $\\frac{a}$"));
  assert.match(body, /<mn>0.5<\/mn>.*<code class="maths-error"[^<>]*>\$\\frac\{a\}\$<\/code>/s);
});

Deno.test("the HTML export shows GFM, footnotes and heading anchors", async () => {
  const body = await bodyOf(markdown("## A b\n- [x] ~~c~~[^n]\n\n|h|\n|-|\n|1|\n\n[^n]: note"));
  for (
    const part of ['<h2 id="A-b">', "☑</span> <del>c</del>", "<td>1</td>", 'href="#footnote-0-n"', 'id="footnote-0-n"']
  ) {
    assert.ok(body.includes(part), part);
  }
});

Deno.test("the HTML export colours code, terminal output and styled tables", async () => {
  const styled = html('<style>#T_1_a, #T_1_b { color: red; }</style><table><tr><td id="T_1_b">1</table>');
  const body = await bodyOf(code("import a", stream("\x1b[?25l\x1b[1;31m<b>\x1b[0m"), styled));
  assert.match(body, /<span class="hljs-keyword">import<\/span>/);
  assert.match(body, /<samp><span class="fg bold" style="--fg:rgb\(187, 0, 0\)">&lt;b&gt;<\/span>/);
  assert.match(body, /<td id="T_1_b" style="color: red">/);
});

Deno.test("the HTML export stands a chart's static image in for it, or else its summary", async () => {
  using _ = withoutBrowser();
  const chart = { "application/vnd.plotly.v1+json": { data: [{ type: "bar" }] } };
  assert.match(await bodyOf(code("", display(chart))), /\[Plotly chart: bar\]/);
  assert.ok((await bodyOf(code("", display({ ...chart, "image/png": TINY_PNG })))).includes(PNG_URI));
});

Deno.test("the HTML export lists its headings after its title, each with an address of its own", async () => {
  const body = await bodyOf(
    markdown("# Title\n## Part\n### [Deep](https://a.test)"),
    markdown("## Part\n<h2>Bare</h2>"),
  );
  const page = parseDocument(body);
  const links = DomUtils.getElementsByTagName("a", DomUtils.getElementsByTagName("nav", page));
  assert.deepEqual(links.map((link) => DomUtils.textContent(link)), ["Part", "Deep", "Part", "Bare"]);
  const ids = DomUtils.findAll(({ name }) => /^h[23]$/.test(name), page.children).map(({ attribs }) =>
    `#${attribs.id}`
  );
  assert.deepEqual(links.map(({ attribs }) => attribs.href), [...new Set(ids)]);
  assert.match(body, /^\s*<header class="prose"><h1[^]*Title[^]*<\/header>\s*<nav/);
});
