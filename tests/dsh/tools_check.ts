import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { boardToolTitles } from "../../plugins/dsh/client/board/text.ts";
import { toolTitles } from "../../plugins/dsh/client/text.ts";
import { code, gate, notebook } from "../support/notebooks.ts";
import { isAlive, until } from "../support/product.ts";
import { call, create, harnessTest, runCell, scratch } from "./rig.ts";

const PLOT = "import matplotlib.pyplot as plt\nplt.plot([1, 3, 2]);";

harnessTest("the agent's tools in DSH", async (dsh, test) => {
  const [north, south] = [await dsh.addWorkspace("north"), await dsh.addWorkspace("南 south")];
  const [first, second] = [await dsh.converse(north), await dsh.converse(south)];
  const path = "n.ipynb";

  await test.step("two workspaces have their own files and kernels", async () => {
    await dsh.turn(first, create(path), runCell(path, "where = 'north'"));
    const [, missing, outside] = await dsh.turn(
      second,
      create(path),
      runCell(path, "where"),
      call("read_notebook", { path: "../north/n.ipynb" }),
    );
    assert.match(missing, /NameError/);
    assert.match(outside, /^Error: outside_root: .*a workspace that holds it/);
    assert.deepEqual(dsh.box.sources("north/n.ipynb"), ["where = 'north'"]);
    assert.deepEqual(dsh.box.sources("南 south/n.ipynb"), ["where"]);
  });

  await test.step("the model is offered the binary's own definitions, and its skill", async () => {
    const agent = await dsh.box.agent({ args: ["--tools=notebook,board"] });
    const { tools } = await agent.client.listTools();
    const offered = new Map(dsh.model.requests.at(-1)!.tools!.map((tool) => [tool.function.name, tool.function]));
    assert.ok(tools.length > 0);
    for (const { name, description, inputSchema: parameters } of tools) {
      const known = name === "run_code" ? "run_notebook_code" : name;
      assert.deepEqual(offered.get(known), { name: known, description, parameters });
    }
    const titled = { ...toolTitles("en"), ...boardToolTitles("en"), run_code: "" };
    assert.deepEqual(tools.filter(({ name }) => !(name in titled)), [], "Each tool has a card.");
    const [skill] = await dsh.turn(first, call("skill", { name: "notebook-workflow" }));
    assert.match(skill, /run_notebook_code tries an idea without a cell/);
  });

  await test.step("a text-only model gets a figure's file and summary, and the page its meta", async () => {
    const [result] = await dsh.turn(first, runCell(`${north.path}/${path}`, PLOT));
    const [figure] = /\.notebench\/figures\/\S+\.png/.exec(result)!;
    assert.match(result, /<Figure size 640x480 with 1 Axes>[^]*this model takes only text/);
    assert.doesNotMatch(result, /image 1/);
    const history = JSON.stringify(await dsh.rpc("session.history", { sessionId: first }));
    assert.ok(history.includes(`{"rootKey":"${north.key}","card":{"path":"${path}"`));
    const served = await fetch(`${north.baseUrl}api/file?path=${figure}`);
    assert.deepEqual(await served.bytes(), Deno.readFileSync(`${north.path}/${figure}`));
    assert.match((await dsh.turn(first, scratch(path, "where")))[0], /'north'/);
  });

  await test.step("a conversation shares the kernel, but not what another has seen", async () => {
    const [{ id: cellId }] = dsh.box.cells("north/n.ipynb");
    const [shared, refused] = await dsh.turn(
      await dsh.converse(north),
      scratch(path, "where"),
      call("edit_notebook", { path, operations: [{ op: "delete", cellId }] }),
    );
    assert.match(shared, /'north'/);
    assert.match(refused, /^Error: revision_conflict:/);
  });

  await test.step("bad arguments are errors that the model can read", async () => {
    const calls = [call("open_notebook", null), call("open_notebook", { path: 7 }), call("execute_cells")];
    const results = await dsh.turn(first, ...calls);
    assert.deepEqual(results.map((text) => /^Error: (\w+):/.exec(text)?.[1]), calls.map(() => "invalid_arguments"));
  });

  await test.step("code sees neither the model's key nor the server's token", async () => {
    const code = "import os; [name for name in ('DEEPSEEK_API_KEY', 'NOTEBENCH_TOKEN', 'PATH') if name in os.environ]";
    assert.match((await dsh.turn(first, scratch(path, code)))[0], /^\['PATH'\]$/m);
  });

  await test.step("Stop interrupts the cell and keeps the variables", async () => {
    await dsh.send(first, runCell(path, "import time\nopen('started', 'w').close()\ntime.sleep(600)"));
    await until(() => existsSync(`${north.path}/started`));
    await dsh.rpc("session.cancel", { sessionId: first });
    await until(() => dsh.box.cells("north/n.ipynb").at(-1).outputs[0]?.ename === "KeyboardInterrupt");
    assert.match((await dsh.turn(first, scratch(path, "where")))[0], /'north'/);
  });

  /** Starts a cell without waiting for it, and returns once the agent is busy with something else. */
  async function startAndMoveOn(source: string): Promise<void> {
    const flag = `moved-on-${crypto.randomUUID()}`;
    await dsh.send(
      first,
      call("edit_notebook", { path, run: true, timeoutSeconds: 0, operations: [{ op: "insert", source }] }),
      call("bash", { command: `touch ${flag}; sleep 600`, description: "Something else" }),
    );
    await until(() => existsSync(`${north.path}/${flag}`));
  }

  await test.step("Stop also interrupts a cell whose call has returned", async () => {
    await startAndMoveOn("open('started-again', 'w').close()\ntime.sleep(600)");
    await until(() => existsSync(`${north.path}/started-again`));
    await dsh.rpc("session.cancel", { sessionId: first });
    await until(() => dsh.box.cells("north/n.ipynb").at(-1).outputs[0]?.ename === "KeyboardInterrupt");
  });

  await test.step("once the agent's cell is over, Stop spares another client's", async () => {
    await startAndMoveOn("while not os.path.exists('over'): time.sleep(0.01)");
    dsh.box.write("north/over", "");
    const other = await dsh.box.agent({ root: north.path });
    await other.start(path, `${gate()}print('spared')`);
    await dsh.rpc("session.cancel", { sessionId: first });
    assert.match((await dsh.turn(first, call("kernel_status", { path })))[0], /kernel busy/);
    dsh.box.write("north/go", "");
    assert.match(await other.call("wait_for_run", { path }), /^spared$/m);
  });

  await test.step("Stop ends a verification, and leaves the notebook's own kernel alone", async () => {
    const slow = "import os, time\nopen('verifying', 'w').write(str(os.getpid()))\ntime.sleep(600)";
    dsh.box.write("north/slow.ipynb", notebook([code(slow)]));
    await dsh.send(first, call("verify_notebook", { path: "slow.ipynb" }));
    await until(() => existsSync(`${north.path}/verifying`) && dsh.box.text("north/verifying") !== "");
    await dsh.rpc("session.cancel", { sessionId: first });
    await until(() => !isAlive(dsh.box.text("north/verifying")));
    assert.match((await dsh.turn(first, call("inspect_variables", { path })))[0], /where.*'north'/);
  });

  await test.step("after the host dies, the model is told and can go on", async () => {
    await dsh.box.killHost();
    await until(async () => (await fetch(`${north.baseUrl}api/file?path=${path}`, { method: "HEAD" })).ok);
    const [result] = await dsh.turn(first, scratch(path, "6 * 7"));
    assert.match(result, /host[^]*^42$/m);
  });
});
