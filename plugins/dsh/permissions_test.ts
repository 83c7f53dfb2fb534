import assert from "node:assert/strict";
import { modeOf, needsApproval, questionFor } from "./permissions.ts";

const plan = (effect, more = {}) => ({ effect, remotePaths: [], ...more });

Deno.test("needsApproval asks about an effect that it does not know, and where the mode is unknown", () => {
  const mode = modeOf({ get: () => undefined }, {});
  assert.equal(needsApproval(plan("teleports"), mode), true);
  assert.match(questionFor("new_tool", plan("teleports"), "en"), /^Call new_tool\./);
  assert.equal(needsApproval(plan("teleports"), "read-only"), false);
});

Deno.test("needsApproval asks about a write only where it leaves the workspace", () => {
  const remote = { remotePaths: ["lab://a.ipynb"] };
  const asks = (one) => needsApproval(one, "workspace-write");
  assert.deepEqual([plan("writes"), plan("reads", remote), plan("writes", remote)].map(asks), [false, false, true]);
  assert.match(questionFor("edit_notebook", plan("writes", remote), "en"), /: lab:\/\/a\.ipynb\.$/);
});
