import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { join } from "node:path";
import { type Environment, runToEnd } from "./environment.ts";
import { cellId } from "./notebooks.ts";
import { family, isAlive } from "./processes.ts";
import { connect, NOTEBOOK, type Product, type Session, type ToolClient, type ToolList } from "./product.ts";
import { pollUntil } from "./timing.ts";

/** The form that npm, and `deno task install` where it cannot compile, put in place. */
const INSTALLED = join("split", "notebench.js");

function launcher({ deno, dist }: Environment, file: string): string[] {
  return [deno, "run", "-A", "--no-config", join(dist, file)];
}

export function notebenchCommand(environment: Environment, ...args: string[]): string[] {
  return [...launcher(environment, INSTALLED), ...args];
}

export async function hostPid(environment: Environment): Promise<number> {
  return JSON.parse(await runToEnd(environment, notebenchCommand(environment, "status", "--json"))).pid;
}

async function readAllPages(client: ToolClient, path: string): Promise<string> {
  const pages = [];
  for (let args = { path }; args;) {
    const page = await client.call("read_notebook", args);
    pages.push(page);
    args = JSON.parse(/^Next: read_notebook (\{.*\})/m.exec(page)?.[1] ?? "null");
  }
  return pages.join("\n");
}

/** With `server`, the notebook is on the Jupyter Server that the caller connects under that name. */
export async function startNotebench(
  environment: Environment,
  root: string,
  { file = INSTALLED, server = "" } = {},
): Promise<Session & ToolList> {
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
  const path = server ? `${server}://${NOTEBOOK}` : NOTEBOOK;
  const processes = async (): Promise<number[]> => family([transport.pid!, await hostPid(environment)]);
  return {
    call: client.call,
    parametersOf: client.parametersOf,
    async createAndRun(source) {
      await client.call("open_notebook", { path, create: true });
      return client.call("edit_notebook", { path, operations: [{ op: "insert", source }], run: true });
    },
    open: () => client.call("open_notebook", { path }),
    runCell: (index) => client.call("execute_cells", { path, cellIds: [cellId(index)] }),
    runAll: () => client.call("execute_cells", { path, all: true }),
    editCell: (index, source) =>
      client.call("edit_notebook", { path, operations: [{ op: "update", cellId: cellId(index), source }] }),
    readAll: () => readAllPages(client, path),
    processes,
    async [Symbol.asyncDispose]() {
      const pids = await processes().finally(() => client.close());
      await runToEnd(environment, notebenchCommand(environment, "stop"));
      await pollUntil("notebench to end", () => !pids.some(isAlive));
    },
  };
}

function product(file: string, mode?: string): Product {
  const start: Product["start"] = (environment, root) => startNotebench(environment, root, { file });
  return { name: "notebench", mode, savesBeforeReply: true, start };
}

export const notebench: Product = product(INSTALLED);
export const notebenchInOneFile: Product = product("notebench.js", "one file");
