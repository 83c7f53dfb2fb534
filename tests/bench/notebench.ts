import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { join } from "node:path";
import { PROJECT } from "../../scripts/python_env.ts";
import { type Environment, runToEnd } from "./environment.ts";
import { cellId } from "./notebooks.ts";
import { family, isAlive } from "./processes.ts";
import { connect, NOTEBOOK as path, type Product, type ToolClient } from "./product.ts";
import { pollUntil } from "./timing.ts";

/** The form that npm, and `deno task install` where it cannot compile, put in place. */
const INSTALLED = join(PROJECT, "dist", "split", "notebench.js");

function launcher({ deno }: Environment, file: string): string[] {
  return [deno, "run", "-A", "--no-config", file];
}

export function notebenchCommand(environment: Environment, ...args: string[]): string[] {
  return [...launcher(environment, INSTALLED), ...args];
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

function product(file: string, mode?: string): Product {
  return {
    name: "notebench",
    mode,
    savesBeforeReply: true,
    async start(environment, root) {
      const [command, ...args] = [
        ...launcher(environment, file),
        "mcp",
        "--root",
        root,
        "--python",
        environment.python,
      ];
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
}

export const notebench: Product = product(INSTALLED);
export const notebenchInOneFile: Product = product(join(PROJECT, "dist", "notebench.js"), "one file");
