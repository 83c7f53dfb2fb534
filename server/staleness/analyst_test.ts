import assert from "node:assert/strict";
import { Analyst } from "./analyst.ts";

Deno.test("nobody waits again for a batch that a silent kernel has left overdue", async () => {
  const [ended, answer] = [Promise.withResolvers(), Promise.withResolvers()];
  const kernel = { sharedWith: "a server", ended: ended.promise, request: () => answer.promise };
  const analyst = new Analyst(kernel, () => ["x = 1"], () => {});
  await analyst.catchUp();
  analyst.pause()();
  await analyst.catchUp();
  assert.equal(analyst.isExact("x = 1"), false);
  ended.resolve();
});
