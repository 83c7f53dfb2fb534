import assert from "node:assert/strict";
import { join } from "node:path";
import { replaceFile } from "../../scripts/packaging/files.ts";
import { PYTHON } from "../support/paths.ts";
import { isAlive, until } from "../support/product.ts";
import { call, create, harnessTest, runCell, scratch, SHELL_COMMAND, writeLauncher } from "./rig.ts";

const path = "n.ipynb";

harnessTest("the headless profile", async (dsh, test) => {
  /** An executable that notes its name and then is notebench. */
  function installAs(name: string): string {
    const program = join(dsh.box.folder, name, "notebench");
    writeLauncher(program, `echo ${name} > '${dsh.box.path("used")}'`);
    return program;
  }

  await test.step("a turn runs a notebook, a model that takes images sees the plot, and the kernel ends", async () => {
    const plot = "import os, matplotlib.pyplot as plt\nplt.plot([1, 2])\nprint('pid', os.getpid())";
    const [, result] = await dsh.headless([create(path), runCell(path, plot)]);
    assert.match(JSON.stringify(dsh.model.requests.at(-1)!.messages), /data:image\/png;base64,/);
    assert.doesNotMatch(result, /No image is attached/);
    assert.match(dsh.box.shown(path, 0), /^pid \d+/);
    await until(() => !isAlive(/^pid (\d+)/m.exec(result)![1]));
  });

  const PATH = `${join(installAs("on-path"), "..")}:${dsh.env.PATH}`;

  await test.step("with nobody to ask, every way of running code is refused; notebench on PATH is used", async () => {
    const calls = [
      runCell(path, "1"),
      scratch(path, "1"),
      call("execute_cells", { path, all: true }),
      call("restart_kernel", { path }),
      call("open_notebook", { path, kernel: PYTHON }),
      call("execute_cells", { path, stale: true }),
      call("verify_notebook", { path }),
      call("inspect_variables", { path, name: "plt" }),
    ];
    const results = await dsh.headless(calls, { DSH_PERMISSION_MODE: "workspace-write", PATH });
    assert.deepEqual(results.map((text) => /permission_denied.*nobody to ask/.test(text)), calls.map(() => true));
    assert.equal(dsh.box.text("used"), "on-path\n");
  });

  await test.step("the config's binary comes before PATH, and an expired session is opened again", async () => {
    dsh.patch([{ id: "notebench", config: { binary: installAs("configured") } }]);
    const command = `while ${SHELL_COMMAND} status --json | grep -q 'DeepSeek Harness'; do sleep 0.1; done`;
    const calls = [scratch(path, "kept = 42"), call("bash", { command, description: "Wait for the session's end" })];
    const results = await dsh.headless([...calls, scratch(path, "kept")], {
      PATH,
      NOTEBENCH_IDLE_SECONDS: "1",
    });
    // Only a new session is told again which kernel it has.
    assert.match(results[2], /^Kernel: [^]*^42$/m);
    assert.equal(dsh.box.text("used"), "configured\n");
  });

  await test.step("without DSH's query service, the conversation tools say so, and still read this one", async () => {
    dsh.patch([{ id: "session-query-sqlite", disabled: true }]);
    const [listed, other, own] = await dsh.headless([
      call("noteboard_sessions"),
      call("noteboard_read_session", { sessionId: "another" }),
      call("noteboard_read_session"),
    ]);
    for (const refusal of [listed, other]) assert.match(refusal, /^Error: .*lacks its sessionQuery service/);
    assert.match(JSON.parse(own).messages[0].text, /^CALL noteboard_sessions/);
  });

  await test.step("a binary that fails is reported, and the turn goes on without it", async () => {
    const binary = join(dsh.box.folder, "broken");
    replaceFile(binary, "#!/bin/sh\necho 'No room left' >&2\nexit 3\n", 0o755);
    dsh.patch([{ id: "notebench", config: { binary } }]);
    const printed = await dsh.command(["--profile", "headless", "Hello"]);
    assert.match(printed, /^Done\.$[^]*^notebench could not start: No room left$/m);
  });
}, { profile: "headless", images: true });

harnessTest("the row that `notebench config dsh` prints gives tools without the plugin", async (dsh) => {
  dsh.patch((await dsh.box.cli("config", "dsh")).stdout);
  const results = await dsh.headless([
    call("mcp__notebench__open_notebook", { path, create: true }),
    call("mcp__notebench__run_code", { path, code: "6 * 7" }),
  ]);
  assert.match(results[1], /^42$/m);
}, { profile: "headless", plugin: false });
