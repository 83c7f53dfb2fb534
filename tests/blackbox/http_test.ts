import assert from "node:assert/strict";
import { join } from "node:path";
import { quietPorts } from "../jupyter/quiet_ports.ts";
import { assertPrivate } from "../support/modes.ts";
import { assertValid, code, gate, notebook } from "../support/notebooks.ts";
import { productTest, until } from "../support/product.ts";
import { INITIALIZE, Service } from "../support/service.ts";

const GATE = `${gate()}print("done")`;
const call = (id, name, args) => ({ jsonrpc: "2.0", id, method: "tools/call", params: { name, arguments: args } });

async function rawSession(service) {
  const response = await service.post("mcp", INITIALIZE);
  await response.json();
  return { "mcp-session-id": response.headers.get("mcp-session-id") };
}

/** The file that holds the one port remembered so far. */
function portFile({ home }) {
  const [{ name }] = Deno.readDirSync(join(home, "ports"));
  return join(home, "ports", name);
}

productTest("an HTTP agent does the main job with stdio's tools, on the same kernel", async (box) => {
  const service = await Service.start(box);
  const [remote, local] = await Promise.all([service.agent(), box.agent()]);
  assert.deepEqual(await remote.client.listTools(), await local.client.listTools());
  const path = "n.ipynb";
  box.write("data.csv", "a,b\n1,2\n");
  await remote.call("open_notebook", { path, create: true });
  const operations = ["import pandas as pd\ndf = pd.read_csv('data.csv')\ndf", "df.plot();"].map((source) => ({
    op: "insert",
    source,
  }));
  const { text, images } = await remote.try("edit_notebook", { path, operations, run: true });
  assert.match(text, /\| 0 \| 1 \| 2 \|/);
  assert.equal(images.length, 1);
  await assertValid(box.path(path));
  assert.match(await local.call("run_code", { path, code: "df.shape" }), /\(1, 2\)/);
  assert.match(await local.call("notebook_history", { path }), /http-agent: edit and run/);
  await until(() => service.log.includes("POST /mcp edit_notebook 200"));
  assert.ok(!service.log.includes(service.token) && !(await remote.call("kernel_status")).includes(service.token));
});

productTest(
  "every route but health and the page's files needs the token, a known Host and our own Origin",
  async (box) => {
    const service = await Service.start(box);
    box.write("n.ipynb", notebook([]));
    const get = async (route, headers) => {
      const response = await fetch(new URL(route, service.url), { headers });
      await response.body.cancel();
      return response.status;
    };
    assert.deepEqual([await get("health"), await get("")], [200, 200]);
    for (const authorization of ["", "Bearer wrong", `Basic ${service.token}`, `Bearer ${service.token}x`]) {
      for (const route of ["mcp", "api/list_notebooks", "api/watch", "unknown"]) {
        assert.equal(await service.status(route, INITIALIZE, { authorization }), 401);
      }
      for (const route of ["api/events", `api/file?path=n.ipynb&token=${service.token}`]) {
        assert.equal(await get(route, { authorization }), 401);
      }
    }
    const { port, origin } = new URL(service.url);
    for (const foreign of ["https://other.example", "null", "http://127.0.0.1:1", `https://127.0.0.1:${port}`]) {
      for (const route of ["mcp", "api/list_notebooks", "api/login"]) {
        assert.equal(await service.status(route, {}, { origin: foreign }), 403);
      }
    }
    assert.equal(await service.status("api/list_notebooks", {}, { origin }), 200);
    for (const host of ["other.example", `localhost.other.example:${port}`, "127.0.0.1.other.example"]) {
      assert.deepEqual([await service.statusAs(host), await service.statusAs(host, "")], [403, 403]);
    }
    assert.equal(await service.statusAs("localhost:8080"), 200);
    for (const route of ["mcp", "api/open_notebook"]) {
      assert.equal(
        await service.status(route, { path: "x.ipynb", create: true }, { "content-type": "text/plain" }),
        415,
      );
      assert.equal(await service.status(route, "{"), 400);
    }
    assert.ok(!service.log.includes(service.token));
  },
);

productTest("a request over 64 MB is refused from its headers", async (box) => {
  const service = await Service.start(box);
  const connection = await Deno.connect({ hostname: "127.0.0.1", port: Number(new URL(service.url).port) });
  const headers = `host: localhost\r\nauthorization: Bearer ${service.token}\r\ncontent-type: application/json`;
  await connection.write(
    new TextEncoder().encode(`POST /mcp HTTP/1.1\r\n${headers}\r\ncontent-length: 64000001\r\n\r\n`),
  );
  const buffer = new Uint8Array(1000);
  assert.match(new TextDecoder().decode(buffer.subarray(0, await connection.read(buffer))), /^HTTP\/1.1 413/);
  connection.close();
});

productTest("a token opens only its own root, with its own permission, and lasts", async (box) => {
  const path = box.write("sub/n.ipynb", notebook([code("1")]));
  box.write("top.ipynb", notebook([]));
  const [full, inner, reader] = await Promise.all(
    [[], ["--root", "sub"], ["--read-only"]].map((args) => Service.start(box, ["--port", "0", ...args])),
  );
  for (const other of [inner, reader]) {
    assert.equal(await full.status("api/list_notebooks", {}, other.authorization), 401);
  }
  assert.equal(await inner.status("mcp", call(1, "list_notebooks", {}), await rawSession(full)), 404);
  assert.equal(await inner.status("api/read_notebook", { path: "../top.ipynb" }), 403);
  const outside = await inner.events("notebook=../top.ipynb");
  assert.equal((await outside(({ type }) => type === "notebook")).problem.code, "outside_root");

  const before = box.text(path);
  assert.equal((await (await reader.agent()).client.listTools()).tools.length, 8);
  const writes = [
    "edit_notebook execute_cells run_code wait_for_run interrupt_kernel restart_kernel manage_notebook export_notebook",
    "save_source edit_cells manage_folder undo_change complete_code inspect_code make_folder upload_file",
  ];
  for (const name of writes.join(" ").split(" ")) assert.equal(await reader.status(`api/${name}`, { path }), 403, name);
  assert.equal((await reader.api("read_notebook", { path })).cells[0].cell.source, "1");
  assert.equal(box.text(path), before);

  await full.stop();
  assert.equal((await Service.start(box)).token, full.token);
  assert.equal((await Service.start(box, ["--port", "0"], { env: { NOTEBENCH_TOKEN: "a&b=c" } })).token, "a&b=c");
  assertPrivate(join(box.home, "tokens"));
});

productTest("the port is remembered for each root, and a taken one is named", async (box) => {
  Deno.mkdirSync(box.path("other"));
  const first = await Service.start(box, []);
  const { port } = new URL(first.url);
  assert.ok(Number(port) >= 49777);
  assert.match((await box.cli("serve", "--port", port)).stderr, /is in use/);
  await first.stop();
  const file = portFile(box);
  assert.equal(Deno.readTextFileSync(file), port);
  assert.notEqual((await Service.start(box, ["--root", "other"])).url, first.url);
  // The hosts of other tests count from the same port, and one of them may have taken it by now.
  const [quiet] = quietPorts(1);
  Deno.writeTextFileSync(file, String(quiet));
  assert.equal((await Service.start(box, [])).url, `http://127.0.0.1:${quiet}/`);
});

productTest("plain HTTP beyond loopback is refused, and TLS works", async (box) => {
  const refusal = await box.cli("serve", "--host", "0.0.0.0");
  assert.equal(refusal.code, 2);
  assert.match(refusal.stderr, /--tls-cert.*--behind-tls-proxy/);

  const args = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key.pem -out cert.pem".split(" ");
  const extensions = ["-addext", "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=CA:FALSE"];
  assert.ok((await new Deno.Command("openssl", { args: [...args, ...extensions], cwd: box.root }).output()).success);
  assert.match((await box.cli("serve", "--tls-cert", "key.pem", "--tls-key", "cert.pem")).stderr, /--tls-cert/);
  const service = await Service.start(box, ["--port", "0", "--tls-cert", "cert.pem", "--tls-key", "key.pem"]);
  assert.match(service.url, /^https:/);
  const client = Deno.createHttpClient({ caCerts: [box.text("cert.pem")] });
  const agent = await service.agent({ fetch: (url, init) => fetch(url, { ...init, client }) });
  assert.match(await agent.call("list_notebooks"), /^0 notebooks/);
});

productTest("behind a proxy, the public name and prefix work whether or not the prefix is passed on", async (box) => {
  const service = await Service.start(box, ["--behind-tls-proxy", "--public-url", "https://nb.example/team/a"]);
  assert.equal(service.printed, `https://nb.example/team/a/#token=${service.token}`);
  const port = Deno.readTextFileSync(portFile(box));
  for (const prefix of ["/", "/team/a/"]) {
    service.url = `http://127.0.0.1:${port}${prefix}`;
    assert.deepEqual([await service.statusAs("nb.example"), await service.statusAs("other.example")], [200, 403]);
    assert.equal(await service.status("api/list_notebooks", {}, { origin: "https://nb.example" }), 200);
    assert.match(await (await service.agent()).call("kernel_status"), /https:\/\/nb.example\/team\/a\/\?code=/);
  }
});

productTest("an idle MCP session expires, and one can be ended", async (box) => {
  const service = await Service.start(box);
  const ended = await rawSession(service);
  const ping = { jsonrpc: "2.0", id: 1, method: "ping" };
  assert.deepEqual([await service.status("mcp", ping, ended), await service.status("mcp", ping)], [200, 400]);
  await (await fetch(new URL("mcp", service.url), {
    method: "DELETE",
    headers: { ...service.authorization, ...ended },
  })).text();
  assert.equal(await service.status("mcp", ping, ended), 404);

  const hasty = await Service.start(box, ["--port", "0"], { env: { NOTEBENCH_IDLE_SECONDS: "0.2" } });
  const idle = await rawSession(hasty);
  await until(async () => (await box.status()).clients.length === 2);
  assert.equal(await hasty.status("mcp", ping, idle), 404);
});

productTest(
  "a call that is cancelled or cut off ends the wait, and neither the run nor its output is lost",
  async (box) => {
    const path = box.write("n.ipynb", notebook([code(GATE)]));
    const service = await Service.start(box);
    const session = await rawSession(service);
    const cut = new AbortController();
    const running = service.post("mcp", call(1, "execute_cells", { path, all: true }), session, cut.signal);
    await until(() => box.shown(path, 0) === "started\n");
    cut.abort();
    await assert.rejects(running);

    const agent = await service.agent();
    const progress = Promise.withResolvers();
    const cancel = new AbortController();
    const waiting = agent.try("wait_for_run", { path }, { onprogress: progress.resolve, signal: cancel.signal });
    assert.match((await progress.promise).message, /Running 1 of 1/);
    cancel.abort();
    await assert.rejects(waiting);
    box.write("go", "");
    const { result } = await (await service.post("mcp", call(2, "wait_for_run", { path }), session)).json();
    assert.match(result.content[0].text, /started\ndone$/);
  },
);

productTest("serve recovers when the host dies, and its clients go on", async (box) => {
  const path = box.write("n.ipynb", notebook([]));
  const service = await Service.start(box, ["--port", String(quietPorts(1)[0])]);
  const agent = await service.agent();
  await agent.run(path, "x = 1");
  const inFlight = assert.rejects(
    agent.try("run_code", { path, code: "open('began', 'w'); import time; time.sleep(600)" }),
  );
  await until(() => [...Deno.readDirSync(box.root)].some(({ name }) => name === "began"));
  const progress = Promise.withResolvers();
  const streaming = assert.rejects(
    agent.try("wait_for_run", { path }, { onprogress: progress.resolve }),
    /host_unavailable/,
  );
  await progress.promise;
  await box.killHost();
  await Promise.all([inFlight, streaming]);
  await until(() => service.log.includes("Serving again"));
  assert.match(await agent.call("run_code", { path, code: "x" }), /Kernels are new[^]*NameError/);
  await agent.edit(path, { op: "insert", source: "2" });
  assert.match(await agent.call("notebook_history", { path }), /^entry=2 \S+ http-agent/);
});

productTest(
  "serve ends cleanly on SIGTERM and with notebench stop, and its port closes however it ends",
  async (box) => {
    const path = box.write("n.ipynb", notebook([]));
    const local = await box.agent();
    await local.run(path, "x = 1");
    const isClosed = ({ url }) => fetch(new URL("health", url)).then((response) => !response.text(), () => true);

    const terminated = await Service.start(box);
    await terminated.events(`notebook=${path}`);
    const remote = await terminated.agent();
    const gated = { path: box.write("m.ipynb", notebook([code(GATE)])), all: true };
    const calls = [undefined, { onprogress() {} }].map((options) =>
      assert.rejects(remote.try("execute_cells", gated, options), /told to stop/)
    );
    await until(async () => (await local.call("kernel_status")).includes("1 queued"));
    assert.equal(await terminated.stop(), 0);
    await Promise.all(calls);
    assert.ok(await isClosed(terminated));
    const killed = await Service.start(box);
    killed.child.kill("SIGKILL");
    await until(() => isClosed(killed));
    assert.match(await local.call("run_code", { path, code: "x" }), /^1$/m);

    const stopped = await Service.start(box);
    await box.cli("stop");
    assert.equal((await stopped.child.status).code, 0);
    assert.equal((await box.status()).running, false);
  },
);

productTest("a link to the panel carries a code that works once, for that client's permission", async (box) => {
  const path = box.write("n.ipynb", notebook([]));
  const reader = await box.agent({ args: ["--read-only"] });
  const link = new URL(/http:\S+/.exec(await reader.call("kernel_status", { path }))[0]);
  assert.equal(link.searchParams.get("path"), path);
  const service = Object.assign(new Service(), { url: link.origin });
  const login = { code: link.searchParams.get("code") };
  service.token = (await service.api("login", login)).token;
  assert.equal(await service.status("api/login", login), 401);
  assert.equal(await service.status("api/read_notebook", { path }), 200);
  assert.equal(await service.status("api/run_code", { path, code: "1" }), 403);
});

productTest("notebench PATH opens a browser on that notebook, without the token on its command line", async (box) => {
  const path = box.write("sub/n.ipynb", notebook([]));
  const browser = box.path(box.write("browser", '#!/bin/sh\necho "$1" > opened.new && mv opened.new opened\n'));
  Deno.chmodSync(browser, 0o755);
  const service = await Service.start(box, [path, "--port", "0"], { command: [], env: { BROWSER: browser } });
  await until(() => [...Deno.readDirSync(box.root)].some(({ name }) => name === "opened"));
  const { searchParams } = new URL(box.text("opened"));
  assert.deepEqual([...searchParams.keys(), searchParams.get("path")], ["code", "path", path]);
  assert.equal((await service.api("login", { code: searchParams.get("code") })).token, service.token);
});

productTest(
  "an embedded service ends with its input, and releases the kernels that no other client uses",
  async (box) => {
    const [own, shared] = ["own.ipynb", "shared.ipynb"].map((name) => box.write(name, notebook([])));
    const service = await Service.start(box, ["--port", "0", "--embedded"], { stdin: "piped" });
    const [inside, other] = await Promise.all([service.agent(), box.agent()]);
    for (const path of [own, shared]) await inside.run(path, "x = 1");
    assert.doesNotMatch(await inside.call("kernel_status"), /code=/);
    assert.match(await inside.call("open_notebook", { path: "new.ipynb", create: true }), /Kernel: none/);
    await other.call("open_notebook", { path: shared });
    await service.child.stdin.close();
    assert.equal((await service.child.status).code, 0);
    assert.deepEqual((await box.status()).kernels.map(({ notebook }) => notebook), [box.path(shared)]);
  },
);
