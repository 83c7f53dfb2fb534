import assert from "node:assert/strict";
import { Tab } from "./tab.ts";

Deno.test("Tab waits out a silent window once, and has its patience back when that answers", async () => {
  const [timers, answers, real] = [[], [], globalThis.setTimeout];
  globalThis.setTimeout = (expire, ms) => void timers.push({ expire, ms });
  try {
    const tab = new Tab({ call: () => new Promise((resolve) => answers.push(resolve)) }, { uri: "untitled:a" });
    const first = tab.call("controllers");
    timers[0].expire();
    await assert.rejects(first, { code: "locked" });
    const second = tab.call("controllers");
    answers[1]([]);
    await second;
    tab.tell("claim");
    assert.deepEqual(timers.map(({ ms }) => ms), [40_000, 1_000, 40_000]);
  } finally {
    globalThis.setTimeout = real;
  }
});
