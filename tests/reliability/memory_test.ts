import assert from "node:assert/strict";
import { code, notebook } from "../support/notebooks.ts";
import { COMMAND, until } from "../support/product.ts";
import { linesOf, Service } from "../support/service.ts";
import { figure, filesBelow, FULL, hostPid, linuxTest, memoryOf, percentile, size } from "./rig.ts";

const path = "n.ipynb";
const PARTS = 6;
const SLACK_MB = 10;

const kernelPid = async (agent) =>
  Number(/^\d+$/m.exec(await agent.call("run_code", { path, code: "import os; os.getpid()" })));
const megabytesBelow = (folder) =>
  Math.round(filesBelow(folder).reduce((sum, file) => sum + Deno.statSync(file).size, 0) / 1e6);

/** Starts the sandbox's host, and gives a function that measures what is alive in it, in KB. */
async function startProbedHost(box) {
  const [deno, run, ...rest] = COMMAND;
  const probe = ["--v8-flags=--expose-gc", "--preload", import.meta.resolve("./heap_probe.ts")];
  const env = { ...box.env, DENO_USR2_MEMORY_TRIM: "1" };
  const options = { args: [run, ...probe, ...rest, "host"], env, stdin: "null", stdout: "piped", stderr: "piped" };
  const host = new Deno.Command(deno, options).spawn();
  assert.match((await linesOf(host.stdout).next()).value, /listening/);
  host.unref();
  const lines = linesOf(host.stderr);
  return async () => {
    host.kill("SIGWINCH");
    return Math.round((await lines.next()).value / 1000);
  };
}

/** Calls `step` until each of the parts is done, and gives the most memory that each process held in each part. */
async function peaksDuring(pids, step, share, afterPart = () => {}) {
  const peaks = pids.map(() => Array(PARTS).fill(0));
  for (let part; (part = Math.floor(share() * PARTS)) < PARTS;) {
    await step();
    pids.forEach((pid, at) => peaks[at][part] = Math.max(peaks[at][part], memoryOf(pid)));
    if (Math.floor(share() * PARTS) > part) await afterPart();
  }
  return peaks;
}

/** The collector works in waves, so the halves' medians are compared. A quick run is too short for that, and has a ceiling alone. */
function assertLevel(name, peaks, ceiling) {
  figure(`${name}, most in each sixth: ${peaks.join(", ")} MB`);
  assert.ok(Math.max(...peaks) < ceiling, `${name}: ${peaks}`);
  const [early, late] = [peaks.slice(0, PARTS / 2), peaks.slice(PARTS / 2)].map((half) => percentile(half, 0.5));
  if (FULL) assert.ok(late < early * 1.25 + SLACK_MB, `${name}: ${peaks}`);
}

const LOOPS = {
  "an endless print loop": "print(line, 'x' * 100)",
  ...FULL &&
    { "one that takes turns between stdout and stderr": "print(line, 'x', file=[sys.stdout, sys.stderr][line % 2])" },
};

for (const [name, body] of Object.entries(LOOPS)) {
  linuxTest(`memory levels off in ${name}, with a page and an agent looking on`, (box) => printForEver(box, body));
}

async function printForEver(box, body) {
  box.write(path, notebook([]));
  const service = await Service.start(box);
  const agent = await service.agent();
  const pids = [hostPid(box), await kernelPid(agent)];
  const next = await service.events(`notebook=${path}`);
  const watching = next(({ cells }) => (next.seen.length = 0, cells?.some(({ source }) => source === "last")));
  const source = `import itertools, sys\nfor line in itertools.count(): ${body}`;
  await agent.call("edit_notebook", { path, operations: [{ op: "insert", source }], run: true, timeoutSeconds: 0 });
  const [started, seconds] = [performance.now(), size(1.5, 60)];
  const look = () => agent.call("wait_for_run", { path, timeoutSeconds: 0.25 });
  const [host, kernel] = await peaksDuring(pids, look, () => (performance.now() - started) / seconds / 1000);
  await until(async () => /^\d+ x/m.test(await agent.call("read_notebook", { path })));
  await agent.call("interrupt_kernel", { path });
  await agent.call("wait_for_run", { path });
  await agent.edit(path, { op: "insert", source: "last" });
  await watching;
  const text = box.shown(path, 0);
  assert.match(text.slice(0, 10), /^0 x/);
  assert.ok(text.length < 33e6);
  const lines = Math.max(...Array.from(text.slice(-500).matchAll(/^(\d+) x/gm), (match) => match[1]));
  figure(`${lines} lines; ${megabytesBelow(box.root)} MB of notebook, ${megabytesBelow(box.home)} MB of history`);
  assertLevel("Host", host, 800);
  assertLevel("Kernel", kernel, 200);
}

linuxTest("memory levels off over many executions", async (box) => {
  const [cells, total] = [size(40, 200), size(1_800, 100_000)];
  box.write(path, notebook(Array.from({ length: cells }, (_, at) => code(`n${at} = ${at}\nprint(n${at})\nn${at}`))));
  const measureHeap = await startProbedHost(box);
  const agent = await box.agent();
  await agent.call("read_notebook", { path });
  const pids = [hostPid(box), await kernelPid(agent)];
  let done = 0;
  // Repeated sources, new functions, scratch code and errors each leave other traces.
  const step = async () => {
    await agent.call("execute_cells", { path, all: true });
    for (let at = 0; at < cells / 8; at++) {
      const source = `def f${at}(): return ${done + at}\nn${at} = f${at}()\nprint(n${at})\nn${at}`;
      await agent.call("edit_notebook", { path, operations: [{ op: "update", cellId: `c${at}`, source }], run: true });
      await agent.call("run_code", { path, code: `(n${at} + ${done}) / ${at}` });
    }
    done += cells * 1.25;
  };
  const started = performance.now();
  const heaps = [];
  const [host, kernel] = await peaksDuring(pids, step, () => done / total, async () => heaps.push(await measureHeap()));
  assert.equal(box.cells(path)[cells / 8 - 1].execution_count, total * 0.9);
  const seconds = Math.round((performance.now() - started) / 1000);
  figure(`${total} executions in ${seconds} s; ${megabytesBelow(box.home)} MB of history`);
  assertLevel("Kernel", kernel, 100);
  assertLevel("Host", host, 400);
  figure(`Alive in the host after each sixth: ${heaps.join(", ")} KB`);
  // The first third fills caches. What they hold rises and falls by a few hundred KB from then on.
  assert.ok(heaps.at(-1) - heaps[1] < size(600, 1_000), `The host keeps more and more: ${heaps} KB`);
});

linuxTest("a host at rest gives back the memory that a large notebook took", async (box) => {
  const outputs = [{ output_type: "stream", name: "stdout", text: "x".repeat(60e6) }];
  box.write(path, notebook([code("1", { outputs })]));
  const agent = await box.agent();
  await agent.call("list_notebooks", { query: "x" });
  const [pid, peak] = [hostPid(box), memoryOf(hostPid(box), "VmHWM")];
  await until(() => memoryOf(pid) < peak - 40);
  figure(`From ${peak} to ${memoryOf(pid)} MB`);
});
