import assert from "node:assert/strict";
import { DomUtils, parseDocument } from "htmlparser2";
import { proseHtml, showBundle } from "./markup.ts";
import { Maths } from "./maths.ts";

const tex = String.raw;

function newContext() {
  return { maths: new Maths(), scope: "", resolve: () => Promise.resolve(undefined) };
}

async function rich(html: string): Promise<string> {
  return (await showBundle({ "text/html": html }, newContext())).text;
}

/** The text, with each formula's TeX in brackets. */
function read(html: string): string {
  const marked = html.replace(/<span class="maths.*?<annotation[^>]*>([^<]*).*?<\/span><\/span>/gs, "[$1]");
  return DomUtils.textContent(parseDocument(marked)).replace(/\s+/g, " ").trim();
}

Deno.test("proseHtml keeps what JupyterLab would garble: prices, escaped dollars, addresses and quotes", async () => {
  for (
    const [source, expected] of [
      ["$5 or $10, $b$, $3-$4", "$5 or $10, [b], $3-$4"],
      [tex`At $10, with $\alpha$ or $5 and $(b)$`, tex`At $10, with [\alpha] or $5 and [(b)]`],
      [tex`\$a and \$b`, "$a and $b"],
      ["| cost ($) | tax ($) |\n|-|-|\n| $1 | $2 |", "cost ($) tax ($) $1 $2"],
      ['<a href="a$b">c</a> <a href="d$e">f</a> $g$', "c f [g]"],
      ["> $$\n> a\n> $$", "[ a ]"],
      ["\\begin{align}\na\n\nb\n\\end{align}", tex`[\begin{align} a b \end{align}]`],
    ]
  ) assert.equal(read(await proseHtml(source, newContext())), expected);
});

Deno.test("proseHtml shows faulty TeX as typed, with the reason", async () => {
  const html = await proseHtml(tex`$\frac{a}$ $\def\a{\a}\a$ $b$`, newContext());
  assert.match(html, /<code class="maths-error" title="Missing argument for \\frac">\$\\frac\{a\}\$<\/code>/);
  assert.equal(read(html), tex`$\frac{a}$ $\def\a{\a}\a$ [b]`);
});

Deno.test("proseHtml can show a label twice, and keeps one notebook's macros from another", async () => {
  const [context, source] = [newContext(), tex`\eqref{a} $$\def\mine{7}\mine\tag{1}\label{a}$$`];
  const first = await proseHtml(source, context);
  assert.match(first, /<mtext>\(1\)<\/mtext>.*<mn>7<\/mn>/);
  assert.equal(await proseHtml(source, context), first);
  assert.doesNotMatch(await proseHtml(tex`$\mine$`, newContext()), /<mn>7/);
});

Deno.test("proseHtml lets TeX name no address, script or position", async () => {
  const source = tex`$\href{javascript:a}{b} \style{position:fixed;background:url(//a)}{c} \color{url(//a)}{d}$`;
  const drawing = /<svg.*<\/svg>/s.exec(await proseHtml(source, newContext()))![0];
  assert.doesNotMatch(drawing, /javascript|position|url\(/);
});

Deno.test("showBundle typesets a data frame's formulas, and leaves its other strings alone", async () => {
  const cells = [tex`$\mu$ (m)`, "a$b$c", tex`\\host\$`].map((text) => `<td>${text}</td> `).join("");
  const html = await rich(`<table border="1" class="dataframe"><tr>${cells}</tr></table>`);
  assert.equal(read(html), tex`[\mu] (m) a$b$c \\host\$`);
});

Deno.test("showBundle applies an output's style sheets by the rules of the cascade", async () => {
  const sheet = `/* } */ #T_a { color: red } #T_ td { color: blue } td.b { color: green; display: none }
    td:hover, td::after { color: pink } @media print { td { color: grey } }`;
  const html = await rich(
    `<style>${sheet}</style><table id="T_"><tr><td id="T_a" class="b" style="width:1px">1</table>`,
  );
  assert.match(html, /^<div class="rich"><div class="paper">/);
  assert.deepEqual(/<td[^>]*style="([^"]*)/.exec(html)![1].match(/\w+(?= *(?:;|$))/g), ["green", "red", "blue", "1px"]);
  assert.match(await rich("<b>No colours</b>"), /^<div class="rich"><b>/);
});

Deno.test("showBundle gives up on selectors that would take for ever", async () => {
  const html = await rich(`<style>b ${"* ".repeat(20)}{ color: red }</style>${"<i>".repeat(300)}text`);
  assert.equal(read(html), "text");
});
