import assert from "node:assert/strict";
import { withoutLibraryFrames } from "./traceback.ts";

Deno.test("withoutLibraryFrames keeps the person's frames and the exception, and leaves a short traceback whole", () => {
  const own = ["Cell In[2], line 1\n----> 1 open('/x/site-packages/a')", "File ~/work/mine.py:3, in f()"];
  const library = ["\x1b[36mFile \x1b[32m/v/site-packages/a.py:1", "File C:\\v\\site-packages\\b.py:2"];
  const error = (...frames: string[]) => (
    { output_type: "error" as const, ename: "E", evalue: "", traceback: [...frames, "E: File /v/site-packages/c"] }
  );
  assert.deepEqual(withoutLibraryFrames(error(own[0], ...library, own[1], ...library)), {
    output: error(...own),
    folded: 4,
  });
  assert.deepEqual(withoutLibraryFrames(error(...library)), { output: error(...library), folded: 0 });
});
