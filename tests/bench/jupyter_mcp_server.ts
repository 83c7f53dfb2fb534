/** Datalayer's jupyter-mcp-server, in both of its modes, each set up as leanly as it allows. */
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { type Environment, pythonProgram } from "./environment.ts";
import { family } from "./processes.ts";
import { connect, NOTEBOOK, type Product, type Session, type ToolClient } from "./product.ts";
import { freePort, HOST, type PythonServer, startPythonServer } from "./python_server.ts";

const NAME = "jupyter-mcp-server";
const UNUSED_EXTENSIONS = [
  "jupyterlab",
  "jupyter_lsp",
  "jupyter_server_terminals",
  "notebook_shim",
  "jupyter_mcp_tools",
];

interface JupyterServer extends PythonServer {
  readonly url: string;
  readonly token: string;
}

export function startJupyter(environment: Environment, root: string, withMcp: boolean): JupyterServer {
  const [port, token] = [freePort(), crypto.randomUUID()];
  const extensions = [...UNUSED_EXTENSIONS, ...withMcp ? [] : ["jupyter_mcp_server"]];
  const server = startPythonServer(environment, "jupyter-server", {
    args: [
      `--ip=${HOST}`,
      `--port=${port}`,
      "--ServerApp.port_retries=0",
      "--allow-root",
      "--log-level=ERROR",
      `--ServerApp.jpserver_extensions={${extensions.map((name) => `"${name}": False`).join()}}`,
      "--JupyterMCPServerExtensionApp.jupyterlab=False",
      // By default a shared document is saved a second after its last change.
      "--YDocExtension.document_save_delay=0.01",
    ],
    port,
    cwd: root,
    env: { JUPYTER_TOKEN: token },
  });
  return { url: `http://${HOST}:${port}`, token, ...server };
}

function sessionOn(client: ToolClient, jupyter: JupyterServer, pids: number[]): Session {
  const notebook_name = "bench";
  // Without "NEW", the first run starts the kernel and then sleeps for a second.
  const use = (mode: string, willRun: boolean): Promise<string> =>
    client.call("use_notebook", { notebook_name, notebook_path: NOTEBOOK, mode, ...willRun && { kernel_id: "NEW" } });
  return {
    call: client.call,
    async createAndRun(cell_source) {
      await use("create", true);
      return client.call("insert_execute_code_cell", { cell_index: -1, cell_source, stream: false });
    },
    open: ({ willRun }) => use("connect", willRun),
    runCell: (cell_index) => client.call("execute_cell", { cell_index, stream: false }),
    editCell: (cell_index, cell_source) => client.call("overwrite_cell_source", { cell_index, cell_source }),
    readAll: () => client.call("read_notebook", { notebook_name, response_format: "detailed", limit: 0 }),
    processes: () => Promise.resolve(family(pids)),
    [Symbol.asyncDispose]: () => client.close().finally(jupyter.stop),
  };
}

export async function stopIfFails(jupyter: JupyterServer, start: () => Promise<Session>): Promise<Session> {
  try {
    return await start();
  } catch (error) {
    await jupyter.stop();
    throw error;
  }
}

export const asExtension: Product = {
  name: NAME,
  mode: "extension",
  savesBeforeReply: false,
  start(environment, root) {
    const jupyter = startJupyter(environment, root, true);
    return stopIfFails(jupyter, async () => {
      await jupyter.listening;
      const requestInit = { headers: { Authorization: `Bearer ${jupyter.token}` } };
      const client = await connect(new StreamableHTTPClientTransport(new URL("/mcp", jupyter.url), { requestInit }));
      return sessionOn(client, jupyter, [jupyter.pid]);
    });
  },
};

const overStdio: Product = {
  name: NAME,
  mode: "stdio",
  savesBeforeReply: false,
  start(environment, root) {
    const jupyter = startJupyter(environment, root, false);
    const transport = new StdioClientTransport({
      command: pythonProgram(environment, NAME),
      cwd: root,
      env: {
        ...environment.env,
        JUPYTER_URL: jupyter.url,
        JUPYTER_TOKEN: jupyter.token,
        JUPYTERLAB: "false",
        // Its default way of running a cell checks for the end once a second.
        JUPYTER_MCP_EXECUTE_VIA_HTTP: "true",
        START_NEW_CODE_SANDBOX: "false",
      },
      stderr: "ignore",
    });
    return stopIfFails(jupyter, async () => {
      const [client] = await Promise.all([connect(transport), jupyter.listening]);
      return sessionOn(client, jupyter, [jupyter.pid, transport.pid!]);
    });
  },
};

export const JUPYTER_MCP_SERVER_MODES: readonly Product[] = [asExtension, overStdio];
