/**
 * Times checkpoints beside Kishu and dill: `deno task bench:checkpoints [MEGABYTES...]`. Tools are called
 * through a real MCP client. 4 GB needs about 20 GB of memory.
 */
import assert from "node:assert/strict";
import { join } from "node:path";
import { ensureVenv } from "../../scripts/python_env.ts";
import { delay } from "../../server/common/delay.ts";
import { Rewindable } from "../checkpoints/rig.ts";
import { Sandbox } from "../support/product.ts";
import { figure, table } from "./report.ts";
import { quantile, timed } from "./timing.ts";

const LOAD_SECONDS = 30;
const STEP = "df.drop(columns='c0', inplace=True)";
/** Ten columns of so many bytes a row, and a change in place to one of them. */
const FRAMES = {
  numbers: { bytes: 80, column: "np.arange(rows) + 0.5", change: (n: number) => `df['c1'] *= ${n}` },
  strings: {
    bytes: 160,
    column: "pd.array(pa.array(np.arange(rows) + 10**7).cast(pa.large_string()), 'str')",
    change: (n: number) => `df.loc[0, 'c1'] = '${n}'`,
  },
};

const packages = ["pandas", "pyarrow", "ipykernel", "nbformat", "kishu==0.3.4", "dill"];
const python = await ensureVenv("bench-checkpoints", packages);
const median = (times: number[]): number => quantile(times, 0.5);

/** A peer whose kernel dies has no figures. */
async function peers(job: object): Promise<{ bare: number[]; kishu?: number[]; kishuRewind?: number; dill: number }> {
  const args = [join(import.meta.dirname!, "checkpoint_peers.py"), JSON.stringify(job)];
  const { success, stdout, stderr } = await new Deno.Command(python, { args }).output();
  if (!success) throw new Error(new TextDecoder().decode(stderr));
  return JSON.parse(new TextDecoder().decode(stdout).trim().split("\n").at(-1)!);
}

async function withNotebook<Result>(env: object, work: (notebook: Rewindable) => Promise<Result>): Promise<Result> {
  const box = new Sandbox();
  Object.assign(box.env, { NOTEBENCH_PYTHON: python, NOTEBENCH_IDLE_SECONDS: "0", ...env });
  try {
    return await work(new Rewindable(box, await box.agent(), "work"));
  } finally {
    await box.close();
  }
}

/** As in use, each call comes after a pause, by the end of which the kernel has nothing left to do. */
async function afterPause(notebook: Rewindable, work: () => unknown): Promise<number> {
  await notebook.call("open_notebook");
  await delay(200);
  return await timed(work);
}

async function timeCells(notebook: Rewindable, cells: readonly string[], samples: number): Promise<number[]> {
  const times = cells.map((): number[] => []);
  for (let turn = 0; turn < samples; turn++) {
    for (const [at, code] of cells.entries()) times[at].push(await afterPause(notebook, () => notebook.run(code)));
  }
  return times.map(median);
}

async function timeRewind(notebook: Rewindable, step: string, samples: number): Promise<number> {
  const times = [];
  for (let turn = 0; turn < samples; turn++) {
    await afterPause(notebook, () => notebook.run(step));
    times.push(await timed(async () => expect(await notebook.rewind(), /Restored: /)));
  }
  return median(times);
}

function expect(reply: string, pattern: RegExp): void {
  if (!pattern.test(reply)) throw new Error(`Expected ${pattern}, got: ${reply}`);
}

function bareRead(path: string): Promise<number> {
  const code =
    "import sys, time; t = time.perf_counter(); open(sys.argv[1], 'rb').read(); print(time.perf_counter() - t)";
  return new Deno.Command(python, { args: ["-c", code, path] }).output()
    .then(({ stdout }) => 1000 * Number(new TextDecoder().decode(stdout)));
}

async function timeResume(notebook: Rewindable): Promise<{ resume: number; read: number }> {
  await notebook.comeBack((box: Sandbox) => box.agent());
  const read = await bareRead(join(notebook.savedFolders[0], "values"));
  return { read, resume: await timed(async () => expect(await notebook.run("1"), /Resumed: .*restored: .*\bdf\b/)) };
}

async function measure(megabytes: number, kind: keyof typeof FRAMES): Promise<string[][]> {
  const { bytes, column, change } = FRAMES[kind];
  const samples = megabytes > 1_000 ? 1 : 5;
  const imports = "import time, numpy as np, pandas as pd, pyarrow as pa; small = []";
  const make = `${imports}\nrows = ${Math.round(megabytes * 1e6 / bytes)}\n` +
    `df = pd.DataFrame({f'c{n}': ${column} for n in range(10)}, copy=False)`;
  const cells = ["df.shape", change(2)];
  const theirs = await peers({ make, cells, step: STEP, samples });
  const off = await withNotebook({ NOTEBENCH_CHECKPOINTS: "0" }, async (notebook) => {
    await notebook.begin([make]);
    return await timeCells(notebook, cells, 5);
  });
  const alone = await withNotebook({}, async (notebook) => {
    await notebook.begin([`${imports}; df = pd.DataFrame({'a': [1]})`]);
    return { small: await timeRewind(notebook, "small.append(1)", 5), ...await timeResume(notebook) };
  });
  const ours = await withNotebook({}, async (notebook) => {
    const sources = [`${make}\ntime.sleep(${LOAD_SECONDS})`, change(2), "print(df.c1[0])"];
    const runAll = await timed(() => notebook.begin(sources));
    const mend = await afterPause(notebook, async () => {
      await notebook.update("c1", change(3));
      expect((await notebook.runStale()).reply, /not computed again: df/);
    });
    const on = await timeCells(notebook, cells, 5);
    const small = await timeRewind(notebook, "small.append(1)", 5);
    const look = (): Promise<string> => notebook.value("df.shape, df.iloc[0].tolist(), df.iloc[-1].tolist()");
    const before = await look();
    const rewind = await timeRewind(notebook, STEP, samples);
    assert.equal(await look(), before);
    return { runAll, mend, on, small, rewind, ...await timeResume(notebook) };
  });
  const row = (title: string, own: number, peer: string, other = NaN): string[] => [
    `${megabytes} MB of ${kind}`,
    title,
    `${figure(own)} ms`,
    Number.isNaN(other) ? `${peer}: its kernel died` : `${peer}: ${figure(other)} ms`,
    Number.isNaN(other) ? "" : own > 0 ? `${figure(other / own)}x` : "none added",
  ];
  return [
    row("Added to a look", ours.on[0] - off[0], "Kishu", theirs.kishu && theirs.kishu[0] - theirs.bare[0]),
    row("Added to a change in place", ours.on[1] - off[1], "Kishu", theirs.kishu && theirs.kishu[1] - theirs.bare[1]),
    row("Rewind a dropped column", ours.rewind, "Kishu", theirs.kishuRewind),
    row("Rewind a small change beside it", ours.small, "With no frame", alone.small),
    row(`Mend a step below a ${LOAD_SECONDS} s load`, ours.mend, "Start and run all", ours.runAll),
    row("Resume, less start and imports", ours.resume - alone.resume, "A bare read", ours.read),
    row("The same", ours.resume - alone.resume, "dill.load_module", theirs.dill),
  ];
}

for (const megabytes of Deno.args.length > 0 ? Deno.args.map(Number) : [40, 400, 4_000]) {
  for (const kind of ["numbers", "strings"] as const) {
    console.log(`${table(["Frame", "What", "notebench", "Beside", "Ratio"], await measure(megabytes, kind))}\n`);
  }
}
