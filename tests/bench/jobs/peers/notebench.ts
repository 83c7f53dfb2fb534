import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { join } from "node:path";
import { runToEnd } from "../../environment.ts";
import { hostPid, notebenchCommand } from "../../notebench.ts";
import { isAlive } from "../../processes.ts";
import { connect, NOTEBOOK, type ToolClient } from "../../product.ts";
import { pollUntil } from "../../timing.ts";
import { killKernel, PRINT_PID, type Server } from "./analyst.ts";

export const NOTEBENCH: Server = {
  name: "notebench",
  newAnalyst(environment, root, tally) {
    let client: ToolClient;
    const call = (name: string, args: object = {}): Promise<string> =>
      tally.counted(client)(name, { path: NOTEBOOK, ...args });
    async function open(args?: object): Promise<string> {
      const [command, ...rest] = notebenchCommand(environment, "mcp", "--root", root, "--python", environment.python);
      // The host then does at once what it otherwise does after a long time with no client.
      const env = { ...environment.env, NOTEBENCH_IDLE_SECONDS: "0.1" };
      client = await connect(new StdioClientTransport({ command, args: rest, env, cwd: root }));
      return await call("open_notebook", args);
    }
    return {
      create: () => open({ create: true }),
      add: (...sources) =>
        call("edit_notebook", { operations: sources.map((source) => ({ op: "insert", source })), run: true }),
      runFromTop: () => call("restart_kernel", { runAll: true }),
      catchUp: () => call("execute_cells", { stale: true }),
      async crash() {
        killKernel(await call("run_code", { code: PRINT_PID }));
        await pollUntil("notebench to notice", async () => /Kernel: dead/.test(await call("open_notebook")));
      },
      recover: () => call("rewind_kernel"),
      async leave() {
        const host = await hostPid(environment);
        await client.close();
        await pollUntil("notebench to end", () => !isAlive(host));
      },
      resume: () => open(),
      saved: () => Deno.readTextFileSync(join(root, NOTEBOOK)),
      async [Symbol.asyncDispose]() {
        await client?.close();
        await runToEnd(environment, notebenchCommand(environment, "stop"));
      },
    };
  },
};
