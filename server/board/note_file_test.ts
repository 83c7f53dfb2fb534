import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parse } from "yaml";
import { decode, encode } from "../common/bytes.ts";
import { loadLibraries } from "./libraries.ts";
import { parseNote, rewriteNote, tidyList, writeNote } from "./note_file.ts";

await loadLibraries();

const pieces = [
  "\n",
  "\r",
  "---",
  "...",
  ": ",
  " #",
  '"',
  "'",
  "\\",
  "- ",
  "[",
  "{",
  ",",
  "&a",
  "*a",
  "!",
  "|",
  "\t",
  " ",
];
const words = [
  "0012",
  "1e10",
  "null",
  "~",
  "yes",
  "2027-01-02",
  "字",
  "😀",
  "a",
  "\u2028",
  "\u0085",
  "\uFEFF",
  "\0",
  "\x7f",
];
const text = fc.array(fc.constantFrom(...pieces, ...words), { maxLength: 5 }).map((parts) => parts.join(""));
const fields = fc.record({
  title: text,
  tags: fc.array(text, { maxLength: 3 }).map(tidyList),
  body: text.map((body) => body.replace(/\r\n?/g, "\n")),
  source: fc.record({ label: text, text }),
}, { noNullPrototype: true }).map((value) => JSON.parse(JSON.stringify(value)));
const options = { seed: 1, numRuns: 150 };

const FRONT_MATTERS = [
  "# top\nid: 0012 # one\ntitle: Old # two\ntags: # three\n  - a # four\n  # five\n  - b\n# six\nmine: 1.0\n",
  "id: 0012\ntitle: >\n  Folded\n  twice\n\ntags:\nsource:\nmine: 1.0\n",
  "id: 0012\ntags:\n- a\nsource: {label: x} # one\nmine: 1.0\ntitle:",
  "  id: 0012\n  'title': \"Old\"\n  tags: [a,\n    b] # one\n  mine: 1.0\n",
  "{ id: 0012, title: Old, mine: 1.0 }\n",
];

function assertHas(bytes, expected) {
  const { title, tags, body, source } = parseNote(bytes, "n.md");
  assert.deepEqual({ title, tags, body, source }, expected);
}

Deno.test("writeNote stores any text so that it reads back, also as YAML 1.1", async () => {
  const property = fc.property(fields, (note) => {
    const bytes = writeNote({ id: "1e10", color: "blue", created: "", derivedFrom: [], ...note });
    assertHas(bytes, note);
    const { id, title, tags } = parse(decode(bytes).split(/\n---\n/)[0], { version: "1.1" });
    assert.deepEqual([id, title, tags], ["1e10", note.title, note.tags]);
  });
  await fc.assert(property, options);
});

Deno.test("rewriteNote keeps the id, unknown keys, comments and line ends, whatever the file's manner", async () => {
  const property = fc.property(
    fc.constantFrom(...FRONT_MATTERS),
    fc.constantFrom("\n", "\r\n"),
    fields,
    (yaml, end, given) => {
      const old = encode(`---\n${yaml.replace(/\n?$/, "\n")}---`.replaceAll("\n", end));
      const changes = { ...given, tags: tidyList(["a", "b", ...given.tags]) };
      const bytes = rewriteNote(old, parseNote(old, "n.md"), changes);
      assertHas(bytes, changes);
      assert.equal(parseNote(bytes, "n.md").id, "0012");
      for (const kept of yaml.match(/# \w+|mine: 1.0/g)) assert.ok(decode(bytes).includes(kept), kept);
      assert.equal(decode(bytes).replaceAll(end, "").match(/[\r\n]/), null);
    },
  );
  await fc.assert(property, options);
});

const noteWith = (lines) => parseNote(encode(`---\nid: a\n${lines}\n---\n`), "n.md");

Deno.test("parseNote gives one time however it is spelled, and leaves other dates as typed", () => {
  for (const typed of ["02T03:04:05Z", "02 03:04:05.000Z", "02T08:34:05+05:30", "01T22:04:05-0500"]) {
    assert.equal(noteWith(`created: 2026-01-${typed}`).created, "2026-01-02T03:04:05.000Z");
  }
  for (const typed of ["2026-01-02", "01/02/2026"]) assert.equal(noteWith(`created: ${typed}`).created, typed);
});

Deno.test("parseNote names the slips that people make", () => {
  const slips = {
    "title: Prices: up": /line 3.* in quotes/,
    "title:\u00a0Prices\ncolor: blue": /line 3.*plain space/,
    "title：价格": /line 3.*plain colon/,
    "<<<<<<< HEAD\ncolor: blue\n=======\ncolor: pink\n>>>>>>> main": /conflict markers, the first on line 3/,
    "type: notes": /type is "notes"/,
  };
  for (const [lines, message] of Object.entries(slips)) {
    assert.throws(() => noteWith(lines), { code: "invalid_file", message });
  }
  assert.equal(parseNote(encode("---\ntype: template\n---\n"), "n.md"), null);
});
