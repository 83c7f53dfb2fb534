import assert from "node:assert/strict";
import { authorize, questionFor } from "./permissions.ts";

Deno.test("authorize asks about a tool that it does not know, and holds it to Read Only", async () => {
  const asked = [];
  const inMode = (mode?: string) => ({
    get: (name: string) =>
      name === "approval"
        ? { request: ({ reason }) => (asked.push(reason), "rejected") }
        : mode && { resolve: () => ({ mode }) },
  });
  const execution = { agent: {} };
  await assert.rejects(authorize(inMode("workspace-write"), "new_tool", {}, execution), /permission_denied/);
  await assert.rejects(authorize(inMode(), "constructor", {}, execution), /permission_denied/);
  assert.deepEqual(await authorize(inMode("read-only"), "new_tool", {}, execution), { readOnly: true });
  assert.deepEqual(asked.map((reason) => /^Call (\w+)/.exec(reason)![1]), ["new_tool", "constructor"]);
});

Deno.test("questionFor asks about a write only where it leaves the workspace", () => {
  assert.equal(questionFor("edit_notebook", { path: "a.ipynb", server: "" }), undefined);
  assert.equal(questionFor("read_notebook", { path: "a.ipynb", server: "lab" }), undefined);
  assert.equal(questionFor("canvas_add_note", { notebook: "lab://a.ipynb", cellId: "c", output: 0 }), undefined);
  assert.match(questionFor("edit_notebook", { path: "a.ipynb", server: "lab" })!, /: lab:\/\/a\.ipynb\.$/);
  assert.match(questionFor("export_notebook", { path: "a.ipynb", output: "lab://a.md" })!, /: lab:\/\/a\.md\.$/);
  assert.match(questionFor("run_code", { path: "lab://a.ipynb", server: "lab" })!, / in lab:\/\/a\.ipynb\. /);
});
