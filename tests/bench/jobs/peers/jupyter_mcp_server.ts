import { join } from "node:path";
import { asExtension } from "../../jupyter_mcp_server.ts";
import { isAlive } from "../../processes.ts";
import { NOTEBOOK, type Session } from "../../product.ts";
import { pollUntil } from "../../timing.ts";
import { killKernel, PRINT_PID, type Server } from "./analyst.ts";

const notebook_name = "bench";
/** One call, and no output, where the cells' own outputs still stand. */
const RUN_QUIETLY = `%%capture\n%run ${NOTEBOOK}`;
/** It begins a new notebook with a Markdown cell. */
const FIRST_INDEX = 1;

async function inTurn<Item>(items: readonly Item[], call: (item: Item) => Promise<string>): Promise<string> {
  return (await Array.fromAsync(items, call)).join("\n");
}

export const JUPYTER_MCP_SERVER: Server = {
  name: asExtension.name,
  newAnalyst(environment, root, tally) {
    let session: Session | undefined;
    let count = 0;
    const call = (name: string, args: Record<string, unknown>): Promise<string> => tally.counted(session!)(name, args);
    const run = (cells: readonly number[]): Promise<string> =>
      inTurn(cells, (index) => call("execute_cell", { cell_index: FIRST_INDEX + index, stream: false }));
    const restart = (): Promise<string> => call("restart_notebook", { notebook_name });
    async function use(mode: string): Promise<string> {
      session = await asExtension.start(environment, root);
      return await call("use_notebook", { notebook_name, notebook_path: NOTEBOOK, mode, kernel_id: "NEW" });
    }
    async function leave(): Promise<void> {
      await session?.[Symbol.asyncDispose]();
      session = undefined;
    }
    return {
      create: () => use("create"),
      add(...sources) {
        count += sources.length;
        return inTurn(
          sources,
          (cell_source) => call("insert_execute_code_cell", { cell_index: -1, cell_source, stream: false }),
        );
      },
      runFromTop: async () => await restart() + await run(Array.from({ length: count }, (_, index) => index)),
      catchUp: async (module, cells) =>
        await call("execute_code", { code: `import importlib; importlib.reload(${module});` }) + await run(cells),
      async crash() {
        const pid = killKernel(await call("execute_code", { code: PRINT_PID }));
        await pollUntil("the kernel to end", () => !isAlive(pid));
      },
      // Jupyter Server would start a new kernel by itself, but looks only every three seconds.
      recover: async () => await restart() + await call("execute_code", { code: RUN_QUIETLY }),
      leave,
      resume: async () => await use("connect") + await call("execute_code", { code: RUN_QUIETLY }),
      saved: () => Deno.readTextFileSync(join(root, NOTEBOOK)),
      [Symbol.asyncDispose]: leave,
    };
  },
};
