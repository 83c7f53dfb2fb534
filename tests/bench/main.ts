/** `deno task bench`: notebench beside its peers. docs/reference/performance.md gives the method. */
import { cpus } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { compareBuilds } from "./builds.ts";
import { type Environment, makeEnvironment, runToEnd } from "./environment.ts";
import { FLOORS } from "./floors.ts";
import { GIT_PEERS } from "./git_peers.ts";
import { jobsTable } from "./jobs/mod.ts";
import { peerJobsTable } from "./jobs/peers/mod.ts";
import { measure } from "./measure.ts";
import { mergeResultsTable } from "./merge_results.ts";
import { comparisonTable, detailTable, floorTable, type Result } from "./report.ts";
import { ROWS } from "./rows.ts";
import { INPUTS } from "./scale/inputs.ts";
import { DOORS, SAMPLES, sweep } from "./scale/sweep.ts";

const KEYS = [...ROWS.map(({ key }) => key), "floors", "jobs", "merge-results", "peer-jobs", "stale"];
const SMALL_OPERATIONS = ["start", "cell", "edit", "edit-large", "read", "print", "run", "memory"];
const INPUT_KEYS = INPUTS.map(({ key }) => key);
const USAGE = `Usage: deno task bench [--only ROW,...] [--alone] [--samples N]
       deno task bench --beside DIST [--only ROW,...] [--samples N]
       deno task bench --scale [--only INPUT,...] [--door DOOR,...] [--samples N] [--cpu] [--full]

  --only     any of ${KEYS.join(", ")}
  --alone    measure notebench without its peers
  --beside   take turns with the build in another dist folder, by default on ${SMALL_OPERATIONS.join(", ")}
  --samples  how many to take of each, in place of the row's own number, or at scale ${SAMPLES}
  --scale    time every tool and command on any of ${INPUT_KEYS.join(", ")}
  --door     any of ${DOORS.join(", ")}
  --cpu      give the processor time of the host or command, which a busy machine disturbs less
  --full     give every figure, and not a summary`;

interface Options {
  readonly only: string[];
  readonly alone: boolean;
  readonly beside?: string;
  readonly samples?: number;
  readonly scale: boolean;
  readonly doors: string[];
  readonly cpu: boolean;
  readonly full: boolean;
}

function chosen(list: string | undefined, known: readonly string[], what: string): string[] {
  const names = list?.split(",") ?? [...known];
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new Error(`There is no ${what} "${unknown}"`);
  return names;
}

function readOptions(): Options {
  const [text, flag] = [{ type: "string" }, { type: "boolean", default: false }] as const;
  try {
    const { values: { only, samples, door, ...flags } } = parseArgs({
      args: Deno.args,
      options: { only: text, alone: flag, beside: text, samples: text, scale: flag, door: text, cpu: flag, full: flag },
    });
    if (!/^[1-9]\d*$/.test(samples ?? "1")) throw new Error("--samples takes a number above 0");
    if (!flags.scale && (door || flags.cpu || flags.full)) throw new Error("--door, --cpu and --full go with --scale");
    const rows = only ?? (flags.beside && SMALL_OPERATIONS.join());
    return {
      ...flags,
      only: flags.scale ? chosen(only, INPUT_KEYS, "input") : chosen(rows, KEYS, "row"),
      doors: chosen(door, DOORS, "door"),
      samples: samples ? Number(samples) : undefined,
    };
  } catch (error) {
    console.error(`${(error as Error).message}\n\n${USAGE}`);
    Deno.exit(2);
  }
}

async function describeSetUp(environment: Environment): Promise<string> {
  const packages = [
    "ipython",
    "ipykernel",
    "jupyter-mcp-server",
    "jupyter-server",
    "jupyterlab",
    "nbclient",
    "papermill",
  ];
  const question = "import importlib.metadata as m, platform, sys; " +
    "print('Python ' + platform.python_version(), *(f'{name} {m.version(name)}' for name in sys.argv[1:]), sep=', ')";
  const versions = (await runToEnd(environment, [environment.python, "-c", question, ...packages])).trim();
  const machine = `${navigator.hardwareConcurrency} cores of ${cpus()[0].model}, ${Deno.build.os} ${Deno.build.arch}`;
  return `${machine}, load average ${
    Deno.loadavg()[0].toFixed(1)
  } at the start. Deno ${Deno.version.deno}, ${versions}, ${GIT_PEERS.join(", ").replaceAll("==", " ")}.`;
}

/** That script loads the product's source, so it needs this user's module cache and a process of its own. */
async function staleTables(environment: Environment): Promise<string> {
  const command = [Deno.execPath(), "run", "-A", join(import.meta.dirname!, "stale.ts"), environment.python];
  return (await runToEnd({ ...environment, env: Deno.env.toObject() }, command, import.meta.dirname)).trim();
}

async function compare(environment: Environment, { only, alone, samples }: Options): Promise<string[]> {
  const results: Result[] = [];
  for (const row of ROWS.filter(({ key }) => only.includes(key))) {
    console.error(`Measuring: ${row.title}`);
    const sides = [row.own, ...alone ? [] : row.comparisons.flatMap(({ sides }) => sides), ...row.references ?? []];
    results.push({ row, samples: await measure(environment, { ...row, samples: samples ?? row.samples }, sides) });
  }
  const tables = results.length > 0 ? [...alone ? [] : [comparisonTable(results)], detailTable(results)] : [];
  if (only.includes("stale")) tables.push(await staleTables(environment));
  if (only.includes("jobs")) tables.push(await jobsTable(environment));
  if (only.includes("peer-jobs")) tables.push(await peerJobsTable(environment, { alone }));
  if (only.includes("merge-results")) tables.push(await mergeResultsTable(environment));
  if (!only.includes("floors")) return tables;
  const measured = [];
  for (const floors of FLOORS) {
    measured.push({ unit: floors.unit, samples: await measure(environment, floors, floors.sides) });
  }
  return [...tables, floorTable(measured)];
}

if (Deno.build.os !== "linux") {
  console.error("The benchmark runs only on Linux, because it follows processes and their memory through /proc.");
  Deno.exit(2);
}

const options = readOptions();
using environment = await makeEnvironment();
const setUp = await describeSetUp(environment);
console.log(
  [setUp, ...await (options.scale ? sweep : options.beside ? compareBuilds : compare)(environment, options)].join(
    "\n\n",
  ),
);
