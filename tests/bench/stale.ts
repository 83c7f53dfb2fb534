/**
 * Times what tracking stale cells costs: `deno run -A tests/bench/stale.ts`. Tools are called in this process, so that
 * tracking can be left out, and no transport pads the figures that it is compared with.
 */
import { LocalSource } from "../../server/backends/disk/local_source.ts";
import { join } from "node:path";
import { callForModel } from "../../server/operations/mod.ts";
import { Workspace } from "../../server/clients/workspace.ts";
import { ensureVenv } from "../../scripts/python_env.ts";
import { ANALYSIS_PACKAGES } from "../../scripts/test_pythons.ts";
import { LIBRARIES } from "../staleness/library_programs.ts";
import { story } from "../staleness/stories.ts";
import { PYTHON } from "../support/paths.ts";
import { ANALYSIS } from "./analysis.ts";
import { cellId, writeNotebook } from "./notebooks.ts";
import { quantile, timed } from "./timing.ts";

type Tool = (name: string, args?: Record<string, unknown>) => Promise<string>;

const TURNS = 16;
const [python = PYTHON] = Deno.args;
const analysisPython = await ensureVenv("analysis", ANALYSIS_PACKAGES);

const root = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "notebench-bench-" }));
Deno.env.set("NOTEBENCH_HOME", join(root, ".home"));
const workspace = new Workspace((path) => new LocalSource(path));
const client = workspace.newClient({ root, readOnly: false, python, env: Deno.env.toObject() }, "bench");
let opened = 0;

/** A notebook that has been run from the top, in which each cell reads the one before it. */
async function chain(length: number, isTracked = true): Promise<Tool> {
  const sources = Array.from({ length }, (_, n) => `v${n} = [${n ? `v${n - 1}[0]` : 0} + k for k in range(3)]`);
  const tool = await open(sources, isTracked);
  await tool("execute_cells", { all: true });
  return tool;
}

async function open(sources: readonly string[], isTracked: boolean, kernel?: string): Promise<Tool> {
  const path = join(root, `${opened++}.ipynb`);
  writeNotebook(path, sources);
  if (!isTracked) workspace.open(client.sourceOf(path), path).freshness.stopTracking();
  const tool: Tool = async (name, args) => {
    const call = { client, workspace, signal: new AbortController().signal };
    const { text, isError } = await callForModel(name, { path, ...args }, call);
    if (isError || text.startsWith("Stopped")) throw new Error(text);
    return text;
  };
  await tool("open_notebook", { kernel });
  return tool;
}

/** The median turn of each side, in ms for a call. A turn is many calls, so that work which is put off still counts. */
async function compare(
  sides: readonly Tool[],
  work: (tool: Tool, count: number) => unknown,
  calls = 25,
  turns = TURNS,
): Promise<number[]> {
  const samples = sides.map((): number[] => []);
  for (let turn = 0; turn < turns; turn++) {
    for (const side of turn % 2 ? sides.keys() : [...sides.keys()].reverse()) {
      const time = await timed(async () => {
        for (let call = 0; call < calls; call++) await work(sides[side], turn * calls + call);
      });
      samples[side].push(time / calls);
    }
  }
  for (const tool of sides) await tool("restart_kernel", { stop: true });
  return samples.map((times) => quantile(times, 0.5));
}

function editAndRun(tool: Tool, operation: object): Promise<string> {
  return tool("edit_notebook", { operations: [operation], run: true });
}

function rewrite(index: number): (tool: Tool, count: number) => unknown {
  return (tool, count) => editAndRun(tool, { op: "update", cellId: cellId(index), source: `v${index} = [${count}]` });
}

const RUNS: [string, number, (tool: Tool, count: number) => unknown][] = [
  ["Run a cell again", 1, (tool) => tool("execute_cells", { cellIds: [cellId(0)] })],
  ["Append a cell and run it", 1, (tool, count) => editAndRun(tool, { op: "insert", source: `x = ${count}` })],
  ["Edit and run the only cell", 1, rewrite(0)],
  ["Edit and run the last of 20", 20, rewrite(19)],
  ["Edit and run the last of 200", 200, rewrite(199)],
  ["Edit and run the 10th of 20, making 10 stale", 20, rewrite(9)],
];

try {
  console.log("| Run and save | Untracked | Tracked | Added |\n|---|---|---|---|");
  for (const [title, length, work] of RUNS) {
    const [plain, tracked] = await compare([await chain(length, false), await chain(length)], work);
    const added = ((tracked / plain - 1) * 100).toFixed(0);
    console.log(`| ${title} | ${plain.toFixed(2)} ms | ${tracked.toFixed(2)} ms | ${added}% |`);
  }

  console.log("\n| All but one cell stale | 200 cells | 2,000 cells | Ratio |\n|---|---|---|---|");
  const outlines: [string, (tool: Tool, count: number) => unknown][] = [
    ["Outline", (tool) => tool("open_notebook")],
    ["Edit, and then the outline", async (tool, count) => {
      await tool("edit_notebook", { operations: [{ op: "update", cellId: cellId(0), source: `v0 = [${count}]` }] });
      await tool("open_notebook");
    }],
  ];
  for (const [title, work] of outlines) {
    const sides = [await chain(200), await chain(2_000)];
    for (const tool of sides) await rewrite(0)(tool, -1);
    const [small, large] = await compare(sides, work, 3);
    console.log(`| ${title} | ${small.toFixed(2)} ms | ${large.toFixed(2)} ms | ${(large / small).toFixed(1)} |`);
  }

  console.log("\n| Start a kernel and run all | Untracked | Tracked | Added |\n|---|---|---|---|");
  const program = story(LIBRARIES, 1, 0);
  for (const [name, text] of Object.entries(program.files)) Deno.writeTextFileSync(join(root, name), text as string);
  for (
    const [title, sources] of [["A generated program", program.sources], ["An analysis of a million rows", ANALYSIS]]
  ) {
    const sides = [await open(sources, false, analysisPython), await open(sources, true, analysisPython)];
    const [plain, tracked] = await compare(
      sides,
      async (tool) => {
        await tool("restart_kernel");
        await tool("execute_cells", { all: true, timeoutSeconds: 600 });
      },
      1,
      8,
    );
    console.log(
      `| ${title} | ${plain.toFixed(0)} ms | ${tracked.toFixed(0)} ms | ${((tracked / plain - 1) * 100).toFixed(1)}% |`,
    );
  }

  console.log("\n| Beside an array of | 8 B | 2 GB |\n|---|---|---|");
  for (
    const [title, source] of [["A cell that does not touch it", "y = [1]"], ["A cell that looks at it", "big.shape"]]
  ) {
    const sides = [];
    for (const length of [1, 250_000_000]) {
      sides.push(await open([`import numpy\nbig = numpy.ones(${length})`, source], true, analysisPython));
      await sides.at(-1)!("execute_cells", { all: true });
      await sides.at(-1)!("open_notebook");
    }
    const times = await compare(sides, (tool) => tool("execute_cells", { cellIds: [cellId(1)] }), 2, 8);
    console.log(`| ${title} | ${times.map((time) => `${time.toFixed(2)} ms`).join(" | ")} |`);
  }
} finally {
  await workspace.close();
  Deno.removeSync(root, { recursive: true });
}
