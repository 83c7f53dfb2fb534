/** `deno task bench`: notebench beside its peers. docs/performance.md gives the method. */
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { type Environment, makeEnvironment, runToEnd } from "./environment.ts";
import { FLOORS } from "./floors.ts";
import { measure } from "./measure.ts";
import { comparisonTable, detailTable, floorTable, type Result } from "./report.ts";
import { ROWS } from "./rows.ts";

const KEYS = [...ROWS.map(({ key }) => key), "floors"];
const USAGE = `Usage: deno task bench [--only ROW,...] [--alone] [--samples N]

  --only     any of ${KEYS.join(", ")}
  --alone    measure notebench without its peers
  --samples  how many to take of each, in place of the row's own number`;

interface Options {
  readonly only: string[];
  readonly alone: boolean;
  readonly samples?: number;
}

function readOptions(): Options {
  try {
    const { values } = parseArgs({
      args: Deno.args,
      options: { only: { type: "string" }, alone: { type: "boolean", default: false }, samples: { type: "string" } },
    });
    const only = values.only?.split(",") ?? KEYS;
    const unknown = only.find((key) => !KEYS.includes(key));
    if (unknown !== undefined) throw new Error(`There is no row "${unknown}"`);
    if (!/^[1-9]\d*$/.test(values.samples ?? "1")) throw new Error("--samples takes a number above 0");
    return { only, alone: values.alone, samples: values.samples ? Number(values.samples) : undefined };
  } catch (error) {
    console.error(`${(error as Error).message}\n\n${USAGE}`);
    Deno.exit(2);
  }
}

async function describeSetUp(environment: Environment): Promise<string> {
  const packages = ["ipython", "ipykernel", "jupyter-mcp-server", "jupyter-server", "jupyterlab", "nbclient"];
  const question = "import importlib.metadata as m, platform, sys; " +
    "print('Python ' + platform.python_version(), *(f'{name} {m.version(name)}' for name in sys.argv[1:]), sep=', ')";
  const versions = (await runToEnd(environment, [environment.python, "-c", question, ...packages])).trim();
  const machine = `${navigator.hardwareConcurrency} cores of ${cpus()[0].model}, ${Deno.build.os} ${Deno.build.arch}`;
  return `${machine}, load average ${
    Deno.loadavg()[0].toFixed(1)
  } at the start. Deno ${Deno.version.deno}, ${versions}.`;
}

if (Deno.build.os !== "linux") {
  console.error("The benchmark runs only on Linux, because it follows processes and their memory through /proc.");
  Deno.exit(2);
}

const { only, alone, samples } = readOptions();
using environment = await makeEnvironment();
const sections = [await describeSetUp(environment)];
const results: Result[] = [];
for (const row of ROWS.filter(({ key }) => only.includes(key))) {
  console.error(`Measuring: ${row.title}`);
  const sides = [row.own, ...alone ? [] : row.comparisons.flatMap(({ sides }) => sides), ...row.references ?? []];
  results.push({ row, samples: await measure(environment, { ...row, samples: samples ?? row.samples }, sides) });
}
if (results.length > 0) sections.push(...alone ? [] : [comparisonTable(results)], detailTable(results));
if (only.includes("floors")) {
  const measured = [];
  for (const floors of FLOORS) {
    measured.push({ unit: floors.unit, samples: await measure(environment, floors, floors.sides) });
  }
  sections.push(floorTable(measured));
}
console.log(sections.join("\n\n"));
