/** What is measured, against what, and to what target. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { startBareKernel } from "./bare_ipykernel.ts";
import { BOARD_ROWS } from "./board.ts";
import { CANVAS_ROWS } from "./board_canvas.ts";
import { type Environment, pythonProgram, runToEnd } from "./environment.ts";
import { FIRST_CELL_ROW } from "./first_cell.ts";
import { LEAST_SERVERS } from "./floors.ts";
import { GIT_ROWS } from "./git_rows.ts";
import { JUPYTER_ROWS } from "./jupyter.ts";
import { JUPYTER_MCP_SERVER_MODES } from "./jupyter_mcp_server.ts";
import { LARGE_EDIT_ROW } from "./large_edit.ts";
import type { Comparison, Row, Side } from "./measure.ts";
import { notebench, notebenchCommand, notebenchInOneFile } from "./notebench.ts";
import { savedCells, writeNotebook } from "./notebooks.ts";
import { PANEL_ROWS } from "./panel_rows.ts";
import { NOTEBOOK, type Product } from "./product.ts";
import { timed } from "./timing.ts";
import * as workloads from "./workloads.ts";

const { sideOf } = workloads;

function besideJupyterMcpServer(
  workload: workloads.Workload,
  target: number,
  ...others: Comparison[]
): Pick<Row, "own" | "comparisons"> {
  const side = (product: Product): Side => sideOf(product, workload);
  return { own: side(notebench), comparisons: [{ sides: JUPYTER_MCP_SERVER_MODES.map(side), target }, ...others] };
}

function bareStart(mode: string, ...flags: string[]): Comparison {
  const prepare: Side["prepare"] = (environment) => async () => {
    await using kernel = await startBareKernel(environment, ...flags);
    return kernel.firstResult;
  };
  return { sides: [{ name: "bare ipykernel", mode, prepare }], target: 2 };
}

const bareRoundTrip: Side = {
  name: "bare ipykernel",
  prepare: async (environment, cleanUp) => cleanUp.use(await startBareKernel(environment)).roundTrip,
};

function wholeProcess(name: string, command: (environment: Environment) => string[]): Side {
  const numbers = Array.from({ length: 100 }, (_, n) => n);
  return {
    name,
    prepare: (environment) => async () => {
      const root = environment.newFolder();
      writeNotebook(join(root, NOTEBOOK), numbers.map((n) => `${n} + 1`));
      const elapsed = await timed(() => runToEnd(environment, [...command(environment), NOTEBOOK], root));
      assert.deepEqual(savedCells(join(root, NOTEBOOK)).map(({ output }) => output), numbers.map((n) => `${n + 1}`));
      return elapsed;
    },
  };
}

/** By default it draws a progress bar, and saves after every cell. */
const LEAN_PAPERMILL = ["--no-progress-bar", "--no-request-save-on-cell-execute"];

const SLOW = { unit: "ms", samples: 7, warmUps: 2 } as const;
const QUICK = { unit: "ms", samples: 25, warmUps: 5 } as const;

export const ROWS: readonly Row[] = [
  {
    key: "start",
    references: [sideOf(notebenchInOneFile, workloads.firstResult)],
    title: "Nothing running to first saved result",
    ...SLOW,
    ...besideJupyterMcpServer(
      workloads.firstResult,
      10,
      bareStart("as clients start it", "--wait"),
      bareStart("no handshake"),
    ),
  },
  FIRST_CELL_ROW,
  {
    key: "cell",
    title: "Run a trivial cell and save",
    ...QUICK,
    ...besideJupyterMcpServer(workloads.runTrivialCell, 25, { sides: [bareRoundTrip], target: 1 }),
  },
  {
    key: "edit",
    references: LEAST_SERVERS,
    title: "Edit a cell and save",
    ...QUICK,
    ...besideJupyterMcpServer(workloads.editCell, 4),
  },
  LARGE_EDIT_ROW,
  { key: "read", title: "Read 500 cells, all pages", ...QUICK, ...besideJupyterMcpServer(workloads.readCells, 4) },
  { key: "print", title: "Print 100,000 lines and save", ...SLOW, ...besideJupyterMcpServer(workloads.printLines, 4) },
  {
    key: "run",
    title: "Run 100 cells, whole process",
    ...SLOW,
    own: wholeProcess(
      "notebench",
      (environment) => notebenchCommand(environment, "run", "--python", environment.python),
    ),
    comparisons: [{
      sides: [
        wholeProcess("jupyter execute", (environment) => [pythonProgram(environment, "jupyter-execute"), "--inplace"]),
      ],
      target: 8,
    }, {
      sides: [
        wholeProcess(
          "papermill",
          (environment) => [pythonProgram(environment, "papermill"), ...LEAN_PAPERMILL, NOTEBOOK],
        ),
      ],
      target: 2,
    }],
  },
  {
    key: "memory",
    references: [sideOf(notebenchInOneFile, workloads.memory)],
    title: "Memory (PSS), all processes, one kernel",
    unit: "MiB",
    samples: 3,
    warmUps: 1,
    ...besideJupyterMcpServer(workloads.memory, 2),
  },
  {
    key: "memory-rest",
    title: "Memory (PSS), six seconds later",
    unit: "MiB",
    samples: 3,
    warmUps: 0,
    ...besideJupyterMcpServer(workloads.memoryAtRest, 2),
  },
  ...GIT_ROWS,
  ...JUPYTER_ROWS,
  ...PANEL_ROWS,
  ...BOARD_ROWS,
  ...CANVAS_ROWS,
];
