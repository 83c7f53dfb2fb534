/** Damages good input at random. Each parser has to give a named refusal, or something that the product can work on. */
import assert from "node:assert/strict";
import { Canvas } from "../../server/board/canvas_file.ts";
import { ListEditor } from "../../server/board/item_list.ts";
import { loadLibraries } from "../../server/board/libraries.ts";
import { parseNote, rewriteNote } from "../../server/board/note_file.ts";
import { Failure } from "../../server/common/failure.ts";
import { encodeFrame, FrameDecoder } from "../../server/kernels/frames.ts";
import { planEdits } from "../../server/common/notebook/edit.ts";
import { findFaults } from "../../server/common/notebook/faults.ts";
import { concat, encode } from "../../server/common/bytes.ts";
import { OutputCollector } from "../../server/common/notebook/output_collector.ts";
import { parseNotebook } from "../../server/common/notebook/parse.ts";
import { outputTexts } from "../../server/common/outputs/texts.ts";
import { chance, figure, SEED, size } from "./rig.ts";
import { CANVAS, FRAMES, NOTEBOOKS, NOTES } from "./samples.ts";

await loadLibraries();

const INPUTS = size(800, 50_000);
const TOKENS = [
  ..."\"\\{}[],:\n\r\t #&*!|>-'%@\0\ufeff\u2028é😀",
  "---\n",
  "NaN",
  "1e999",
  "\\ud800",
  "*a",
  "&a ",
  "<<: ",
]
  .map(encode).concat(Uint8Array.of(0xff), Uint8Array.of(0xc3));
const VALUES = [
  "null",
  "true",
  "-1",
  "1.5",
  "1e999",
  '""',
  '"x"',
  "[]",
  "[null]",
  "[[]]",
  "{}",
  '{"toString":1}',
  '"__proto__"',
];
const JSON_VALUE = /"(?:[^"\\]|\\.)*"|-?\d+|null|\[[^[\]{}]*\]|\{[^[\]{}]*\}/g;

/** Mostly changes that keep JSON well formed, since those reach furthest. */
function damage(bytes, below) {
  const pick = (items) => items[below(items.length)];
  const at = below(bytes.length + 1);
  const splice = (cut, put) => concat([bytes.subarray(0, at), put, bytes.subarray(at + cut)]);
  const text = new TextDecoder().decode(bytes);
  const values = [...text.matchAll(JSON_VALUE)];
  switch (below(values.length > 0 ? 9 : 4)) {
    case 0:
      return splice(below(3), pick(TOKENS));
    case 1:
      return splice(below(below(20) ? 12 : bytes.length + 1), new Uint8Array());
    case 2:
      return splice(0, bytes.subarray(below(bytes.length + 1)).subarray(0, below(40)));
    case 3:
      return splice(1, Uint8Array.of(below(256)));
    default: {
      const { 0: old, index } = pick(values);
      return encode(
        text.slice(0, index) + (below(4) ? pick(VALUES) : pick(values)[0]) + text.slice(index + old.length),
      );
    }
  }
}

/** `read` may refuse. `use` gets what it gave, and may refuse too. */
function fuzzTest(name, samples, read, use) {
  Deno.test(`damaged ${name} are refused by name, or can be used`, async () => {
    const below = chance();
    let [accepted, slowest] = [0, 0];
    for (let count = 0; count < INPUTS; count++) {
      let bytes = samples[below(samples.length)];
      for (let times = 1 + below(3); times > 0; times--) bytes = damage(bytes, below);
      const started = performance.now();
      try {
        const value = read(bytes, below);
        accepted++;
        await use(value, bytes, below);
      } catch (error) {
        if (!(error instanceof Failure)) {
          throw new Error(`Seed ${SEED}, input ${JSON.stringify(new TextDecoder().decode(bytes))}`, { cause: error });
        }
      }
      slowest = Math.max(slowest, performance.now() - started);
    }
    assert.ok(accepted > INPUTS / 10, `Only ${accepted} were read`);
    figure(`${INPUTS} inputs, ${accepted} read; the slowest took ${Math.round(slowest)} ms`);
  });
}

/** What was written has to open again, so a refusal here is a fault. */
function reread(read) {
  try {
    return read();
  } catch (cause) {
    throw new Error("What was written cannot be read", { cause });
  }
}

fuzzTest("notebooks", NOTEBOOKS.map(encode), (bytes) => parseNotebook(bytes), async (notebook, _, below) => {
  Array.from(findFaults(notebook));
  for (const { outputs } of notebook.cells) await outputTexts(outputs);
  const cellId = notebook.cells[below(notebook.cells.length || 1)]?.id;
  const operations = [
    { op: "update", cellId, source: "new\ntext" },
    { op: "set_type", cellId, type: ["code", "markdown", "raw"][below(3)] },
    { op: "set_tags", cellId, tags: ["a"] },
    { op: "move", cellId, index: 0 },
    { op: "delete", cellId },
    { op: "clear_outputs" },
    { op: "insert", source: "new" },
  ];
  const edited = notebook.apply(planEdits(notebook, [operations[cellId ? below(operations.length) : 6]]));
  const view = ({ cells }) => cells.map(({ type, source, tags, outputs }) => ({ type, source, tags, outputs }));
  assert.deepEqual(view(reread(() => parseNotebook(concat(edited.chunks())))), view(edited));
});

const END = { type: "end", content: {} };

function readFrames(bytes, below) {
  const frames = [];
  const decoder = new FrameDecoder((frame) => frames.push(frame), () => {});
  // The padding fills the buffers of a frame whose sizes have grown.
  const stream = concat([bytes, new Uint8Array(1_000).fill(0x0a), encodeFrame(END)]);
  for (let at = 0; at < stream.length;) decoder.push(stream.subarray(at, at += 1 + below(400)));
  return frames;
}

fuzzTest("sidecar frames", [concat(FRAMES.map(encodeFrame))], readFrames, async (frames, bytes) => {
  if (!/"buffers":\[[^\]]*\d{3}/.test(new TextDecoder().decode(bytes))) assert.deepEqual(frames.at(-1), END);
  const collector = new OutputCollector();
  for (const frame of frames) collector.apply(frame);
  const empty = parseNotebook(new Uint8Array());
  const notebook = empty.apply(planEdits(empty, [{ op: "insert", source: "" }]));
  const cell = notebook.revise(notebook.cells[0], {
    execution_count: collector.executionCount,
    outputs: collector.outputs(),
  });
  const saved = reread(() => parseNotebook(concat(notebook.apply([{ kind: "replace", cell }]).chunks())));
  assert.deepEqual([...findFaults(saved)], []);
  await outputTexts(collector.outputs());
});

/** The folder's reader names the file in whatever goes wrong here. */
function readNote(bytes) {
  return parseNote(bytes, "n.md") ?? assert.fail(new Failure("invalid_file", "It is no note."));
}

fuzzTest("notes", NOTES.map(encode), readNote, (note, bytes, below) => {
  const changes = [{ title: "New: one" }, { tags: ["x", "1"] }, { color: "green" }, { body: "new" }][below(4)];
  const written = rewriteNote(bytes, note, changes);
  assert.deepEqual({ ...reread(() => readNote(written)), version: "" }, { ...note, ...changes, version: "" });
});

fuzzTest("canvases", [encode(CANVAS)], (bytes) => Canvas.parse(bytes), (canvas, _, below) => {
  const [nodes, edges] = [canvas.nodes, canvas.edges].map((list) => {
    const editor = new ListEditor(list);
    const id = list.items[below(list.items.length + 1)]?.id ?? "new";
    editor.set(id, { x: 7, label: "new" });
    return editor.changes;
  });
  const edited = canvas.apply({ nodes, edges });
  const view = ({ nodes, edges }) => [nodes.items, edges.items];
  assert.deepEqual(view(reread(() => Canvas.parse(edited.bytes))), view(edited));
});
