/** Needs the right to make a cgroup below its own, which root has. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ANALYSIS_PYTHON } from "../support/paths.ts";
import { COMMAND, until } from "../support/product.ts";
import { rewindTest } from "./rig.ts";

const LIMIT = 1_800_000_000;
let group;

function confined(box) {
  const own = Deno.readTextFileSync("/proc/self/cgroup");
  const first = /^\d+:memory:(.*)$/m.exec(own)?.[1];
  const parent = first === undefined
    ? join("/sys/fs/cgroup", /^0::(.*)$/m.exec(own)[1])
    : join("/sys/fs/cgroup/memory", first);
  Deno.mkdirSync(group = join(parent, `notebench-test-${crypto.randomUUID()}`));
  Deno.writeTextFileSync(join(group, first === undefined ? "memory.max" : "memory.limit_in_bytes"), String(LIMIT));
  const made = group;
  box.cleanUps.push(async () => {
    await box.cli("stop");
    await until(() => Deno.readTextFileSync(join(made, "cgroup.procs")) === "");
    Deno.removeSync(made);
  });
  const command = ["sh", "-c", 'echo $$ > "$0/cgroup.procs" && exec "$@"', group, ...COMMAND];
  return box.agent({ command, env: { NOTEBENCH_PYTHON: ANALYSIS_PYTHON } });
}

function kills() {
  const file = ["memory.events", "memory.oom_control"].map((name) => join(group, name)).find(existsSync);
  return Number(/^oom_kill (\d+)/m.exec(Deno.readTextFileSync(file))[1]);
}

const frame = (share) =>
  `import numpy as np, pandas as pd
df = pd.DataFrame(np.zeros((${Math.floor(LIMIT * share / 80)}, 10)) + 1, copy=False); small = [1]`;

const SIGNAL_CHECKPOINTS = `import os, signal
def signal_checkpoints(number):
    for pid in open(f'/proc/self/task/{os.getpid()}/children').read().split():
        if open(f'/proc/{pid}/comm').read() == 'notebench-past\\n': os.kill(int(pid), number)`;

for (const isStarved of [false, true]) {
  const title = `rewriting a frame of a third of the memory limit gets nothing killed${
    isStarved ? ", even if no checkpoint gets to run" : ""
  }`;
  rewindTest(title, async (notebook) => {
    const run = (code) => notebook.run(isStarved ? `signal_checkpoints(signal.SIGSTOP)\n${code}` : code);
    await notebook.begin([`${frame(1 / 3)}\n${SIGNAL_CHECKPOINTS}`]);
    for (let round = 0; round < 6; round++) await run(round % 2 ? "df = df + 1" : "df.iloc[:] += 1");
    await run("df = df + 1");
    await run("df = df + 1; df = df + 1");
    await run("for _ in range(6): df = df + 1");
    await notebook.run("signal_checkpoints(signal.SIGCONT)");
    await notebook.run("small.append(2)");
    assert.match(await notebook.rewind(), /Restored: small\./);
    assert.equal(await notebook.value("df.iloc[-1, -1], small"), "16.0 [1]");
    assert.match(await notebook.rewind({ before: "c0" }), /Removed: df/);
    assert.equal(kills(), 0);
  }, confined);
}

rewindTest("under pressure the checkpoint that saves the most work stays", async (notebook) => {
  await notebook.begin([`${frame(1 / 12)}\nimport time; time.sleep(5)`, ...Array(12).fill("df = df + 1")]);
  const { checkpoints } = (await notebook.agent.json("kernel_status", { path: notebook.path })).notebooks[0];
  const { id } = checkpoints.find(({ lacks }) => lacks?.includes("df"));
  assert.match(await notebook.rewind({ checkpoint: id }), /df \(it was dropped to save memory/);
  assert.match(await notebook.rewind({ before: "c1" }), /Restored: df\./);
  assert.equal(await notebook.value("df.iloc[0, 0]"), "1.0");
  assert.equal(kills(), 0);
}, confined);

rewindTest("a kernel that is killed for memory can be rewound", async (notebook) => {
  await notebook.begin([frame(1 / 6)]);
  const reply = await notebook.crash("hog = []\nwhile True: hog.append(np.ones(5_000_000))");
  assert.match(reply, /ran out of memory.*rewind_kernel/);
  assert.match(await notebook.rewind(), /Restored: df, np, pd, small\./);
  assert.equal(await notebook.value("df.iloc[-1, -1]"), "1.0");
}, confined);
