import assert from "node:assert/strict";
import { concat, decode, encode } from "../bytes.ts";
import { parseNotebook } from "../notebook/parse.ts";
import { diffNotebooks } from "./diff.ts";
import { whatDiffers } from "./diff_text.ts";
import { mergeNotebooks } from "./merge.ts";

const printed = (text) => [{ name: "stdout", output_type: "stream", text: [text] }];
const code = (source, more = {}) => ({
  cell_type: "code",
  execution_count: null,
  metadata: {},
  outputs: [],
  source,
  ...more,
});
const ran = (source, text, count = 1) => code(source, { outputs: printed(text), execution_count: count });

function book(cells, { minor = 4, metadata = {} } = {}) {
  const json = { cells: cells.map((one) => typeof one === "string" ? code(one) : one), metadata, nbformat: 4 };
  return parseNotebook(encode(JSON.stringify({ ...json, nbformat_minor: minor }, null, 1)));
}

function merge(...versions) {
  const [base, ours, theirs] = versions.map((one) => Array.isArray(one) ? book(one) : one);
  const { notebook, conflicts, cleared } = mergeNotebooks({ base, ours, theirs });
  const json = JSON.parse(decode(concat(notebook.chunks())));
  const sources = json.cells.map(({ source }) => [source].flat().join(""));
  return { ...json, sources, conflicts: conflicts.map(({ reason }) => reason), cleared };
}

Deno.test("outputs go with the source that made them, and are cleared where neither side's did", () => {
  const { cells, conflicts, cleared } = merge(
    [ran("a = 1", "old"), ran("b = 1", "old"), ran("c = 1\nd = 1", "old"), ran("e = 1", "old")],
    [ran("a = 1", "ours", 5), ran("b = 2", "ours", 6), ran("c = 2\nd = 1", "ours", 7), ran("e = 1", "old", 8)],
    [ran("a = 2", "theirs", 9), ran("b = 1", "theirs", 9), ran("c = 1\nd = 2", "theirs", 9), ran("e = 1", "new", 9)],
  );
  assert.deepEqual(cells, [
    ran("a = 2", "theirs", 9),
    ran("b = 2", "ours", 6),
    code("c = 2\nd = 2"),
    ran("e = 1", "new", 9),
  ]);
  assert.deepEqual([conflicts, cleared], [[], [2]]);
});

Deno.test("a deletion wins over a run, and conflicts with an edit", () => {
  assert.deepEqual(merge(["a", "b = 1"], ["a"], ["a", ran("b = 1", "new")]).sources, ["a"]);
  const { sources, conflicts } = merge(["a", "b = 1"], ["a"], ["a", "b = 2"]);
  assert.equal(sources[1], "<<<<<<< ours (deleted this cell)\n=======\nb = 2\n>>>>>>> theirs");
  assert.equal(conflicts.length, 1);
});

Deno.test("what both sides inserted comes once, and without a base differing lines conflict", () => {
  assert.deepEqual(merge(["a"], ["a", "x", "same"], ["a", "same", "y"]).sources, ["a", "x", "same", "y"]);
  const { sources } = merge(undefined, ["a", "k = 0\nn = 1", "z", "mine"], ["top", "a", "k = 0\nn = 2", "z"]);
  assert.deepEqual(sources, ["top", "a", "k = 0\n<<<<<<< ours\nn = 1\n=======\nn = 2\n>>>>>>> theirs", "z", "mine"]);
});

Deno.test("two moves of one cell to different places conflict", () => {
  const { sources, conflicts } = merge([..."abcdefg"], [..."dabcefg"], [..."abcefgd"]);
  assert.deepEqual([sources.join(""), conflicts], ["dabcefg", ["both sides moved it, and it is where ours put it"]]);
});

Deno.test("tags are joined, what programs record never conflicts, and other metadata can", () => {
  const side = (n, tags, more) =>
    book([code("a", { metadata: { tags, execution: { at: n }, ...more } })], {
      metadata: { language_info: { version: n }, ...more },
    });
  const joined = merge(side(0, ["old", "stays"]), side(1, ["stays", "x"]), side(2, ["old", "stays", "y"], { by: "b" }));
  assert.deepEqual(joined.cells[0].metadata, { by: "b", tags: ["stays", "x", "y"], execution: { at: 1 } });
  assert.deepEqual([joined.metadata, joined.conflicts], [{ by: "b", language_info: { version: 1 } }, []]);
  const { conflicts } = merge(side(0, []), side(0, [], { by: "a" }), side(0, [], { by: "b" }));
  assert.equal(conflicts.filter((reason) => /"a".*"b"/.test(reason)).length, 2);
});

Deno.test("a cell shows both values of its metadata or type in full, and keeps every attachment", () => {
  const note = (more) => [{ cell_type: "markdown", metadata: {}, source: "a", ...more }];
  const both = (ours, theirs) => `a\n<<<<<<< ours\n${ours}\n=======\n${theirs}\n>>>>>>> theirs`;
  const long = "word ".repeat(100);
  assert.deepEqual(merge(note(), note({ metadata: { alt: "x" } }), note({ metadata: { alt: long } })).sources, [
    both('metadata.alt: "x"', `metadata.alt: "${long}"`),
  ]);
  assert.deepEqual(merge(note(), ["a"], note({ cell_type: "raw" })).sources, [both("type: code", "type: raw")]);

  const [one, two] = [{ "image/png": "AAAA" }, { "image/jpeg": "BBBB" }];
  const attached = (attachments) => note({ attachments });
  const named = merge(note(), attached({ p: one }), attached({ p: two }));
  assert.deepEqual(named.cells[0].attachments, { p: one, "theirs-p": two });
  assert.deepEqual(named.sources, [both("![](attachment:p)", "![](attachment:theirs-p)")]);
  const swapped = merge(attached({ p: one }), note(), attached({ p: one, q: two }));
  assert.deepEqual([swapped.cells, swapped.conflicts], [attached({ q: two }), []]);
  const retyped = merge(note(), ["a"], attached({ p: one }));
  assert.deepEqual([retyped.cells[0].attachments, retyped.sources], [{ p: one }, [
    both("type: code", "type: markdown"),
  ]]);
  assert.ok(!("outputs" in retyped.cells[0]));
});

Deno.test("ids that are positions, or that one side has newly given, mislead no merge", () => {
  const numbered = (...sources) => book(sources.map((source, at) => code(source, { id: `${at}` })), { minor: 5 });
  const stripped = merge(numbered("a = 1", "b = 1"), numbered("new", "a = 1", "b = 1"), numbered("a = 1", "b = 2"));
  assert.deepEqual(stripped.sources, ["new", "a = 1", "b = 2"]);
  assert.equal(new Set(stripped.cells.map(({ id }) => id)).size, 3);
  const upgraded = merge(["a = 1"], ["a = 2", "new"], book([code("a = 1", { id: "x" })], { minor: 5 }));
  assert.deepEqual([upgraded.sources, upgraded.nbformat_minor], [["a = 2", "new"], 5]);
  assert.ok(upgraded.cells.every(({ id }) => id));
});

Deno.test("a diff tells moves, edits and figures, and nothing of counts, ids or timings", async () => {
  const result = (count, data) => [{ output_type: "execute_result", execution_count: count, metadata: {}, data }];
  const cells = (n, png) =>
    [code("a"), code("b", { outputs: result(n, { "text/plain": "1" }) }), code("c", { outputs: result(n, png) })]
      .map((cell, at) => ({ ...cell, id: `v${n}-${at}`, execution_count: n, metadata: { execution: { at: n } } }));
  const parts = async (...sides) => (await diffNotebooks(...sides.map((one) => book(one)))).cells.map(whatDiffers);
  assert.deepEqual(await parts(cells(1, { "image/png": "AAAA" }), cells(2, { "image/png": "AAAA\n" })), []);
  assert.deepEqual(await parts(cells(1, { "image/png": "AAAA" }), cells(2, { "image/png": "BBBB" })), ["outputs"]);
  assert.deepEqual(
    await parts(["load(the, data)", "b", "gone", "c", "d"], ["b", "c", "new", "d", "load(the, data, again)"]),
    ["deleted", "inserted", "source, moved from [0]"],
  );
});
