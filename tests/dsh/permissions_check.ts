import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { call, create, runCell, scratch } from "./rig.ts";
import { pageTest, say } from "./rig_page.ts";

pageTest("running code follows DSH's permission mode", async (dsh, page, test) => {
  const path = "n.ipynb";
  await dsh.addWorkspace();
  await page.goto(dsh.url);
  const turn = (...calls: string[]): Promise<string[]> => dsh.turnOf(() => say(page, ...calls));
  const answering = (button: string, line: string): Promise<string[]> =>
    dsh.turnOf(async () => {
      await say(page, line);
      await page.getByText(`Run code outside the sandbox, in ${path}`).waitFor();
      await page.getByRole("button", { name: button }).click();
    });

  await test.step("by default, edits in the workspace do not ask", async () => {
    await turn(create(path), call("edit_notebook", { path, operations: [{ op: "insert", source: "first = 1" }] }));
    assert.deepEqual(dsh.box.sources(path), ["first = 1"]);
  });

  await test.step("a rejected run neither edits nor runs", async () => {
    const [result] = await answering("Reject", runCell(path, "open('ran', 'w').close()"));
    assert.match(result, /^Error: permission_denied: Running this code was not approved/);
    assert.deepEqual(dsh.box.sources(path), ["first = 1"]);
    assert.equal(existsSync(dsh.box.path("ran")), false);
  });

  await test.step("naming the next kernel asks, even in a call that only stops one", async () => {
    const [result] = await answering("Reject", call("restart_kernel", { path, stop: true, kernel: "default" }));
    assert.match(result, /^Error: permission_denied:/);
  });

  await test.step("an allowed run goes ahead", async () => {
    assert.match((await answering("Allow once", runCell(path, "6 * 7")))[0], /^42$/m);
  });

  await test.step("opening a notebook starts no kernel, even on a Python that has been run", async () => {
    const [, opened] = await turn(call("restart_kernel", { path, stop: true }), call("open_notebook", { path }));
    assert.match(opened, /Kernel: none/);
  });

  await test.step("a conversation that is switched to read-only reads, and does nothing else", async () => {
    await page.getByRole("button", { name: /Workspace Write/ }).click();
    await page.getByText("Read Only").click();
    await page.getByRole("button", { name: /Read Only/ }).waitFor();
    const before = dsh.box.text(path);
    const [outline, ...refusals] = await turn(
      call("open_notebook", { path }),
      create("other.ipynb"),
      call("edit_notebook", { path, operations: [{ op: "clear_outputs" }] }),
      call("notebook_history", { path, restore: true }),
      call("manage_notebook", { path, action: "delete" }),
      call("export_notebook", { path, format: "script" }),
      scratch(path, "open('ran', 'w').close()"),
    );
    assert.match(outline, /2 cells/);
    assert.equal(refusals.length, 6);
    for (const refusal of refusals) assert.match(refusal, /^Error: read_only: .*change DSH's permission mode/);
    assert.equal(dsh.box.text(path), before);
    assert.deepEqual([...Deno.readDirSync(dsh.box.root)].map(({ name }) => name), [path]);
  });
}, { mode: "workspace-write" });
