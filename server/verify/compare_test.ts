import assert from "node:assert/strict";
import { timedSources } from "./clock.ts";
import { compareOutputs } from "./compare.ts";
import { noiseMask } from "./noise.ts";

const stream = (text, name = "stdout") => ({ output_type: "stream", name, text });
const shown = (data) => ({ output_type: "display_data", data, metadata: {} });
const compare = (stored, fresh, source = "") =>
  compareOutputs(stored, fresh, noiseMask(timedSources([source]).size > 0));

/** Compares the text with itself, taking each `{stored|fresh}` first one way and then the other. */
function compareVariants(text, source) {
  const [stored, fresh] = ["$1", "$2"].map((side) => [stream(text.replace(/\{(.*?)\|(.*?)\}/g, side))]);
  return compare(stored, fresh, source);
}

Deno.test("compareOutputs passes over addresses, timings and places", async () => {
  for (
    const text of [
      "[<Line2D at 0x{7f3a9c71d2e0|000001F3A9C71D20}>]",
      "<_MainThread(MainThread, started 1397411{48|59}576640)>",
      "<TimeitResult : {286|250} ns ± 185 ns per loop (mean ± std. dev. of 2 runs, 1 loop each)>",
      "Generator(PCG64) at 0x7F3A9C71D{2|3}E0",
      "CPU times: user {1 ms|20 μs}, sys: 0 ns, total: 1 ms\nWall time: {1min 2s|3.5 ms}",
      "{12.1 ns|1 μs} ± 1 ns per loop (mean ± std. dev. of 7 runs, {100|1,000} loops each)",
      "100%|{██|███}| 3/3 [00:0{0|4}<00:00, {9.5it/s| 1.33s/it}]",
      "{/usr/lib/a.py:1|C:\\lib\\a.py:22}: UserWarning: old",
      "{/tmp/ipykernel_12/345.py|<ipython-input-1-0f3a>}:1",
      "SyntaxError: invalid syntax ({3149.py|<ipython-input-1-0f3a>}, line 1)",
      "File:      {/usr/lib/python3.11|~/env/lib/python3.13}/json/__init__.py",
      "wrote /tmp/tmp{a_3kd9x1|zz81_bq0}/a.csv",
      "Dep. Variable:   y\nDate:   {Sat, 02 Jan 2027|Mon, 01 Feb 2027}   Prob: 0.1\nTime:   {18:25:07|09:00:00}   AIC: 3",
      "<th>Dep. Variable:</th>\n<th>Date:</th>  <td>{Sat, 02|Sun, 03} Jan 2027</td> <th>Time:</th> <td>{18|19}:25:07</td>",
      "Dependent Variable: y  AIC: 3\nDate:  2027-01-0{2 18:25|3 09:00} BIC: 4",
    ]
  ) assert.equal(await compareVariants(text), undefined, text);
  for (const text of ["took {0.5|12} seconds", "Elapsed: {0.51|1.2e-05}", "Time: 0:00:0{1|2}.5"]) {
    assert.equal(await compareVariants(text, "time.perf_counter()"), undefined, text);
  }
});

Deno.test("compareOutputs reports values that look like noise", async () => {
  for (
    const text of [
      "0x7f3a9c71d2e{0|1}",
      "jump at 0xdeadbee{e|f} -> 5",
      "<Point x={1|2} at 0x7f3a9c71d2e0>",
      "the fall took {4|5} s",
      "[10, 1/{2|3}]",
      "|5%|{3|4}|",
      "100%|██| 3/3 [00:01<00:00, 9.5it/s, loss=0.{1|2}]",
      "a.py:1: UserWarning: {old|new}",
      "0.3{|0000000000000004}",
      "SyntaxError: invalid syntax (3149.py, line {1|2})",
      "SyntaxError: invalid syntax ({a|b}.py, line 1)",
      "Date: {Sat, 02|Sun, 03} Jan 2027",
      "Dep. Variable: y\nDate: Sat, 02 Jan 2027 Prob: 0.{1|2}\nTime: 18:25:07",
      "Dep. Variable: y\nDate: Sat, 02 Jan 2027\nTime: 18:25:07\nSample: 01-31-200{0|1}",
      "Dep. Variable: y\nDate: Sat, 02 Jan 2027\nTime: 18:25:07\nDate: {Sat, 02|Sun, 03} Jan 2027",
      "2027-01-0{2|3} 18:25:07,123 INFO from a file",
      "3f2504e0-4f89-41d3-9a0c-0305e82c330{1|2}",
    ]
  ) assert.ok(await compareVariants(text), text);
  assert.ok(await compareVariants("{7|8} rows in 0.5 s", "time.time()"));
  assert.match(await compareVariants(`${"x".repeat(9_000)}{old|new}${"x".repeat(9_000)}`), /^-x*old[^]*^\+x*new/m);
  const rows = (last) => [stream(`${"<Row at 0x7f3a9c71d2e0>\n".replace("0>", `${last}>`).repeat(30_000)}${last}`)];
  assert.match(await compare(rows(1), rows(2)), /^@@ line 29999 @@\n.*\n.*\n-1\n\+2$/);
});

Deno.test("compareOutputs passes over the order of a set of strings, and over no other order", async () => {
  const differs = async (text) =>
    await compare(...["$1, $2", "$2, $1"].map((order) => [stream(text.replace(/‹(.*?)\|(.*?)›/g, order))])) !==
      undefined;
  for (
    const text of [
      "tags: {‹'a'|'b'›} and frozenset({‹b'x'|1›})",
      "{'k': {‹'a: }'|\"it's\"›}}",
      "0    {‹New York|Oslo›}\n",
      "<td>{‹a|b›}</td>",
      "{‹('a', 1)|('b',)›}",
      "{‹frozenset({'a', 'b'})|frozenset({'c'})›}",
      "{‹<Color.RED: 1>|<Color.BLUE: 2>›}",
    ]
  ) assert.equal(await differs(text), false, text);
  for (
    const text of [
      "[‹'a'|'b'›]",
      "{‹'a': 1|'b': 2›}",
      "{(‹'a'|'b'›)}",
      "{‹1|2›}",
      '{‹"a"|"b"›}',
      "{‹a|b›}",
      "x_{‹i|j›}",
      "0    {‹1|2›}",
      "{'‹a|b›'}",
    ]
  ) {
    assert.equal(await differs(text), true, text);
  }
  assert.ok(await compare([stream("{'a', 'b'}")], [stream("{'c', 'a'}")]));
});

Deno.test("compareOutputs passes over the UUIDs that scripts make up, a log's times, and invisible outputs", async () => {
  const twice = (mime, text) =>
    compare(...[1, 2].map(() => [shown({ [mime]: text.replaceAll("ID", crypto.randomUUID()) })]));
  assert.equal(await twice("application/javascript", 'download("ID", 1)'), undefined);
  assert.equal(await twice("text/html", '<script>window["ID"] = {"doc": "ID"}</script>'), undefined);
  assert.ok(await twice("text/html", '<script>draw({"customer": "ID"})</script>'));
  assert.ok(await twice("text/html", '<td>ID</td><script>mark("ID")</script>'));
  const table = (id) => [shown({ "text/html": `<table id="t_${id}"></table><script>draw("#t_${id}")</script>` })];
  assert.equal(await compare(...[1, 2].map(() => table(crypto.randomUUID().replaceAll("-", "_")))), undefined);
  const log = (day, loss) => [stream(`2027-01-0${day} 18:25:07,123 - INFO - loss ${loss}\n`, "stderr")];
  assert.equal(await compare(log(1, 5), log(2, 5)), undefined);
  assert.ok(await compare(log(1, 5), log(2, 6)));
  const hint = shown({ "application/vnd.databricks.v1+bamboolib_hint": "{}", "text/plain": [] });
  const frame = (text) =>
    shown({ "text/html": `<style scoped>.ansiout {}</style>\n<div class="ansiout">${text}</div>` });
  assert.equal(await compare([stream("a"), hint, stream("b"), frame("")], [stream("ab")]), undefined);
  assert.ok(await compare([frame("3")], []));
  assert.ok(await compare([shown({ "application/vnd.plotly.v1+json": { data: [] } })], []));
});

Deno.test("timedSources follows the clock through functions and variables, and no further", () => {
  const sources = [
    "today = datetime.now()\ntrips = load()\ndef timed(f):\n  start = time.time()\ndef mean(v): pass",
    "@timed\ndef train(): pass",
    "train()",
    "print(f'The longest trip took {mean(trips)} minutes')",
  ];
  assert.deepEqual([...timedSources(sources)], sources.slice(0, 3));
});

Deno.test("compareOutputs joins streams, and compares the representations that both sides have", async () => {
  const chunked = [stream("a"), stream("w\n", "stderr"), stream(["b\n", "1\r"]), stream("\x1b[31m2\x1b[0m\n")];
  assert.equal(await compare(chunked, [stream("ab\n2\n"), stream("w\n", "stderr")]), undefined);
  const value = (more) => [shown({ "text/plain": "x", ...more })];
  assert.equal(await compare(value({ "application/vnd.editor+json": {} }), value()), undefined);
  const json = (content) => value({ "application/json": content });
  assert.equal(await compare(json({ a: 1, b: 2 }), json({ b: 2, a: JSON.rawJSON("1.0") })), undefined);
  assert.match(await compare(json({ a: 1 }), json({ a: 2 })), /- "a": 1\n\+ "a": 2/);
  assert.match(await compare(value({ "image/png": "AAAA" }), value()), /\+\[no image\/png\]/);
  const html = (id, text) => value({ "text/html": `<p id="viz-${id}">${text}</p><script>draw("viz-${id}")</script>` });
  assert.equal(await compare(html("0f3a9c71d2", ""), html("ab12cd34ef", "")), undefined);
  assert.ok(await compare(html("0f3a9c71d2", "12345678"), html("0f3a9c71d2", "12345679")));
  assert.ok(await compare(html("20240101", "20240101"), html("20240102", "20240102")));
  assert.match(await compare([stream("gone\n")], []), /-gone/);
});

Deno.test("compareOutputs looks at a PNG's pixels, and not at its metadata", async () => {
  const chunk = (type, data) => [0, 0, 0, data.length, ...new TextEncoder().encode(type), ...data, 0, 0, 0, 0];
  const png = async (pixel, note) => {
    const packed = await new Response(
      new Blob([Uint8Array.of(0, pixel)]).stream().pipeThrough(new CompressionStream("deflate")),
    ).bytes();
    const header = chunk("IHDR", [0, 0, 0, 1, 0, 0, 0, 1, 8, 0, 0, 0, 0]);
    const bytes = [137, 80, 78, 71, 13, 10, 26, 10, ...header, ...chunk("tEXt", [note]), ...chunk("IDAT", packed)];
    return [shown({ "image/png": btoa(String.fromCharCode(...bytes)) })];
  };
  assert.equal(await compare(await png(1, 1), await png(1, 2)), undefined);
  assert.match(await compare(await png(1, 1), await png(2, 1)), /-\[image\/png 1 × 1, /);
});
