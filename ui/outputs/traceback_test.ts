import assert from "node:assert/strict";
import { withoutLibraryFrames } from "./traceback.ts";

Deno.test("withoutLibraryFrames keeps the person's frames and the exception, and leaves a short traceback whole", () => {
  const own = ["Cell In[2], line 1\n----> 1 open('/x/site-packages/a')", "File ~/work/mine.py:3, in f()"];
  const library = ["\x1b[36mFile \x1b[32m/v/site-packages/a.py:1", "File C:\\v\\site-packages\\b.py:2"];
  const compiled = "File pandas/_libs/index.pyx:172, in get_loc()\n--> 172 'Could not get source'";
  const error = (...frames: string[]) => (
    { output_type: "error" as const, ename: "E", evalue: "", traceback: [...frames, "E: File /v/site-packages/c"] }
  );
  assert.deepEqual(withoutLibraryFrames(error(own[0], ...library, own[1], compiled, ...library)), {
    output: error(...own),
    folded: 5,
  });
  assert.deepEqual(withoutLibraryFrames(error(...library)), { output: error(...library), folded: 0 });
});
