/** Starts `notebench serve` in a sandbox, and talks to it as HTTP clients do. */
import assert from "node:assert/strict";
import { request } from "node:http";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { Agent } from "./product.ts";

export const INITIALIZE = {
  jsonrpc: "2.0",
  id: 0,
  method: "initialize",
  params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "raw", version: "1" } },
};

export async function* linesOf(stream) {
  let unfinished = "";
  for await (const chunk of stream.pipeThrough(new TextDecoderStream())) {
    const lines = (unfinished + chunk).split("\n");
    unfinished = lines.pop();
    yield* lines;
  }
}

export class Service {
  log = "";

  static async start(box, args = ["--port", "0"], { env = {}, command = ["serve"], stdin = "null" } = {}) {
    const service = new Service();
    service.box = box;
    service.child = box.spawn([...command, ...args], { env: { ...box.env, ...env }, stdin });
    box.cleanUps.push(() => service.stop());
    service.logged = (async () => {
      for await (const line of linesOf(service.child.stderr)) service.log += `${line}\n`;
    })();
    const { value: printed } = await linesOf(service.child.stdout).next();
    if (!printed) assert.fail(await service.logged.then(() => service.log));
    service.printed = printed;
    service.token = decodeURIComponent(/token=(.*)/.exec(printed)[1]);
    service.url = new URL(".", printed).href;
    return service;
  }

  get authorization() {
    return { authorization: `Bearer ${this.token}` };
  }

  async stop() {
    try {
      this.child.kill("SIGTERM");
    } catch {
      // It has ended already.
    }
    await this.logged;
    return (await this.child.status).code;
  }

  async agent(options = {}) {
    const requestInit = { headers: this.authorization };
    const transport = new StreamableHTTPClientTransport(new URL("mcp", this.url), { requestInit, ...options });
    const agent = new Agent(new Client({ name: "http-agent", version: "1" }), transport);
    this.box.cleanUps.push(() => agent.close());
    await agent.client.connect(transport);
    return agent;
  }

  post(route, body, headers = {}, signal = undefined) {
    const accept = "application/json, text/event-stream";
    return fetch(new URL(route, this.url), {
      method: "POST",
      headers: { ...this.authorization, "content-type": "application/json", accept, ...headers },
      body: typeof body === "string" ? body : JSON.stringify(body),
      signal,
    });
  }

  async status(...args) {
    const response = await this.post(...args);
    await response.body?.cancel();
    return response.status;
  }

  async api(name, input, headers) {
    const response = await this.post(`api/${name}`, input, headers);
    const data = await response.json();
    assert.equal(response.status, 200, JSON.stringify(data));
    return data;
  }

  /** fetch() does not let a caller choose the Host header. */
  statusAs(host, route = "api/events") {
    return new Promise((resolve, reject) => {
      const headers = { ...this.authorization, host };
      request(new URL(route, this.url), { headers }, (response) => resolve(response.destroy().statusCode))
        .on("error", reject).end();
    });
  }

  /** The event stream, as a function that reads on until an event passes a test. `seen` has all so far. */
  async events(query, headers = {}) {
    const abort = new AbortController();
    this.box.cleanUps.push(() => abort.abort());
    const init = { headers: { ...this.authorization, ...headers }, signal: abort.signal };
    const lines = linesOf((await fetch(new URL(`api/events?${query}`, this.url), init)).body);
    const until = async (test) => {
      while (true) {
        const { value } = await lines.next();
        assert.notEqual(value, undefined, "The event stream ended");
        if (!value.startsWith("data: ")) continue;
        until.seen.push(JSON.parse(value.slice(6)));
        if (test(until.seen.at(-1))) return until.seen.at(-1);
      }
    };
    return Object.assign(until, { seen: [], close: () => abort.abort() });
  }
}
