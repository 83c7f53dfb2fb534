import assert from "node:assert/strict";
import { becomes } from "../browser/waiting.ts";
import { gate } from "../support/notebooks.ts";
import { OTHER, OWN, untilClosed, untilOpen } from "./rig.ts";
import { windowTest } from "./shared_window.ts";

windowTest("VS Code's own agent is offered the server, and connects to it", async ({ window }) => {
  await window.setting("chat.disableAIFeatures", false);
  await window.inside(({ vscode }) => void vscode.commands.executeCommand("workbench.mcp.listServer"));
  const choose = (text) => window.page.locator(".quick-input-list .monaco-list-row", { hasText: text }).first().click();
  await choose("notebench");
  await choose("Start Server");
  await window.page.getByText(/Discovered\s\d\d\stools/).first().waitFor();
  await window.command("workbench.action.closePanel");
  await window.setting("chat.disableAIFeatures", true);
});

windowTest("the window outlasts its host, and says what to do about a server that cannot start", async (context) => {
  const { box, window, service, agent, write } = context;
  const path = write("outlasting.ipynb", "typed");
  await window.open(path, OWN);
  await untilOpen(agent, path);
  await window.enter("typed");
  await window.page.keyboard.type(" = 1");
  await window.shows(path, "sources", ["typed = 1"]);
  await agent.start(path, gate(box.path("never")));
  await box.killHost();
  await window.shows(path, "results", [null, false]);
  const firstAnswer = async () => (await agent.try("read_notebook", { path }).catch(() => ({ text: "" }))).text;
  let answer;
  await becomes(async () => answer = await firstAnswer(), /./);
  assert.match(answer, /typed = 1/);
  assert.match(await agent.run(path, "kept = 5; kept"), /^5$/m);

  const executable = await window.inside(({ vscode }) =>
    vscode.workspace.getConfiguration().get("notebench.executable")
  );
  await window.setting("notebench.executable", box.path("missing"));
  await window.statusBar.getByText("notebench failed").waitFor();
  await window.page.getByText(/cannot run ".*missing"/).first().waitFor();
  await window.screenshot("failed-start");

  // As on another kind of system than the one that packed the extension.
  const onPath = (folder) =>
    window.inside(({ process }, folder) => {
      globalThis.usual ??= { arch: process.arch, path: process.env.PATH };
      Object.defineProperty(process, "arch", { value: folder ? "other" : globalThis.usual.arch });
      process.env.PATH = folder ?? globalThis.usual.path;
    }, folder);
  await onPath(box.path("bin"));
  await window.setting("notebench.executable", "");
  await window.page.getByText(/has no runtime for \w+-other/).first().waitFor();
  for (const name of ["deno", "notebench"]) {
    Deno.chmodSync(box.path(box.write(`bin/${name}`, `#!/bin/sh\necho "the ${name} on PATH got $1" >&2`)), 0o755);
    await window.command("notebench.restartServer");
    await window.page.getByText(`the ${name} on PATH got ${name === "deno" ? "run" : "serve"}`).first().waitFor();
  }
  await onPath(undefined);
  await window.setting("notebench.executable", executable);
  await window.command("notebench.restartServer");
  await window.port();
  await window.command("notifications.clearAll");

  const taken = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  await window.setting("notebench.port", taken.addr.port);
  await becomes(async () => (await window.port() - taken.addr.port - 1) >>> 0 < 100, true);
  taken.close();
  await window.command("notebench.restartServer");
  await becomes(() => window.port(), taken.addr.port);
  const moved = await window.service();
  assert.equal(moved.token, service.token);
  assert.match(await (await moved.agent()).call("run_code", { path, code: "kept" }), /^5$/m);
  Object.assign(service, { url: moved.url });
});

windowTest("of two windows the one with edits holds a notebook, and one that closes hands it on", async (context) => {
  const { rig, box, window, agent, write } = context;
  const path = write("twice.ipynb", "base");
  const [restored, decoy] = [write("restored.ipynb", "print('right')"), write("in front.ipynb", "print('wrong')")];
  const second = await rig.window({ ew: true });
  assert.notEqual(await second.port(), await window.port());
  await second.inside(({ addController }) => addController());
  await window.open(path, OWN);
  await second.open(path, OWN);
  // This one has no folder, so its own endpoint reaches only what it has open.
  const folderless = await (await second.service()).agent();
  await untilOpen(folderless, box.path(path));
  await folderless.refused("outside_root", "read_notebook", { path: box.path(decoy) });
  await window.enter("base");
  await window.page.keyboard.type("_first");
  await second.enter("base");
  await becomes(() => agent.call("read_notebook", { path }), /base_first/);
  await window.closeAll();
  await becomes(() => agent.call("read_notebook", { path }), /^base$/m);
  await agent.edit(path, { op: "insert", source: "second" });
  assert.deepEqual((await second.notebook(path)).sources, ["base", "second"]);

  // A tab that has never been shown has no editor, and VS Code would run that cell of the notebook in front.
  await second.open(restored, OTHER);
  await second.command("workbench.action.closeActiveEditor");
  await second.open(decoy, OTHER);
  await second.inside(
    ({ vscode }, path) =>
      vscode.commands.executeCommand("vscode.openWith", vscode.Uri.file(path), "jupyter-notebook", {
        background: true,
        preview: false,
      }).then(() => {}),
    box.path(restored),
  );
  await untilOpen(agent, restored);
  assert.equal(await second.inFront(), decoy);
  assert.match(await agent.call("execute_cells", { path: restored, all: true }), /^right$/m);
  assert.deepEqual([(await second.notebook(decoy)).outputs, await second.inFront()], [[""], decoy]);

  await agent.start(path, `${gate(box.path("window gone"))}print('ended')`);
  await agent.start(restored, gate(box.path("never")));
  Deno.kill(await second.inside(({ process }) => process.pid), "SIGKILL");
  await second.page.close();
  await untilClosed(agent, path);
  assert.match((await agent.try("wait_for_run", { path: restored })).text, /VS Code/);
  box.write("window gone", "");
  await agent.call("wait_for_run", { path });
  assert.equal(box.shown(path, 2), "started\nended\n");
});

windowTest("a window that stops answering holds up one call, and no edit waits for it", async (context) => {
  const { box, window, agent, write } = context;
  const path = write("frozen.ipynb", "kept = 1");
  await window.open(path, OWN);
  await untilOpen(agent, path);
  await agent.call("execute_cells", { path, all: true });
  // Like "Leave site?", it stops the page while the extension host goes on.
  const shown = window.page.waitForEvent("dialog");
  await window.page.evaluate(() => void setTimeout(() => alert("Leave site?")));
  const dialog = await shown;
  const insert = (source) => ({ path, operations: [{ op: "insert", source }], run: true });
  assert.match(await agent.refused("locked", "edit_notebook", insert("'first'")), /may still act/);
  for (const source of ["'second'", "'third'"]) {
    assert.match(await agent.refused("locked", "edit_notebook", insert(source)), /nothing was changed/);
    assert.match(await agent.call("read_notebook", { path }), /kept = 1/);
    assert.match(await agent.call("run_code", { path, code: "kept + 1" }), /^2$/m);
  }
  await dialog.dismiss();
  await window.shows(path, "sources", ["kept = 1", "'first'"]);
  await window.command("workbench.action.files.save");
  await agent.run(path, "'back'");
  assert.deepEqual(box.sources(path), ["kept = 1", "'first'", "'back'"]);
  await window.output("'back'");
});

windowTest("an agent's call and session outlast a reload of the window, and its closing", async (context) => {
  const { rig, box, agent, service, write } = context;
  let { window } = context;
  const path = write("last.ipynb", "kept = 1");
  await window.open(path, OWN);
  await untilOpen(agent, path);
  await agent.call("execute_cells", { all: true });
  const port = await window.port();
  const runAcross = async (name, event) => {
    const running = agent.run(path, `${gate(box.path(`window ${name}`))}print('${name}', kept)`);
    await becomes(async () => (await window.notebook(path)).outputs.at(-1), "started\n");
    await event();
    box.write(`window ${name}`, "");
    assert.match(await running, new RegExp(`^${name} 1$`, "m"));
  };
  // A browser asks before it leaves a notebook that a run has changed.
  window.page.on("dialog", (dialog) => dialog.accept());
  await runAcross("reloaded", async () => {
    window = await rig.reload(window);
    assert.equal(await window.port(), port);
    // Which tabs come back depends on when VS Code last stored its layout.
    await window.closeAll();
    await window.open(path, OWN);
    await untilOpen(agent, path);
  });
  await window.output("reloaded 1");
  await window.command("workbench.action.files.save");
  await becomes(() => box.shown(path, 1), "started\nreloaded 1\n");

  await runAcross("closed", async () => {
    await window.page.goto("about:blank");
    await untilClosed(agent, path);
  });
  assert.equal(box.shown(path, 2), "started\nclosed 1\n");
  await becomes(async () => JSON.stringify(await box.status()).includes("notebench serve"), false);
  assert.match(await (await service.agent()).run(path, "kept + 1"), /^Saved[^]*^2$/m);
});
