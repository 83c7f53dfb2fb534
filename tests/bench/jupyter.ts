/** notebench beside jupyter-mcp-server, each on a Jupyter Server that is set up in the same way. */
import assert from "node:assert/strict";
import { JUPYTER_MCP_SERVER_MODES, startJupyter, stopIfFails } from "./jupyter_mcp_server.ts";
import type { Row } from "./measure.ts";
import { startNotebench } from "./notebench.ts";
import type { Product } from "./product.ts";
import { onOpenNotebook, runTrivialCell, sideOf, type Workload } from "./workloads.ts";

const CELL_COUNT = 100;

/** With `runsAll`, a workload may run the whole notebook in one call, which jupyter-mcp-server has no tool for. */
function onServer(mode: string, runsAll: boolean): Product {
  return {
    name: "notebench",
    mode,
    savesBeforeReply: true,
    start(environment, root) {
      const jupyter = startJupyter(environment, root, false);
      return stopIfFails(jupyter, async () => {
        const [session] = await Promise.all([
          startNotebench(environment, environment.newFolder(), { server: "lab" }),
          jupyter.listening,
        ]);
        await session.call("connect_server", { url: jupyter.url, token: jupyter.token, name: "lab" });
        return {
          ...session,
          runAll: runsAll ? session.runAll : undefined,
          [Symbol.asyncDispose]: () => Promise.resolve(session[Symbol.asyncDispose]()).finally(jupyter.stop),
        };
      });
    },
  };
}

const NUMBERS = Array.from({ length: CELL_COUNT }, (_, n) => n);

const runAllCells: Workload = onOpenNotebook(
  { sources: NUMBERS.map((n) => `${n} + 1`), willRun: true },
  async (session, count, saved) => {
    let reply = await session.runAll?.();
    if (reply === undefined) { for (const n of NUMBERS) reply = await session.runCell(n); }
    assert.match(reply!, /\b100\b/);
    const before = (count - 1) * CELL_COUNT;
    return saved((cells) =>
      NUMBERS.every((n) => cells[n]?.output === `${n + 1}` && cells[n].executionCount === before + n + 1)
    );
  },
);

function beside(workload: Workload, target: number): Pick<Row, "own" | "comparisons" | "unit"> {
  const sides = JUPYTER_MCP_SERVER_MODES.map((product) => sideOf(product, workload));
  return { unit: "ms", own: sideOf(onServer("Jupyter Server", true), workload), comparisons: [{ sides, target }] };
}

export const JUPYTER_ROWS: readonly Row[] = [
  {
    key: "server-cell",
    title: "On Jupyter Server: run a cell and save",
    samples: 25,
    warmUps: 5,
    ...beside(runTrivialCell, 4),
  },
  {
    key: "server-run",
    title: "On Jupyter Server: run 100 cells and save",
    samples: 3,
    warmUps: 1,
    references: [sideOf(onServer("Jupyter Server, a call for each cell", false), runAllCells)],
    ...beside(runAllCells, 5),
  },
];
