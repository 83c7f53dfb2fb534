/** Makes the calls that PLAN lists with the 2.x TypeScript client, and prints what came back as JSON. */
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const { http, stdio, options, calls, gate } = JSON.parse(Deno.env.get("PLAN"));
const client = new Client({ name: "typescript-client", version: "1" }, options);
await client.connect(
  http
    ? new StreamableHTTPClientTransport(new URL(http.url), { requestInit: { headers: http.headers } })
    : new StdioClientTransport(stdio),
);
const version = client.getNegotiatedProtocolVersion();
const tools = (await client.listTools()).tools.map(({ name }) => name);
const [results, progress] = [[], []];
const onprogress = ({ message }) => {
  progress.push(message);
  if (message.startsWith("Running")) Deno.writeTextFileSync(gate, "");
};
for (const call of calls) results.push(await client.callTool(call, { onprogress }));
await client.close();
console.log(JSON.stringify({ version, tools, results, progress }));
