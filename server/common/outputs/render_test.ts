import assert from "node:assert/strict";
import * as fc from "fast-check";
import type { Output } from "../notebook/format.ts";
import { renderOutput, summarizeOutputs } from "./render.ts";
import { display, error, html, invalidOutputs, stream, TINY_PNG } from "./test_outputs.ts";

const PLOTLY = "application/vnd.plotly.v1+json";
const RULE = `\x1b[31m${"-".repeat(75)}\x1b[0m`;

const EXPECTED_TEXTS: Record<string, [Output, string]> = {
  "applies carriage returns in stored lines": [stream(["start\n", "\r10%", "\r99%\n"]), "start\n99%\n"],
  "drops colours before overwriting": [stream("\x1b[31mabc\x1b[0m\rx"), "xbc"],
  "honours a line erasure": [stream("one\na long line\r\x1b[2Kok"), "one\nok"],
  "keeps Windows line ends as line ends": [stream("中文 😀\r\nb"), "中文 😀\nb"],
  "gives a traceback without colours and rules": [
    error("KeyError", "'a'", [RULE, "KeyError      Traceback (most recent call last)", "\x1b[31mKeyError\x1b[0m: 'a'"]),
    "Traceback (most recent call last)\nKeyError: 'a'",
  ],
  "adds a name and value that the traceback lacks": [error("Oops", "why", ["at top"]), "at top\nOops: why"],
  "gives an error with no traceback": [error("KeyboardInterrupt", "", []), "KeyboardInterrupt"],
  "prefers text meant for a model": [display({ "text/llm+plain": "short", "text/plain": "long" }), "short"],
  "prefers telling plain text to HTML": [display({ "text/html": "<b>fancy</b>", "text/plain": "plain" }), "plain"],
  "gives Markdown": [display({ "text/markdown": "**a**", "text/plain": "<m.Markdown object>" }), "**a**"],
  "gives LaTeX": [display({ "text/latex": "$x^2$", "text/plain": "<m.Math object>" }), "$x^2$"],
  "gives JSON on one line": [display({ "application/json": { a: [JSON.rawJSON("1.0")] } }), '{"a":[1.0]}'],
  "keeps an object's name when there is nothing else": [display({ "text/plain": "<a.B at 0x1f>" }), "<a.B at 0x1f>"],
  "gives type and size for the rest": [display({ "application/pdf": "A".repeat(4000) }), "[application/pdf 3 KB]"],
  "gives type and size for a script": [html("<script>go()</script>"), "[text/html 21 B]"],
  "gives a widget's text form": [
    display({ "application/vnd.jupyter.widget-view+json": { model_id: "1" }, "text/plain": "IntSlider(value=3)" }),
    "[widget] IntSlider(value=3)",
  ],
  "takes a data URI out of a stream": [stream(`x data:a/b;base64,${"A".repeat(4000)} y`), "x data:a/b;base64,[3 KB] y"],
  "takes out a data URI that is wrapped": [
    stream(`data:a/b;base64,${`${"A".repeat(76)}\n`.repeat(3)}AA==\nnext`),
    "data:a/b;base64,[176 B]\nnext",
  ],
  "takes base64 out of JSON": [display({ "application/json": ["aB3+".repeat(1000)] }), '["[base64, 3 KB]"]'],
  "counts Plotly traces past the first few": [
    display({ [PLOTLY]: { data: Array(8).fill({ type: "box" }) } }),
    "[Plotly chart: box; box; box; box; box; box; 2 more]",
  ],
  "survives a broken Plotly array": [
    display({ [PLOTLY]: { data: [{ y: { dtype: "f8", bdata: "AQM=" } }] } }),
    "[Plotly chart: scatter]",
  ],
  "names Plotly's loading script": [html("<script>window.PlotlyConfig = {};</script>"), "[loads Plotly]"],
  "summarises Vega": [
    display({ "application/vnd.vega.v5+json": { title: "T", marks: [{ type: "group", marks: [{ type: "rect" }] }] } }),
    '[Vega chart "T": rect]',
  ],
  "summarises Bokeh": [
    display({
      "application/vnd.bokehjs_exec.v0+json": "",
      "application/javascript": `const docs_json = ${
        JSON.stringify({
          roots: [
            { name: "Title", id: "1", attributes: { text: "a } b" } },
            { name: "GlyphRenderer", id: "2", attributes: { glyph: { name: "Line", id: "3", attributes: {} } } },
          ],
        })
      }; embed(docs_json);`,
    }),
    '[Bokeh chart "a } b": Line]',
  ],
  "names an unknown output type": [{ output_type: "new" } as unknown as Output, '[unreadable output of type "new"]'],
};

for (const [behaviour, [output, text]] of Object.entries(EXPECTED_TEXTS)) {
  Deno.test(`renderOutput ${behaviour}`, async () => {
    const { figure, ...rest } = await renderOutput(output);
    assert.deepEqual(rest, { text });
    assert.equal(figure !== undefined, /^\[(?:Plotly|Vega)\S* chart/.test(text));
  });
}

Deno.test("renderOutput hands over a figure as stored, a raster before an SVG", async () => {
  const output = display({
    "image/svg+xml": "<svg/>",
    "image/png": [TINY_PNG, "\n"],
    "text/plain": "<Figure size 1x1>",
  });
  assert.deepEqual(await renderOutput(output), {
    text: "[image/png 73 B] <Figure size 1x1>",
    figure: { mime: "image/png", data: `${TINY_PNG}\n` },
  });
});

Deno.test("renderOutput finds a figure embedded in HTML", async () => {
  assert.deepEqual(await renderOutput(html(`<img alt="dot" src="data:image/png;base64,${TINY_PNG}">`)), {
    text: "[image: dot]",
    figure: { mime: "image/png", data: TINY_PNG },
  });
});

Deno.test("renderOutput takes streams of 10 MB", async () => {
  assert.equal((await renderOutput(stream("x".repeat(10_000_000)))).text.length, 10_000_000);
  assert.equal((await renderOutput(stream("\r\x1b[1m99%\x1b[0m".repeat(900_000)))).text, "99%");
});

Deno.test("renderOutput and summarizeOutputs give text for any invalid output", async () => {
  await fc.assert(
    fc.asyncProperty(invalidOutputs, async (output) => {
      assert.equal(typeof (await renderOutput(output)).text, "string");
      assert.notEqual(summarizeOutputs([output]), "");
    }),
    { seed: 1, numRuns: 3000 },
  );
});

Deno.test("summarizeOutputs adds up outputs of one kind", () => {
  const figure = display({ "text/plain": "<Figure>", "image/png": "A".repeat(65_000) });
  const outputs = [stream("x".repeat(600)), figure, stream("x".repeat(600)), figure, error("KeyError", "", [])];
  assert.equal(summarizeOutputs(outputs), "stdout 1.2 KB, 2 × image/png 98 KB, error KeyError");
  assert.equal(summarizeOutputs([]), "");
});

Deno.test("summarizeOutputs stays short and keeps the last kind", () => {
  const outputs = [..."abcdefg"].map((name) => display({ [`x/${name}`]: "1" }));
  assert.equal(summarizeOutputs([...outputs, error("E", "", [])]), "x/a 1 B, x/b 1 B, x/c 1 B, 4 more kinds, error E");
});
