/** marimo's server in code mode. Its other mode has only tools that read. */
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { join } from "node:path";
import type { Environment } from "../../environment.ts";
import { connect, type ToolClient } from "../../product.ts";
import { freePort, HOST, startPythonServer } from "../../python_server.ts";
import { pollUntil } from "../../timing.ts";
import { killKernel, PRINT_PID, type Server } from "./analyst.ts";

const FILE = "bench.py";

interface Marimo extends AsyncDisposable {
  readonly client: ToolClient;
  /** No tool starts a kernel, so this does what a page does as it loads. Gives the session's id. */
  openPage(): Promise<string>;
}

async function startMarimo(environment: Environment, root: string): Promise<Marimo> {
  await using cleanUp = new AsyncDisposableStack();
  const [port, token] = [freePort(), crypto.randomUUID()];
  const server = startPythonServer(environment, "marimo", {
    args: [
      ...["edit", FILE, "--headless", "--mcp=code-mode", "--skip-update-check"],
      ...[`--host=${HOST}`, `--port=${port}`, `--token-password=${token}`],
    ],
    port,
    cwd: root,
  });
  cleanUp.defer(server.stop);
  await server.listening;
  const requestInit = { headers: { Authorization: `Bearer ${token}` } };
  const url = new URL(`http://${HOST}:${port}/mcp/server`);
  const client = await connect(new StreamableHTTPClientTransport(url, { requestInit }));
  cleanUp.defer(client.close);
  let page: WebSocket | undefined;
  cleanUp.defer(() => page?.close());
  function openPage(): Promise<string> {
    page?.close();
    const id = `s_${crypto.randomUUID().slice(0, 6)}`;
    const socket = page = new WebSocket(`ws://${HOST}:${port}/ws?session_id=${id}&access_token=${token}`);
    return new Promise((resolve, reject) => {
      socket.onmessage = ({ data }) => String(data).includes('"kernel-ready"') && resolve(id);
      socket.onclose = ({ reason }) => reject(new Error(`marimo refused a page: ${reason}`));
    });
  }
  const running = cleanUp.move();
  return { client, openPage, [Symbol.asyncDispose]: () => running.disposeAsync() };
}

/** Python that queues changes, which marimo makes as the block ends. */
function editing(...lines: string[]): string {
  return ["import marimo._code_mode as cm", "async with cm.get_context() as c:", ...lines.map((line) => `  ${line}`)]
    .join("\n");
}

/** A reply lacks what the cells print. Doing their prints again saves the call that would read it. */
function printing(sources: readonly string[]): string {
  const prints = sources.join("\n").match(/^print\(.*/gm)?.join("\n");
  return prints ? `\nexec(${JSON.stringify(prints)}, c.globals)` : "";
}

const RUN_ALL = editing("for x in c.cells: c.run_cell(x.id)");

export const MARIMO: Server = {
  name: "marimo",
  newAnalyst(environment, root, tally) {
    let marimo: Marimo | undefined;
    let session_id = "";
    const [sources, ids]: string[][] = [[], []];
    const call: ToolClient["call"] = (name, args) => tally.counted(marimo!.client)(name, args);
    async function execute(code: string): Promise<string> {
      const reply = await call("execute_code", { session_id, code });
      if (!JSON.parse(reply).success) throw new Error(`marimo failed: ${reply}`);
      return reply;
    }
    async function openSession(): Promise<string> {
      marimo ??= await startMarimo(environment, root);
      session_id = await marimo.openPage();
      // An agent learns the id only from this.
      return await call("list_sessions", {});
    }
    async function leave(): Promise<void> {
      await marimo?.[Symbol.asyncDispose]();
      marimo = undefined;
    }
    return {
      create: openSession,
      async add(...added) {
        sources.push(...added);
        const creations = added.map((source) => `c.run_cell(c.create_cell(${JSON.stringify(source)}))`);
        const reply = await execute(editing(...creations) + printing(added));
        ids.push(...reply.match(/(?<=created and ran cell ')\w+/g)!);
        return reply;
      },
      runFromTop: () => execute(RUN_ALL + printing(sources)),
      catchUp(module, cells) {
        const runs = editing(`for x in ${JSON.stringify(cells.map((index) => ids[index]))}: c.run_cell(x)`);
        const prints = printing(cells.map((index) => sources[index]));
        return execute(`import importlib; importlib.reload(${module})\n${runs}${prints}`);
      },
      async crash() {
        killKernel(await execute(PRINT_PID));
        await pollUntil("marimo to notice", async () => !(await call("list_sessions", {})).includes(session_id));
      },
      recover: async () => await openSession() + await execute(RUN_ALL),
      leave,
      resume: async () => await openSession() + await execute(`${RUN_ALL}\nfor x in c.cells: print(x.code[:60])`),
      saved: () => Deno.readTextFileSync(join(root, FILE)),
      [Symbol.asyncDispose]: leave,
    };
  },
};
