/**
 * The least that an MCP server can do for an edit: no notebook, and one durable save of 3 KB for each call. `alone` has
 * no SDK either. `pipe` passes lines to a `host` that has, as the product's design requires.
 */
import { Protocol } from "@modelcontextprotocol/sdk/shared/protocol.js";
import { CallToolRequestSchema, InitializeRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { LineReader, LineWriter } from "../../server/system/lines.ts";

function save() {
  using file = Deno.createSync("saved.tmp");
  file.writeSync(new Uint8Array(3000));
  file.syncSync();
  Deno.renameSync("saved.tmp", "saved");
  using folder = Deno.openSync(".");
  folder.syncSync();
  return { content: [] };
}

function greet({ params: { protocolVersion } }) {
  return { protocolVersion, capabilities: {}, serverInfo: { name: "least", version: "1" } };
}

async function forEachLine(source, take) {
  const lines = new LineReader(source, Infinity);
  for (let line; (line = await lines.next()) !== undefined;) take(line);
}

function relay(from, to) {
  const writer = new LineWriter(to);
  return forEachLine(from, (line) => writer.write(line));
}

const ROLES = {
  alone: () =>
    forEachLine(Deno.stdin, (line) => {
      const request = JSON.parse(line);
      if (request.id === undefined) return;
      const result = request.method === "initialize" ? greet(request) : save();
      console.log(JSON.stringify({ jsonrpc: "2.0", id: request.id, result }));
    }),

  async pipe() {
    using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
    const args = ["run", "-A", Deno.mainModule, "host", `${listener.addr.port}`];
    new Deno.Command(Deno.execPath(), { args, stdin: "null" }).spawn();
    using host = await listener.accept();
    host.setNoDelay(true);
    await Promise.race([relay(Deno.stdin, host), relay(host, Deno.stdout)]);
  },

  async host() {
    const pipe = await Deno.connect({ hostname: "127.0.0.1", port: Number(Deno.args[1]) });
    pipe.setNoDelay(true);
    const writer = new LineWriter(pipe);
    const transport = { start() {}, send: (message) => writer.write(JSON.stringify(message)) };
    const server = new (class extends Protocol {
      assertRequestHandlerCapability() {}
    })();
    server.setRequestHandler(InitializeRequestSchema, greet);
    server.setRequestHandler(CallToolRequestSchema, save);
    await server.connect(transport);
    await forEachLine(pipe, (line) => transport.onmessage(JSON.parse(line)));
  },
};

await ROLES[Deno.args[0]]();
