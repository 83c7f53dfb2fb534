import assert from "node:assert/strict";
import { pageOf } from "./transcript.ts";

const text = (text: string) => ({ type: "text", text });
const said = (...content: object[]) => ({ type: "user/message", data: { source: { kind: "user" }, content } });
const answered = (...content: object[]) => ({ type: "assistant/message", data: { message: { content } } });
const logOf = (events: object[]) =>
  events.map((event, seq) => ({ seq, time: seq * 10, surfaceOp: "append", ...event }));

Deno.test("pageOf gives original text only, within ranges that include their ends", () => {
  const log = logOf([
    said(text("first"), { type: "image" }),
    { type: "user/message", data: { source: { kind: "plugin" }, content: [text("injected")] } },
    answered({ type: "reasoning", text: "thought" }, { type: "tool-call" }),
    { type: "tool/result", data: { content: [text("result")] } },
    answered(text("second")),
    { ...said(text("summary")), surfaceOp: { op: "replace", start: 0, end: 4 } },
    said(text("third")),
  ]);
  const texts = (request: object) => pageOf(log, request).messages.map(({ text }) => text);
  assert.deepEqual(texts({}), ["first", "second", "third"]);
  assert.equal(pageOf(log, {}).nonTextBlocks, 3);
  assert.deepEqual(texts({ fromSeq: 4, toSeq: 6 }), ["second", "third"]);
  assert.deepEqual(texts({ fromTime: 0, toTime: 40, roles: ["assistant"] }), ["second"]);
  assert.deepEqual(pageOf(log, { fromSeq: 99 }), { messages: [], nonTextBlocks: 0, complete: true });
  assert.throws(() => texts({ fromSeq: 2, toSeq: 1 }), { code: "invalid_arguments" });
  assert.throws(() => texts({ fromSeq: 0, offset: 6 }), { code: "invalid_arguments" });
});

Deno.test("pageOf's pages add up to the whole, split no character, and end where the first saw the end", () => {
  const sources = [...Array(45).keys()].map(String).concat(`x${"😀".repeat(13_000)}`, "y".repeat(11_999), "last");
  const log = logOf(sources.map((source) => said(text(source))));
  const read: string[] = [];
  for (let next = {}; next;) {
    const page = pageOf(log, next);
    assert.ok(page.messages.length <= 40 && page.messages.map(({ text }) => text).join("").length <= 12_000);
    assert.equal(page.complete, !page.next);
    for (const { seq, text, start = 0, end = text.length } of page.messages) {
      assert.ok(text.isWellFormed());
      assert.deepEqual([start, end], [read[seq]?.length ?? 0, start + text.length]);
      read[seq] = (read[seq] ?? "") + text;
    }
    log.push({ ...log[0], seq: log.length });
    next = page.next;
  }
  assert.deepEqual(read, sources);
});
