/** The least that an MCP server can do for an edit: no SDK, no notebook, one durable save of 3 KB for each call. */
import { createInterface } from "node:readline";
import process from "node:process";

function save(): void {
  using file = Deno.createSync("saved.tmp");
  file.writeSync(new Uint8Array(3000));
  file.syncSync();
  Deno.renameSync("saved.tmp", "saved");
  using folder = Deno.openSync(".");
  folder.syncSync();
}

for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  if (method === "tools/call") save();
  const greeting = {
    protocolVersion: params.protocolVersion,
    capabilities: {},
    serverInfo: { name: "least", version: "1" },
  };
  console.log(JSON.stringify({ jsonrpc: "2.0", id, result: method === "initialize" ? greeting : { content: [] } }));
}
