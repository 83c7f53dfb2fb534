import assert from "node:assert/strict";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { appAgent } from "../support/app_agent.ts";
import { code, gate, notebook } from "../support/notebooks.ts";
import { productTest, until } from "../support/product.ts";
import { Service } from "../support/service.ts";

const path = "n.ipynb";

async function fromCard(agent, name, args) {
  const { result } = await agent.try(name, { path, ...args });
  assert.match(result.content[0].text, /^\w+: the answer is for the person's card\.$/);
  return result._meta["notebench/chat"];
}

productTest("MCP Apps add nothing to what a model gets, and nothing for a client without them", async (box) => {
  box.write(path, notebook([code("1")]));
  const [plain, chat, reader] = await Promise.all([
    box.agent(),
    appAgent(box),
    appAgent(box, { args: ["--read-only"] }),
  ]);
  const [usual, { tools }] = [(await plain.client.listTools()).tools, await chat.client.listTools()];
  assert.ok(usual.every((tool) => !tool._meta));
  assert.deepEqual(Object.keys(plain.client.getServerCapabilities()).sort(), ["prompts", "tools"]);
  await plain.refused("not_found", "card_link", { path });
  await assert.rejects(plain.client.readResource({ uri: "ui://notebench/card" }), { code: -32602 });
  await assert.rejects(chat.client.readResource({ uri: "ui://notebench/card/page.js" }), { code: -32602 });

  const forModel = tools.filter(({ _meta }) => _meta?.ui.visibility?.includes("model") ?? true);
  assert.deepEqual(forModel.map(({ _meta, ...tool }) => tool), usual);
  assert.deepEqual(
    forModel.filter(({ _meta }) => _meta).map(({ name }) => name),
    ["edit_notebook", "execute_cells", "wait_for_run", "run_code"],
  );
  const preview = { path, operations: [{ op: "replace", cellId: "c0", oldText: "1", newText: "2" }], dryRun: true };
  const { result: { _meta, ...told } } = await chat.try("edit_notebook", preview);
  assert.deepEqual(told, (await plain.try("edit_notebook", preview)).result);
  assert.equal(_meta["notebench/chat"].isPreview, true);

  assert.ok((await reader.client.listTools()).tools.every((tool) => !tool._meta));
  const save = { cellId: "c0", source: "2", expectedRevision: _meta["notebench/card"].cells[0].rev };
  assert.equal((await fromCard(reader, "card_save", save)).failure.code, "read_only");
});

productTest("what is done in a card is the person's, and a masked secret is not written back", async (box) => {
  const secret = "b7Qx2Lm9Zr4Tk8Wv";
  const source = `key = "${secret}"`;
  box.write(path, notebook([code(source)]));
  const agent = await appAgent(box, { env: { SHOP_API_KEY: secret } });
  await agent.call("open_notebook", { path });
  const { result: { _meta } } = await agent.try("execute_cells", { path, all: true });
  assert.ok(!JSON.stringify(_meta).includes(secret));
  const [{ id, index, rev, outputsRev }] = _meta["notebench/card"].cells;
  const read = async () =>
    (await fromCard(agent, "card_read", { time: 0, cells: [{ id, index, rev, text: "" }], shown: [{ id }] })).data
      .cells[0];
  const now = await read();
  assert.deepEqual([now.source, now.rev, now.outputsRev], [source, rev, outputsRev]);

  const typed = { cellId: id, source: "print('by the person')", expectedRevision: rev };
  const { data: saved } = await fromCard(agent, "card_save", typed);
  assert.equal((await fromCard(agent, "card_save", { ...typed, source: "0" })).failure.code, "revision_conflict");
  assert.equal(
    (await fromCard(agent, "card_run", { cellId: id, expectedRevision: rev })).failure.code,
    "revision_conflict",
  );
  await fromCard(agent, "card_run", { cellId: id, expectedRevision: saved.rev });
  await until(async () => (await read()).outputs.length > 0);
  await agent.refused("revision_conflict", "edit_notebook", { path, operations: [{ op: "delete", cellId: id }] });
  assert.match(await agent.call("notebook_history", { path }), /person/);
});

productTest("outputs that are saved only after a call's end do not count as changed", async (box) => {
  const rich =
    "print('a\\nb'); print('c'); display({'text/html': 'x\\ny', 'application/json': {'z': 1.0}}, raw=True); 7";
  box.write(path, notebook([code(rich), code("input()")]));
  const agent = await appAgent(box);
  const { result: { _meta } } = await agent.try("execute_cells", { path, all: true });
  const [{ id, index, rev, outputsRev }] = _meta["notebench/card"].cells;
  await agent.call("wait_for_run", { path, input: "" });
  const { data } = await fromCard(agent, "card_read", { time: 0, cells: [{ id, index, rev, text: "" }], shown: [] });
  assert.equal(data.cells[0].outputsRev, outputsRev);
});

productTest("a card's cell that is changed while it waits for its turn is not run", async (box) => {
  box.write(path, notebook([code("print('seen')")]));
  const agent = await appAgent(box);
  const [, rev] = /rev=(\w+)/.exec(await agent.call("read_notebook", { path }));
  await agent.start(path, gate());
  assert.equal((await fromCard(agent, "card_run", { cellId: "c0", expectedRevision: rev })).failure, undefined);
  await agent.edit(path, { op: "update", cellId: "c0", source: "print('unseen')" });
  box.write("go", "");
  await agent.call("run_code", { path, code: "'after both'" });
  const asked = { time: 0, cells: [{ id: "c0", index: 0, rev, text: "" }], shown: [{ id: "c0" }] };
  const [{ failure, outputs }] = (await fromCard(agent, "card_read", asked)).data.cells;
  assert.deepEqual([failure?.code, outputs], ["plan_changed", []]);
});

productTest("an old card gets no secret in an output from a new host", async (box) => {
  const secret = "b7Qx2Lm9Zr4Tk8Wv";
  box.write(path, notebook([{ ...code("1"), outputs: [{ output_type: "stream", name: "stdout", text: secret }] }]));
  const agent = await appAgent(box, { env: { SHOP_API_KEY: secret } });
  const asked = { time: 0, cells: [{ id: "c0", index: 0, rev: "", text: "" }], shown: [{ id: "c0" }] };
  const [{ outputs }] = (await fromCard(agent, "card_read", asked)).data.cells;
  assert.match(JSON.stringify(outputs), /masked: SHOP_API_KEY/);
});

productTest("a chat's HTTP session keeps its cards on another host", async (box) => {
  box.write(path, notebook([code("1")]));
  const service = await Service.start(box);
  const requestInit = { headers: service.authorization };
  const transport = new StreamableHTTPClientTransport(new URL("mcp", service.url), { requestInit });
  const agent = await appAgent(box, { transport });
  await box.killHost();
  await until(() => agent.client.ping().catch(() => false));
  const { data: link } = await fromCard(agent, "card_link", { cellId: "c0" });
  assert.deepEqual([...new URL(link).searchParams.keys()], ["code", "path", "cell"]);
  assert.ok(!link.includes(service.token));
  // The card's calls leave the agent's notices to the agent.
  assert.match(await agent.call("list_notebooks"), /started again/);
});
