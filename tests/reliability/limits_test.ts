import assert from "node:assert/strict";
import { code, notebook } from "../support/notebooks.ts";
import { Service } from "../support/service.ts";
import { figure, hostPid, linuxTest, memoryOf, size } from "./rig.ts";

/** Less than a notebook of the limit's size takes. It comes on top of what V8 reserves at the start. */
const ALLOWANCE_MB = 450;

linuxTest("each limit refuses without the memory that the input would take", async (box) => {
  const service = await Service.start(box);
  const pid = hostPid(box);
  const args = ["--pid", `${pid}`, `--data=${(memoryOf(pid, "VmData") + ALLOWANCE_MB) * 2 ** 20}:`];
  assert.ok(new Deno.Command("prlimit", { args }).outputSync().success);
  const agent = await box.agent();
  const timed = async (what, refusal) => {
    const started = performance.now();
    await refusal();
    figure(`${what}: ${Math.round(performance.now() - started)} ms, host at most ${memoryOf(pid, "VmHWM")} MB`);
  };
  const refusesToOpen = (what, path) => timed(what, () => agent.refused("too_large", "open_notebook", { path }));
  await agent.call("open_notebook", { path: "n.ipynb", create: true });

  Deno.truncateSync(box.path(box.write("huge.ipynb", "{")), 20e9);
  await refusesToOpen("A notebook of 20 GB", "huge.ipynb");
  for (
    const [tool, args] of [["manage_notebook", { action: "copy", to: "b.ipynb" }], ["export_notebook", {
      format: "script",
    }]]
  ) {
    await agent.refused("too_large", tool, { path: "huge.ipynb", ...args });
  }
  const depth = size(1e5, 1e7);
  const nested = `${"[".repeat(depth)}${"]".repeat(depth)}`;
  await refusesToOpen(
    `A notebook nested ${depth} deep`,
    box.write("deep.ipynb", `{"cells": [{"metadata": ${nested}}]}`),
  );
  assert.match(await agent.call("list_notebooks", { query: "anything" }), /./);

  const call = (args) =>
    `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"edit_notebook","arguments":${args}}}`;
  const edit = `{"path":"n.ipynb","operations":${nested}}`;
  for (const [route, body] of [["api/edit_notebook", edit], ["mcp", call(edit)]]) {
    await timed(`A request to /${route} nested ${depth} deep`, async () => {
      assert.match(await (await service.post(route, body)).text(), /too_large/);
    });
  }

  const megabytes = size(65, 2_000);
  const flood = () => ReadableStream.from(Array(megabytes).fill(new Uint8Array(1e6).fill(0x20)));
  await timed(`${megabytes} MB over HTTP, with no length given`, async () => {
    const headers = { ...service.authorization, "content-type": "application/json" };
    // The refusal closes the connection, which a client that is still sending may notice first.
    const reply = await fetch(new URL("mcp", service.url), { method: "POST", headers, body: flood() }).catch(() => {});
    if (reply) assert.equal(reply.status, 413);
  });
  await timed(`${megabytes} MB over stdio, and a request nested ${depth} deep`, async () => {
    const child = box.spawn(["mcp"], { stdin: "piped" });
    await flood().pipeTo(child.stdin, { preventClose: true });
    await new Blob([`\n${call(edit)}\n`]).stream().pipeTo(child.stdin);
    assert.equal(new TextDecoder().decode((await child.output()).stdout).match(/too_large/g).length, 2);
  });

  box.write(
    "n.ipynb",
    notebook([
      code("v = []\nfor _ in range(600): v = [v]\ndisplay({'application/json': v}, raw=True)\nprint('af' + 'ter')"),
    ]),
  );
  await timed("An output nested 600 deep", async () => {
    assert.match(await agent.call("execute_cells", { path: "n.ipynb", all: true }), /limit of 500[^]*after/);
  });
  await agent.call("open_notebook", { path: box.write("again.ipynb", box.text("n.ipynb")) });

  const printed = size(34, 2_000);
  await timed(
    `${printed} MB of stream output`,
    () => agent.run("n.ipynb", `for _ in range(${printed} * 100): print('x' * 9999)`),
  );
  const kept = box.shown("n.ipynb", -1);
  assert.ok(kept.length < 32.1e6 && kept.includes("were cut here"));
  assert.equal((await box.status()).pid, pid);
}, ["prlimit", "--version"]);
