/** Agents on the official 2.x client, pinned to MCP 2026-07-28. */
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { TasksClientExtension } from "@modelcontextprotocol/client/ext/tasks";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Agent } from "./product.ts";

class StatelessAgent extends Agent {
  /** The handle that it adds to its calls. */
  session;
  /** Whether it takes up the handle that a reply gives, as a model is told to. */
  followsAdvice = true;

  params(name, args) {
    return { name, arguments: { session: this.session, ...args } };
  }

  override async try(name, args = {}, options = undefined) {
    const result = await this.client.callTool(this.params(name, args), options);
    const reply = { result, text: result.content[0].text, isError: result.isError === true };
    if (this.followsAdvice) this.session = /Add "session":"([^"]+)"/.exec(reply.text)?.[1] ?? this.session;
    return reply;
  }
}

async function connect(box, transport, { hasTasks = false, ...options }) {
  const tasks = hasTasks ? new TasksClientExtension() : undefined;
  const client = new Client({ name: "stateless-agent", version: "1" }, {
    versionNegotiation: { mode: { pin: "2026-07-28" } },
    extensions: tasks && [tasks],
    ...options,
  });
  box.cleanUps.push(() => client.close());
  await client.connect(transport);
  return Object.assign(new StatelessAgent(client, transport), { tasks });
}

export function overStdio(box, { env = {}, ...options } = {}) {
  const [command, ...args] = [...box.command, "mcp", "--root", box.root];
  return connect(box, new StdioClientTransport({ command, args, env: { ...box.env, ...env } }), options);
}

export function overHttp(service, options = {}) {
  const requestInit = { headers: service.authorization };
  return connect(service.box, new StreamableHTTPClientTransport(new URL("mcp", service.url), { requestInit }), options);
}
