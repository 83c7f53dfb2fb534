import assert from "node:assert/strict";
import * as fc from "fast-check";
import { OutputCollector } from "./output_collector.ts";

const stream = (text, name = "stdout") => ({ type: "stream", content: { name, text } });
const display = (text, id, type = "display_data") => ({
  type,
  content: { data: { "text/plain": text }, metadata: {}, transient: { display_id: id } },
});

function collect(messages, limit) {
  const collector = new OutputCollector(limit);
  for (const message of messages) collector.apply(message);
  return collector;
}

const texts = (outputs) => outputs.map(({ text, data }) => [text ?? data["text/plain"]].flat().join(""));

/** A terminal, a character at a time. */
function terminal(text) {
  let [done, line, cursor] = ["", [], 0];
  for (const character of text) {
    if (character === "\n") [done, line, cursor] = [`${done}${line.join("")}\n`, [], 0];
    else if (character === "\r") cursor = 0;
    else if (character !== "\b") line[cursor++] = character;
    else if (cursor > 0) line.splice(--cursor, 1);
  }
  return done + line.join("");
}

Deno.test("OutputCollector applies carriage returns and backspaces however the text is chunked", async () => {
  const chunk = fc.string({ unit: fc.constantFrom("a", "b", "c", "\r", "\n", "\b") });
  await fc.assert(
    fc.property(fc.array(chunk), (chunks) => {
      assert.equal(texts(collect(chunks.map((text) => stream(text))).outputs()).join(""), terminal(chunks.join("")));
    }),
    { seed: 1, numRuns: 2000 },
  );
});

Deno.test("OutputCollector never leaves half of an overwritten character", () => {
  assert.deepEqual(texts(collect([stream("😀😀x\ra"), stream("\n😀\b")]).outputs()), ["a😀x\n"]);
});

Deno.test("OutputCollector clears at once, or when the next output comes", () => {
  const clear = (wait) => ({ type: "clear_output", content: { wait } });
  assert.deepEqual(texts(collect([stream("a"), clear(false)]).outputs()), []);
  assert.deepEqual(texts(collect([stream("a"), clear(true)]).outputs()), ["a"]);
  assert.deepEqual(texts(collect([stream("a"), clear(true), stream("b")]).outputs()), ["b"]);
});

Deno.test("OutputCollector gives what is new since a mark, redrawn lines and updated displays included", () => {
  const collector = collect([display("old", "d"), display("other", "e"), stream("1\n10%")]);
  const mark = collector.mark();
  for (const message of [stream("\r99%\n2\n"), display("new", "d", "update_display_data")]) collector.apply(message);
  assert.deepEqual(texts(collector.outputsSince(mark)), ["new", "99%\n2\n"]);
});

Deno.test("OutputCollector keeps one bar, below what is printed on the other stream meanwhile", () => {
  const bar = (text) => stream(text, "stderr");
  const collector = collect([bar("note\n\r0%"), stream("a\n"), bar("\r33%"), stream("b\n")]);
  const mark = collector.mark();
  assert.deepEqual(collector.outputsSince(mark), []);
  for (const message of [bar("\r66%"), stream("c\n"), bar("\r100%"), bar("\n")]) collector.apply(message);
  assert.deepEqual(texts(collector.outputs()), ["note\n", "a\nb\nc\n", "100%\n"]);
  assert.deepEqual(texts(collector.outputsSince(mark)), ["c\n", "100%\n"]);
});

Deno.test("OutputCollector keeps one frame of a bar that backspaces, returns last, erases or is nested", () => {
  const framed = (...frames) =>
    texts(collect(frames.flatMap((frame) => [stream(frame, "stderr"), stream("a\n")])).outputs());
  assert.deepEqual(framed("\r1/3", "\b\b\b\r2/3", "\b\b\b\r3/3\n"), ["a\na\n", "3/3\n", "a\n"]);
  assert.deepEqual(framed("1/3\r", "2/3\r", "3/3\r", "done\n"), ["a\na\n", "3/3", "a\n", "done\n", "a\n"]);
  assert.deepEqual(framed("\r\x1b[2K1.0 of 9.0 MB", "\r\x1b[2K9.0 MB"), ["a\n", "\x1b[2K9.0 MB", "a\n"]);
  const inner = ["0/2", "1/2", "2/2", "   "].map((frame) => `\n\r${frame}\x1b[A`);
  const nested = framed("\router 0/1", ...inner, "\router 1/1");
  assert.deepEqual(nested, ["outer 0/1", "a\n", "\n", "a\na\na\na\n", "outer 1/1", "a\n"]);
  const above = collect([stream("first\n\rsecond\x1b[A\rthird\n")]).outputs();
  assert.deepEqual(texts(above), ["first\nsecond\nthird\n"]);
});

Deno.test("OutputCollector leaves in place a line that is no bar, and a bar above a display", () => {
  const messages = [stream("Loading", "stderr"), stream("a\n"), stream("\r1%", "stderr"), display("plot")];
  const outputs = collect([...messages, stream("\r2%", "stderr")]).outputs();
  assert.deepEqual(texts(outputs), ["Loading", "a\n", "1%", "plot", "2%"]);
});

Deno.test("OutputCollector keeps both ends of streams past the limit, and counts what it cut", async () => {
  const chunk = fc.record({ error: fc.boolean(), unit: fc.constantFrom("x\n", "é", "😀\n"), count: fc.nat(900) });
  // The larger scale takes the text over many pieces.
  for (const [scale, numRuns] of [[1, 500], [100, 30]]) {
    await fc.assert(
      fc.property(fc.array(chunk, { maxLength: 30 }), fc.boolean(), fc.nat(50), (chunks, readsOften, brief) => {
        const collector = new OutputCollector(1000 * scale);
        for (const { error, unit, count } of chunks) {
          collector.apply(stream(unit.repeat(count * scale), error ? "stderr" : "stdout"));
          if (readsOften) collector.outputs();
        }
        const whole = chunks.map(({ unit, count }) => unit.repeat(count * scale)).join("");
        for (const outputs of [collector.outputs(brief), collector.outputs()]) {
          const kept = texts(outputs).join("");
          const [head, cut = 0, tail = "", ...more] = kept.split(/\n\[notebench: (\d+) .*\]\n/);
          assert.ok(new TextEncoder().encode(kept).length <= 1000 * scale && kept.isWellFormed());
          assert.deepEqual(more, []);
          assert.ok(whole.startsWith(head) && whole.endsWith(tail));
          assert.equal(head.length + Number(cut) + tail.length, whole.length);
        }
      }),
      { seed: 2, numRuns },
    );
  }
});

Deno.test("OutputCollector keeps both ends of an endless series of outputs, and counts the rest", () => {
  const stream = (at) => ({ type: "stream", content: { name: at % 2 ? "stderr" : "stdout", text: `${at}` } });
  const display = (at) => ({ type: "display_data", content: { data: { "text/plain": `${at}`.padEnd(500) } } });
  for (const [message, most] of [[stream, 100], [display, 21]]) {
    const collector = new OutputCollector(undefined, { count: 100, size: 10_000 });
    for (let at = 0; at < 1_000; at++) collector.apply(message(at));
    const texts = collector.outputs().map(({ text, data }) => (text ?? data["text/plain"])[0].trim());
    const gap = texts.findIndex((text) => text.includes("were cut here"));
    const cut = Number(/\d+/.exec(texts[gap]));
    assert.ok(texts.length <= most && gap > 0);
    assert.deepEqual(texts.toSpliced(gap, 1).map(Number), [...Array(1_000).keys()].toSpliced(gap, cut));
  }
});
