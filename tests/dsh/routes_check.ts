import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, type IncomingMessage, request } from "node:http";
import { text } from "node:stream/consumers";
import { guard } from "../../plugins/dsh/guard.ts";
import { Routes } from "../../plugins/dsh/routes.ts";
import { gate } from "../support/notebooks.ts";
import { handshake } from "../support/page_socket.ts";
import { create, harnessTest, runCell } from "./rig.ts";

const JSON_TYPE = { "content-type": "application/json" };

/** `fetch` would not let a test choose Host. */
async function ask(url: string, headers: Record<string, string> = {}, body?: string) {
  const [response] = await once(request(url, { method: body ? "POST" : "GET", headers }).end(body), "response");
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

harnessTest("the plugin's routes", async (dsh, test) => {
  const workspace = await dsh.addWorkspace("work");
  const { origin, port } = new URL(dsh.url);
  const [state, asset] = [`${dsh.url}notebench/state`, `${dsh.url}notebench/assets/notebench.js`];
  const open = `${workspace.baseUrl}api/open_notebook`;
  const creation = JSON.stringify({ path: "made.ipynb", create: true });
  const strangers = [
    { host: `example.test:${port}` },
    { host: `example.test:${port}`, origin: `http://example.test:${port}` },
    { origin: "http://example.test" },
    { origin: "http://127.0.0.1:1" },
    { origin: "null" },
    { "sec-fetch-site": "cross-site" },
    { "sec-fetch-site": "same-site" },
  ];

  await test.step("the state lists the configured root and the workspaces", async () => {
    const { roots, defaultKey, error } = await dsh.state();
    assert.deepEqual(roots.map(({ path }) => path), [dsh.box.root, workspace.path]);
    assert.deepEqual([defaultKey, error], [roots[0].key, undefined]);
  });

  await test.step("another Host, Origin or site is refused, and so is a write that is not JSON", async () => {
    for (const headers of strangers) {
      assert.equal((await ask(state, headers)).status, 403, JSON.stringify(headers));
      assert.equal((await ask(open, { ...JSON_TYPE, ...headers }, creation)).status, 403, JSON.stringify(headers));
    }
    assert.equal((await ask(open, { origin, "content-type": "text/plain" }, creation)).status, 415);
    assert.deepEqual([...Deno.readDirSync(workspace.path)], []);
    assert.equal((await ask(open, { origin, ...JSON_TYPE }, creation)).status, 200);
    assert.deepEqual(dsh.box.cells("work/made.ipynb"), []);
  });

  await test.step("distilling is guarded too, and refuses what is no request for it", async () => {
    const distil = `${dsh.url}notebench/distil`;
    assert.equal((await ask(distil, { ...JSON_TYPE, origin: "null" }, "{}")).status, 403);
    assert.equal((await ask(distil)).status, 405);
    for (const body of ["{", "null", '{"text":" "}']) {
      assert.equal((await ask(distil, JSON_TYPE, body)).status, 400, body);
    }
    assert.deepEqual(dsh.model.distilRequests, []);
  });

  await test.step("assets are also given to a frame with no origin, but not to another origin", async () => {
    const { status, body } = await ask(asset, { origin: "null", "sec-fetch-site": "cross-site" });
    assert.deepEqual([status, /\bmount\b/.test(body)], [200, true]);
    assert.equal((await ask(asset, { origin: "http://example.test" })).status, 403);
    const frame = await ask(`${dsh.url}notebench/assets/frame_html.html`);
    assert.equal(frame.headers["content-security-policy"], "sandbox allow-scripts");
  });

  await test.step("a WebSocket needs a ticket, and is refused to another Host, Origin or site", async () => {
    const ticketFor = async (headers = {}) =>
      await ask(`${workspace.baseUrl}api/ticket`, { ...JSON_TYPE, ...headers }, "{}");
    const { ticket } = JSON.parse((await ticketFor()).body);
    const socket = `${workspace.baseUrl}api/socket`;
    for (const headers of strangers) {
      assert.equal((await ticketFor(headers)).status, 403, JSON.stringify(headers));
      assert.equal(await handshake(socket, ticket, headers), 403, JSON.stringify(headers));
    }
    assert.equal(await handshake(socket, "guessed", { origin }), 401);
    assert.equal(await handshake(socket, ticket, { origin }), 101);
  });

  await test.step("nothing that would give the token is forwarded", async () => {
    for (const route of ["api/login", "api/%6cogin", "mcp", ""]) {
      assert.match((await ask(workspace.baseUrl + route, JSON_TYPE, "{}")).body, /no such route or workspace/);
    }
    const status = await ask(`${workspace.baseUrl}api/kernel_status`, JSON_TYPE, "{}");
    assert.deepEqual([JSON.parse(status.body).root, JSON.parse(status.body).panel], [workspace.path, undefined]);
  });

  await test.step("an agent's output streams to the page while its cell still runs", async () => {
    const conversation = await dsh.converse(workspace);
    await dsh.turn(conversation, create("n.ipynb"));
    const events = await fetch(`${workspace.baseUrl}api/events?notebook=n.ipynb`);
    const source = `print('early' * 2)\n${gate()}`;
    const [result] = await dsh.turnOf(async () => {
      await dsh.send(conversation, runCell("n.ipynb", source));
      let received = "";
      for await (const chunk of events.body!.pipeThrough(new TextDecoderStream())) {
        if ((received += chunk).includes("earlyearly")) break;
      }
      dsh.box.write("work/go", "");
    });
    assert.match(result, / inserted \(ok/);
  });

  await test.step("a folder that is no longer a workspace is out of reach", async () => {
    const { ticket } = await dsh.api(workspace, "ticket");
    await dsh.rpc("workspace.delete", { workspaceId: workspace.id });
    assert.equal(await handshake(`${workspace.baseUrl}api/socket`, ticket), 404);
    assert.equal((await ask(open, JSON_TYPE, creation)).status, 404);
  });
}, { config: (box) => ({ root: box.root }) });

Deno.test("guard refuses a peer that is not loopback, whatever Host it gives", () => {
  const from = (remoteAddress: string) => () => {
    const request = { socket: { remoteAddress }, method: "GET", headers: { host: "localhost:3080" } };
    guard(request as IncomingMessage, { isAsset: false });
  };
  for (const peer of ["192.0.2.7", "::ffff:192.0.2.7", "2001:db8::1"]) assert.throws(from(peer), { status: 403 });
  for (const peer of ["127.0.0.1", "::ffff:127.0.0.1", "::1"]) assert.doesNotThrow(from(peer));
});

Deno.test("routes honour the login of a DSH that has one", async () => {
  const connection = { requestRejection: ({ headers }: IncomingMessage) => headers.cookie ? undefined : 401 };
  const ctx = { get: (name: string) => name === "connection" ? connection : undefined };
  const routes = new Routes(ctx as never, {} as never, {} as never, () => Promise.resolve(undefined));
  const server = createServer(routes.handle.bind(routes)).listen(0, "127.0.0.1");
  await once(server, "listening");
  try {
    const base = `http://127.0.0.1:${server.address().port}/notebench`;
    assert.equal((await ask(`${base}/state`)).status, 401);
    assert.equal((await ask(`${base}/w/any/api/events`)).status, 401);
    assert.equal((await ask(`${base}/state`, { cookie: "signed=in" })).status, 200);
  } finally {
    server.close();
  }
});
