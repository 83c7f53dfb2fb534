import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { join } from "node:path";
import { PROJECT } from "../../scripts/python_env.ts";
import { type Environment, runToEnd } from "./environment.ts";
import { cellId } from "./notebooks.ts";
import { family, isAlive } from "./processes.ts";
import { connect, NOTEBOOK as path, type Product, type ToolClient } from "./product.ts";
import { pollUntil } from "./timing.ts";

/** The form that `deno task install` and npm put in place. */
export function notebenchCommand({ deno }: Environment, ...args: string[]): string[] {
  return [deno, "run", "-A", "--no-config", join(PROJECT, "dist", "split", "notebench.js"), ...args];
}

async function readAllPages(client: ToolClient): Promise<string> {
  const pages = [];
  for (let args = { path }; args;) {
    const page = await client.call("read_notebook", args);
    pages.push(page);
    args = JSON.parse(/^Next: read_notebook (\{.*\})/m.exec(page)?.[1] ?? "null");
  }
  return pages.join("\n");
}

export const notebench: Product = {
  name: "notebench",
  savesBeforeReply: true,
  async start(environment, root) {
    const [command, ...args] = notebenchCommand(environment, "mcp", "--root", root, "--python", environment.python);
    const transport = new StdioClientTransport({ command, args, env: environment.env, cwd: root });
    const client = await connect(transport);
    const processes = async (): Promise<number[]> => {
      const host = JSON.parse(await runToEnd(environment, notebenchCommand(environment, "status", "--json")));
      return family([transport.pid!, host.pid]);
    };
    return {
      async createAndRun(source) {
        await client.call("open_notebook", { path, create: true });
        return client.call("edit_notebook", { path, operations: [{ op: "insert", source }], run: true });
      },
      open: () => client.call("open_notebook", { path }),
      runCell: (index) => client.call("execute_cells", { path, cellIds: [cellId(index)] }),
      editCell: (index, source) =>
        client.call("edit_notebook", { path, operations: [{ op: "update", cellId: cellId(index), source }] }),
      readAll: () => readAllPages(client),
      processes,
      async [Symbol.asyncDispose]() {
        const pids = await processes().finally(() => client.close());
        await runToEnd(environment, notebenchCommand(environment, "stop"));
        await pollUntil("notebench to end", () => !pids.some(isAlive));
      },
    };
  },
};
