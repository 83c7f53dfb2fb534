import assert from "node:assert/strict";
import { code, notebook } from "../support/notebooks.ts";
import { agentTest, productTest } from "../support/product.ts";
import { overStdio } from "../support/stateless.ts";

function checkSchema(schema, where) {
  for (const keyword of ["oneOf", "anyOf", "allOf", "$schema", "$ref"]) {
    assert.ok(!(keyword in schema), `${where} has ${keyword}`);
  }
  assert.equal(typeof schema.type, "string", where);
  if (schema.type === "array") checkSchema(schema.items, `${where}[]`);
  for (const [name, property] of Object.entries(schema.properties ?? {})) checkSchema(property, `${where}.${name}`);
}

agentTest("the tools have plain schemas and hints, and the workflow is offered both ways", async ({ agent }) => {
  const { tools } = await agent.client.listTools();
  assert.equal(tools.length, 20);
  assert.ok(JSON.stringify(tools).length <= 13_500, `The list has ${JSON.stringify(tools).length} bytes`);
  for (const { name, inputSchema, outputSchema } of tools) {
    checkSchema(inputSchema, name);
    assert.equal(outputSchema, undefined);
  }
  const hinted = (hint) => tools.filter(({ annotations }) => annotations[hint] !== false).map(({ name }) => name);
  const running = ["edit_notebook", "execute_cells", "run_code", "restart_kernel", "rewind_kernel", "verify_notebook"];
  const expected = {
    readOnlyHint: ["list_notebooks", "read_notebook", "kernel_status", "list_servers"],
    destructiveHint: [...running, "manage_notebook", "export_notebook", "disconnect_server"],
    openWorldHint: [...running, "wait_for_run", "inspect_variables", "connect_server"],
  };
  for (const [hint, names] of Object.entries(expected)) assert.deepEqual(hinted(hint).sort(), names.sort(), hint);
  const { prompts: [{ name }] } = await agent.client.listPrompts();
  assert.equal((await agent.client.getPrompt({ name })).messages[0].content.text, agent.client.getInstructions());
  assert.match(agent.client.getInstructions(), /edit_notebook/);
});

productTest("instructions, prompts and descriptions name only the tools that the client has", async (box) => {
  const everything = await box.agent({ args: ["--tools", "notebook,board"] });
  const names = (await everything.client.listTools()).tools.map(({ name }) => name);
  const toolNames = new RegExp(`\\b(${names.join("|")}|noteboard_\\w+)\\b`, "g");
  const readOnly = [["--read-only"], ["--read-only", "--tools", "notebook,board"]];
  for (const args of [[], ["--tools", "notebook"], ["--tools", "board"], ["--tools", "notebook,board"], ...readOnly]) {
    const { client } = await box.agent({ args });
    const { tools } = await client.listTools();
    const prompts = await Promise.all((await client.listPrompts()).prompts.map((one) => client.getPrompt(one)));
    const told = JSON.stringify([client.getInstructions(), tools, prompts]).replaceAll("\\n", " ").match(toolNames);
    assert.deepEqual(new Set(told), new Set(tools.map(({ name }) => name)), args.join(" "));
    // Codex shows the first line alone, and Claude Code the first 2,048 characters.
    assert.match(client.getInstructions(), /^\w.*\.\n/);
    assert.ok(client.getInstructions().length <= 2_048, `${client.getInstructions().length} characters`);
  }
});

agentTest("replies name no tool that the client may lack", async ({ box, agent, path }) => {
  await agent.run(path, "run_code = 1; print('Use run_code. Or noteboard_query.')");
  const [{ id: cellId }] = box.cells(path);
  await agent.edit(path, { op: "replace", cellId, oldText: "1", newText: "2" });
  // Codex keeps the list that it got before the first note.
  const replies = [
    await agent.call("canvas_add_note", { notebook: path, cellId, title: "Old" }),
    await agent.refused("not_found", "canvas_add_note", { title: "a", derivedFrom: ["nobody"] }),
    await agent.refused("not_found", "no_such_tool"),
  ];
  assert.match(replies[0], /out of date/);
  assert.doesNotMatch(replies.join(), /noteboard_/);

  const reader = await box.agent({ args: ["--read-only"] });
  const missing = await reader.refused("not_found", "inspect_variables", { path, name: "run_code.x" });
  assert.equal(missing, 'not_found: The kernel has no variable "run_code.x". Leave name out to list them.');
  assert.doesNotMatch(await reader.call("noteboard_query"), /noteboard_update/);
  assert.match(await reader.call("read_notebook", { path }), /^Use run_code\. Or noteboard_query\.$/m);
});

agentTest("bad arguments are named, and null means absent", async ({ agent, path }) => {
  assert.match(await agent.refused("invalid_arguments", "read_notebook", { path, from: "one" }), /from: .*number/);
  assert.match(await agent.refused("invalid_arguments", "read_notebook", { path, cell_ids: [] }), /cell_ids.*cellIds/);
  await agent.refused("invalid_arguments", "open_notebook", { path: "notes.txt", create: true });
  await agent.refused("not_found", "no_such_tool");
  await agent.call("edit_notebook", { path, run: null, operations: [{ op: "insert", source: "1", cellId: null }] });
});

productTest("a read-only client is offered, and can do, nothing that writes or runs", async (box) => {
  const path = box.write("n.ipynb", notebook([code("1")]));
  await (await box.agent()).call("execute_cells", { path, all: true });
  await box.cli("stop");
  const before = box.text(path);
  const agent = await box.agent({ args: ["--read-only"] });
  const { tools } = await agent.client.listTools();
  assert.deepEqual(tools.map(({ name }) => name), [
    "list_notebooks",
    "open_notebook",
    "read_notebook",
    "inspect_variables",
    "kernel_status",
    "notebook_history",
    "list_servers",
    "connect_server",
  ]);
  assert.match(await agent.call("open_notebook", { path }), /Kernel: none/);
  await agent.refused("read_only", "open_notebook", { path: "new.ipynb", create: true });
  await agent.refused("read_only", "open_notebook", { path, kernel: "python3" });
  await agent.refused("read_only", "notebook_history", { path, restore: true });
  await agent.refused("read_only", "export_notebook", { path });
  assert.equal(box.text(path), before);
  assert.equal([...Deno.readDirSync(box.root)].length, 1);
});

agentTest("paths stay inside the root, after links are resolved", async ({ box, agent, path }) => {
  box.write("../outside/secret.ipynb", notebook([code("secret")]));
  box.write("../root-sibling/n.ipynb", notebook([]));
  Deno.symlinkSync(box.path("../outside"), box.path("folder"));
  Deno.symlinkSync(box.path("../outside"), box.path(".notebench"));
  Deno.symlinkSync(box.path("../outside/new.ipynb"), box.path("dangling.ipynb"), { type: "file" });
  const escapes = [
    "../outside/secret.ipynb",
    box.path("../root-sibling/n.ipynb"),
    "folder/secret.ipynb",
    "folder/a/new.ipynb",
    "dangling.ipynb",
  ];
  for (const path of escapes) await agent.refused("outside_root", "open_notebook", { path, create: true });
  await agent.refused("outside_root", "list_notebooks", { path: "folder" });
  await agent.refused("outside_root", "export_notebook", { path, output: "folder/n.md" });
  assert.match(await agent.run(path, "import matplotlib.pyplot as plt; plt.plot();"), /could not be written/);
  assert.deepEqual([...Deno.readDirSync(box.path("../outside"))].map(({ name }) => name), ["secret.ipynb"]);
});

agentTest("input past a limit is refused, and the session goes on", async ({ box, agent, path }) => {
  await agent.refused("too_large", "edit_notebook", { path, operations: [{ op: "insert", source: "x".repeat(65e6) }] });
  Deno.truncateSync(box.path(box.write("huge.ipynb", "{")), 501e6);
  await agent.refused("too_large", "open_notebook", { path: "huge.ipynb" });
  const nested = (depth) =>
    box.write("deep.ipynb", `{"cells": [], "metadata": {"a": ${"[".repeat(depth)}${"]".repeat(depth)}}}`);
  await agent.refused("too_large", "open_notebook", { path: nested(499) });
  await agent.call("open_notebook", { path: nested(498) });
});

productTest(
  "lines that are not requests get an error, and requests sent before the end get their replies",
  async (box) => {
    const child = box.spawn(["mcp"], { stdin: "piped" });
    const lines = [
      "not json",
      "[]",
      '{"jsonrpc":"2.0","id":1,"method":"tools/list"}',
      '{"jsonrpc":"2.0","id":2,"method":"nope"}',
    ];
    await new Blob([`${lines.join("\r\n")}\n`]).stream().pipeTo(child.stdin);
    const { code, stdout } = await child.output();
    const replies = new TextDecoder().decode(stdout).trim().split("\n").map((line) => JSON.parse(line));
    assert.equal(code, 0);
    assert.deepEqual(replies.map(({ id, error }) => `${id} ${error?.code}`).sort(), [
      "1 undefined",
      "2 -32601",
      "null -32600",
      "null -32700",
    ]);
  },
);

productTest("MCP 2026-07-28 has the same tools, prompts and instructions", async (box) => {
  const [earlier, stateless] = await Promise.all([box.agent(), overStdio(box)]);
  const offer = async ({ client }) => ({
    instructions: client.getInstructions(),
    tools: (await client.listTools()).tools,
    prompts: (await client.listPrompts()).prompts,
    workflow: (await client.getPrompt({ name: "notebook-workflow" })).messages,
  });
  assert.deepEqual(await offer(stateless), await offer(earlier));
  await assert.rejects(stateless.client.getPrompt({ name: "none" }), { code: -32602 });
  await stateless.call("open_notebook", { path: "n.ipynb", create: true });
  assert.match(await stateless.run("n.ipynb", "6 * 7"), /^42$/m);
});
