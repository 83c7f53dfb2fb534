/** MCP 2026-07-28, through the official client. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import * as z from "zod";
import { WITH_APPS } from "../support/app_agent.ts";
import { idsIn, productTest, until } from "../support/product.ts";
import { Service } from "../support/service.ts";
import { overHttp, overStdio } from "../support/stateless.ts";

const path = "n.ipynb";
/** Leaves the file "begun", and ends once there is a file "go". */
const GATED = `import os, time
print("early", flush=True)
open("begun", "w").close()
while not os.path.exists("go"): time.sleep(0.01)
print("late")`;

const inserting = (source) => ({ path, run: true, operations: [{ op: "insert", source }] });
const updating = (cellId, source, more = {}) => ({ path, operations: [{ op: "update", cellId, source, ...more }] });
const begun = (box) => until(() => existsSync(box.path("begun")));

const DOORS = {
  stdio: (box, env) => (options) => overStdio(box, { ...options, env }),
  async HTTP(box, env) {
    const service = await Service.start(box, ["--port", "0"], { env });
    return (options) => overHttp(service, options);
  },
};

/** The text of a call's result, whether or not the call became a task. */
async function resultOf(agent, name, args) {
  const { result, task } = await agent.tasks.callTool(agent.params(name, args));
  return (result ?? (await agent.tasks.waitFor(task.taskId, { pollIntervalMs: 20 })).result).content[0].text;
}

/** Waits until the door has found a new host. The call that meets the loss of the old one may fail. */
async function replaceHost(box, agent) {
  await box.killHost();
  await until(() => agent.client.discover().then(() => true, () => false));
}

for (const [door, open] of Object.entries(DOORS)) {
  productTest(
    `over ${door}, two stateless agents of one name do not overwrite or use up each other's work`,
    async (box) => {
      const connect = await open(box);
      const [first, second] = await Promise.all([connect(), connect()]);
      assert.equal(first.client.getNegotiatedProtocolVersion(), "2026-07-28");
      await first.call("open_notebook", { path, create: true });
      const [id] = idsIn(await first.edit(path, { op: "insert", source: "x = 1" }));
      await first.call("edit_notebook", updating(id, "x = 2"));
      await second.call("read_notebook", { path });
      await second.call("edit_notebook", updating(id, "x = 3"));
      assert.match(await first.refused("revision_conflict", "edit_notebook", updating(id, "x = 4")), /else[^]*x = 3/);
      assert.deepEqual(box.sources(path), ["x = 3"]);
      await first.call("edit_notebook", updating(id, "x = 34"));
      assert.match(await first.call("notebook_history", { path }), /stateless-agent/);

      // A cancelled call leaves its run going and its output unread, whoever else reads it meanwhile.
      const cancel = new AbortController();
      const onprogress = () => begun(box).then(() => cancel.abort());
      await assert.rejects(
        first.call("edit_notebook", inserting(GATED), { signal: cancel.signal, onprogress }),
        /abort/i,
      );
      const peek = { path, timeoutSeconds: 0 };
      await until(async () => /^early$/m.test(await second.call("wait_for_run", peek)));
      assert.match(await first.call("wait_for_run", peek), /^early$/m);
      box.write("go", "");
      const rest = await first.call("wait_for_run", { path });
      assert.match(rest, /^late$/m);
      assert.doesNotMatch(rest, /^early$/m);

      const { plan } = await first.client.request(
        { method: "notebench/plan", params: first.params("run_code", { path, code: "x" }) },
        z.looseObject({}),
      );
      assert.deepEqual(plan.code, [{ source: "x" }]);
    },
  );

  productTest(`over ${door}, a call that ends in time is no task`, async (box) => {
    const agent = await (await open(box, { NOTEBENCH_TASK_SECONDS: "3600" }))({ hasTasks: true });
    assert.equal((await agent.tasks.callTool(agent.params("list_notebooks", {}))).kind, "result");
    assert.doesNotMatch(JSON.stringify(await agent.client.listTools()), /default 45/);
  });

  productTest(`over ${door}, a longer call is a task that can be cancelled`, async (box) => {
    const agent = await (await open(box, { NOTEBENCH_TASK_SECONDS: "0" }))({ hasTasks: true });
    const { tasks } = agent;
    await resultOf(agent, "open_notebook", { path, create: true });
    let changes = 0;
    agent.client.setNotificationHandler("notifications/tools/list_changed", () => void changes++);
    await agent.client.listen({ toolsListChanged: true });
    await agent.client.listTools();
    Deno.mkdirSync(box.path(".noteboard"));
    const start = async (name, args) => {
      const { kind, task } = await tasks.callTool(agent.params(name, args));
      assert.equal(kind, "task");
      return task.taskId;
    };
    const [running, queued] = await Promise.all([
      start("edit_notebook", inserting(GATED)),
      begun(box).then(() => start("run_code", { path, code: "open('unwanted', 'w')" })),
    ]);
    await until(async () => /^Running 1 of 1/.test((await tasks.get(running)).statusMessage));
    await tasks.cancel(queued);
    assert.equal((await tasks.get(queued)).status, "cancelled");
    box.write("go", "");
    const { status, result } = await tasks.waitFor(running, { pollIntervalMs: 20 });
    assert.equal(status, "completed");
    assert.match(result.content[0].text, /^early\nlate$/m);
    // The board was made meanwhile, and the call that noticed it had no request left to tell of it.
    await until(() => changes > 0);

    Deno.removeSync(box.path("go"));
    Deno.removeSync(box.path("begun"));
    const endless = await start("run_code", { path, code: `kept = 42\n${GATED}` });
    await begun(box);
    await tasks.cancel(endless);
    assert.match(await resultOf(agent, "run_code", { path, code: "kept" }), /^42$/m);
    assert.ok(!existsSync(box.path("unwanted")));
  });

  productTest(`over ${door}, a stateless agent outlasts its host, and has then read nothing`, async (box) => {
    const agent = await (await open(box))();
    await agent.call("open_notebook", { path, create: true });
    const broken = agent.try("edit_notebook", inserting(GATED)).catch((error) => ({ isError: true, error }));
    await begun(box);
    await replaceHost(box, agent);
    const { isError, text } = await broken;
    assert.ok(isError);
    if (door === "stdio") assert.match(text, /^host_unavailable/);
    const [{ id }] = box.cells(path);
    const refusal = await agent.refused("revision_conflict", "edit_notebook", updating(id, "1"));
    assert.match(refusal, /has not been read by you[^]*host ended and was started again/);
    assert.match(await agent.call("edit_notebook", { ...updating(id, "6 * 7"), run: true }), /^42$/m);
  });

  productTest(
    `over ${door}, a stateless chat gets live cards, and what is typed in one is the person's`,
    async (box) => {
      const agent = await (await open(box))({ capabilities: WITH_APPS });
      const { client } = agent;
      const { uri } = (await client.listResources()).resources[0];
      const { tools } = await client.listTools();
      assert.equal(tools.find(({ name }) => name === "edit_notebook")._meta.ui.resourceUri, uri);
      await agent.call("open_notebook", { path, create: true });
      const { text, result } = await agent.try("edit_notebook", { ...inserting("x = 1"), run: false });
      assert.equal(result._meta["notebench/card"].path, path);
      const [, cellId, expectedRevision] = /id=(\S+).* rev=(\w+)/.exec(text);
      await client.callTool({ name: "card_save", arguments: { path, cellId, expectedRevision, source: "x = 2" } });
      assert.match(await agent.refused("revision_conflict", "edit_notebook", updating(cellId, "x = 3")), /x = 2/);
      assert.match((await client.readResource({ uri })).contents[0].text, /^<!doctype html/i);
    },
  );

  productTest(`over ${door}, a stateless agent that listens hears of the board's tools`, async (box) => {
    const agent = await (await open(box))();
    let changes = 0;
    agent.client.setNotificationHandler("notifications/tools/list_changed", () => void changes++);
    await agent.client.listen({ toolsListChanged: true });
    // Over HTTP, the client sees its stream end with the host.
    if (door === "stdio") {
      await replaceHost(box, agent);
      await until(() => changes === 1);
      changes = 0;
    }
    const before = (await agent.client.listTools()).tools;
    await agent.call("canvas_add_note", { title: "First", body: "A note" });
    await until(() => changes > 0);
    assert.ok((await agent.client.listTools()).tools.length > before.length);
  });
}

productTest("over HTTP, a stateless call without a session that was given out must name revisions", async (box) => {
  const service = await Service.start(box);
  const [careful, careless] = await Promise.all([overHttp(service), overHttp(service)]);
  careless.followsAdvice = false;
  const { tools } = await (await service.agent()).client.listTools();
  for (const { inputSchema } of tools) inputSchema.properties.session = { type: "string" };
  const listed = (await careful.client.listTools()).tools;
  assert.ok(JSON.stringify(listed).length <= 13_500, `The list has ${JSON.stringify(listed).length} bytes`);
  const assumed = { readOnlyHint: false, destructiveHint: true, openWorldHint: true };
  assert.deepEqual(listed.map((tool) => ({ ...tool, annotations: { ...assumed, ...tool.annotations } })), tools);
  const { result } = await careful.try("open_notebook", { path, create: true });
  assert.equal(result._meta["notebench/session"], careful.session);
  const [id] = idsIn(await careful.edit(path, { op: "insert", source: "x = 1" }));

  for (careless.session of [undefined, null, "main", 7]) {
    await careless.call("read_notebook", { path });
    const refusal = await careless.refused("revision_conflict", "edit_notebook", updating(id, "x = 2"));
    assert.match(refusal, /Add "session"/);
    assert.doesNotMatch(refusal, /host ended/);
  }
  const [, expectedRevision] = /rev=(\w+)/.exec(await careless.call("read_notebook", { path }));
  await careless.call("edit_notebook", updating(id, "x = 2", { expectedRevision }));
  await careless.refused("revision_conflict", "edit_notebook", updating(id, "x = 3", { expectedRevision }));

  // Handles that nobody takes up do not pile up, nor push out one that is in use.
  for (let count = 0; count < 110; count++) await careless.call("list_servers");
  assert.equal((await box.status()).clients.filter(({ name }) => name === "stateless-agent").length, 101);
  assert.match(await careful.refused("revision_conflict", "edit_notebook", updating(id, "x = 4")), /someone else/);

  const cut = assert.rejects(careful.call("edit_notebook", inserting(GATED)), /host_unavailable/);
  await begun(box);
  assert.equal(await service.stop(), 0);
  await cut;
});
