/** Times the corpus's runnable notebooks from a new kernel, with and without observing and checkpoints. */
import { join } from "node:path";
import { LocalSource } from "../../server/backends/disk/local_source.ts";
import { Workspace } from "../../server/clients/workspace.ts";
import { callForModel } from "../../server/operations/mod.ts";
import { textOf } from "../false_alarms/changes.ts";
import { codeCells, emptyFolderFor, hasRaised, pythonNotebooks, scratchEnv } from "../false_alarms/corpus.ts";
import { PYTHON } from "../support/paths.ts";
import { writeNotebook } from "./notebooks.ts";
import { quantile, timed } from "./timing.ts";

const TURNS = 3;
const MOST_SECONDS = 20;

const root = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "notebench-bench-" }));
for (const [name, value] of Object.entries(scratchEnv(root))) Deno.env.set(name, value);
const workspace = new Workspace((path) => new LocalSource(path));
const client = workspace.newClient({ root, readOnly: false, python: PYTHON, env: Deno.env.toObject() }, "bench");
let opened = 0;

/** In ms. Undefined if a cell fails, or the notebook takes too long. */
async function timeRun(name: string, sources: string[], isTracked: boolean): Promise<number | undefined> {
  const path = join(emptyFolderFor(name, root), `${opened++}.ipynb`);
  writeNotebook(path, sources);
  const notebook = workspace.open(client.sourceOf(path), path);
  if (!isTracked) notebook.freshness.stopTracking();
  const call = { client, workspace, signal: new AbortController().signal };
  const time = await timed(() =>
    callForModel("execute_cells", { path, all: true, timeoutSeconds: MOST_SECONDS }, call)
  );
  await callForModel("restart_kernel", { path, stop: true }, call);
  const cells = codeCells(JSON.parse(Deno.readTextFileSync(path)));
  return time < MOST_SECONDS * 1000 && cells.every((cell) => cell.execution_count && !hasRaised(cell))
    ? time
    : undefined;
}

try {
  console.log("| Notebook | Without | With | Added |\n|---|---|---|---|");
  const totals = [0, 0];
  const printRow = (title: string, [plain, tracked]: number[]): void =>
    console.log(
      `| ${title} | ${plain.toFixed(0)} ms | ${tracked.toFixed(0)} ms | ${((tracked / plain - 1) * 100).toFixed(1)}% |`,
    );
  for (const [name, notebook] of pythonNotebooks()) {
    const sources = codeCells(notebook).map(({ source }) => textOf(source)).filter((source) => source.trim());
    if (await timeRun(name, sources, false) === undefined) continue;
    const samples: number[][] = [[], []];
    for (let turn = 0; turn < TURNS; turn++) {
      for (const side of turn % 2 ? [0, 1] : [1, 0]) {
        samples[side].push(await timeRun(name, sources, side === 1) ?? NaN);
      }
    }
    if (samples.flat().some(Number.isNaN)) throw new Error(`${name} ran once, and then failed`);
    const medians = samples.map((times) => quantile(times, 0.5));
    medians.forEach((time, side) => totals[side] += time);
    printRow(name, medians);
  }
  printRow("All", totals);
} finally {
  await workspace.close();
  Deno.removeSync(root, { recursive: true });
}
