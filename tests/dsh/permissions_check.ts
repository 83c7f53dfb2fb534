import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { call, create, runCell, scratch } from "./rig.ts";
import { card, chat, pageTest, say } from "./rig_page.ts";

pageTest("running code follows DSH's permission mode", async (dsh, page, test) => {
  const path = "n.ipynb";
  const RUNS = `Run code outside the sandbox, in ${path}`;
  await dsh.addWorkspace();
  await page.goto(dsh.url);
  const turn = (...calls: string[]): Promise<string[]> => chat(dsh, page, ...calls);
  const answering = (button: string, line: string, question = RUNS): Promise<string[]> =>
    dsh.turnOf(async () => {
      await say(page, line);
      await page.getByText(question).waitFor();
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

  await test.step("listing variables does not ask and shows no value, and one in depth asks", async () => {
    await answering("Allow once", scratch(path, "secret = 'hidden'"));
    const [listing] = await turn(call("inspect_variables", { path }));
    assert.match(listing, /secret[^]*Values are left out/);
    assert.doesNotMatch(listing, /hidden/);
    assert.match((await answering("Allow once", call("inspect_variables", { path, name: "secret" })))[0], /hidden/);
  });

  await test.step("what goes to a server asks, and names its notebook, and no token", async () => {
    const questions = {
      [call("manage_notebook", { path, action: "copy", to: "lab://b.ipynb" })]: "outside the workspace: lab://b.ipynb.",
      [call("connect_server", { url: `${dsh.model.url}/lab?token=secret` })]: `Server at ${dsh.model.url}/, whose`,
    };
    for (const [line, question] of Object.entries(questions)) {
      assert.match((await answering("Reject", line, question))[0], /^Error: permission_denied: .* not approved/);
    }
    const [unknown] = await turn(call("execute_cells", { server: "lab", path, stale: true }));
    assert.match(unknown, /^Error: not_found: No server named "lab"/, "A call that cannot succeed asks nothing.");
    await card(page, "Run cells").getByText(`lab://${path}`).waitFor();
    assert.doesNotMatch((await card(page, "Connect server").locator("header").textContent())!, /secret/);
  });

  await test.step("opening a notebook starts no kernel, even on a Python that has been run", async () => {
    const [, opened] = await turn(call("restart_kernel", { path, stop: true }), call("open_notebook", { path }));
    assert.match(opened, /Kernel: none/);
  });

  await test.step("a conversation that is switched to read-only reads, and does nothing else", async () => {
    await page.getByRole("button", { name: /Workspace Write/ }).click();
    await page.getByText("Read Only").click();
    // The button shows the choice at once, and is disabled until DSH has taken it.
    await page.getByRole("button", { name: /Read Only/, disabled: false }).waitFor();
    const before = dsh.box.text(path);
    const [notes, outline, ...refusals] = await turn(
      call("noteboard_query"),
      call("open_notebook", { path }),
      create("other.ipynb"),
      call("edit_notebook", { path, operations: [{ op: "clear_outputs" }] }),
      call("notebook_history", { path, restore: true }),
      call("manage_notebook", { path, action: "delete" }),
      call("export_notebook", { path, format: "script" }),
      scratch(path, "open('ran', 'w').close()"),
      call("verify_notebook", { path }),
      call("canvas_add_note", { title: "No" }),
      call("noteboard_create", { notes: [{ title: "No" }] }),
    );
    assert.match(notes, /^0 notes/);
    assert.match(outline, /2 cells/);
    assert.equal(refusals.length, 9);
    for (const refusal of refusals) assert.match(refusal, /^Error: read_only: .*change DSH's permission mode/);
    assert.equal(dsh.box.text(path), before);
    assert.deepEqual([...Deno.readDirSync(dsh.box.root)].map(({ name }) => name), [path]);
  });
}, { mode: "workspace-write" });
