import assert from "node:assert/strict";
import { join } from "node:path";
import { PROJECT } from "../support/paths.ts";
import { isAlive, until } from "../support/product.ts";
import { BARE_PYTHON, Session, testOnBothIPythons } from "./session.ts";

const open = () => Session.open({ executable: BARE_PYTHON });

/** Prints the pids of the kernel and of descendants of each kind, on one line. */
const START_FAMILY = `
import os, subprocess, sys, time, warnings
warnings.simplefilter("ignore")
family = [os.getpid(), subprocess.Popen(["sleep", "999"]).pid, os.fork() or time.sleep(999)]
family.append(int(subprocess.check_output("trap '' HUP TERM; sleep 999 >&- & echo $!", shell=True)))
if sys.platform == "linux":
    family += [os.getppid(), subprocess.Popen(["sleep", "999"], start_new_session=True).pid]
print(" ".join(map(str, family)))
`;
const HOLD_GIL = "import ctypes, signal; signal.signal(signal.SIGINT, signal.SIG_IGN); ctypes.PyDLL(None).sleep(999)";

async function assertAllEnd(line: string): Promise<void> {
  const pids = line.match(/\d+/g)!;
  assert.ok(pids.length >= 4, line);
  for (const pid of pids) await until(() => !isAlive(pid), `the end of ${pid}, among ${line}`);
}

Deno.test("a kernel that exits is reported with its status, and its children go too", async () => {
  await using session = await open();
  const cell = session.start(`${START_FAMILY}os._exit(3)`);
  const completion = session.kernel.request("complete_request", { code: "" });
  await assert.rejects(cell.reply, { code: "kernel_died", message: /exited with status 3.*variables are gone/ });
  await assert.rejects(completion, { code: "kernel_died" });
  await assert.rejects(session.start("1").reply, { code: "kernel_died" });
  assert.equal((await session.kernel.ended).reason, "exited with status 3");
  assert.equal(await session.kernel.memory(), undefined);
  session.kernel.interrupt();
  await assertAllEnd(cell.shown[0]);
});

Deno.test("a crash is reported with its signal and last words", async () => {
  await using session = await open();
  const cell = session.start(`
import ctypes, resource, sys
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
libc = ctypes.PyDLL(None)
# No other thread gets to take the words out of the pipe.
sys.setswitchinterval(999)
libc.write(2, b"last words", 10), libc.abort()`);
  await assert.rejects(cell.reply, { code: "kernel_died" });
  const { reason, log } = await session.kernel.ended;
  assert.equal(reason, "was killed by SIGABRT");
  assert.match(log, /Fatal Python error: Aborted.*line \d in <module>/s);
  if (Deno.build.os === "linux") assert.match(log + cell.shown, /last words/);
});

Deno.test("a kernel that is killed while idle is noticed", async () => {
  await using session = await open();
  Deno.kill(Number(await session.value("import os; os.getpid()")), "SIGKILL");
  assert.equal((await session.kernel.ended).reason, "was killed by SIGKILL");
});

testOnBothIPythons("exit() ends the kernel after its cell", async (session) => {
  await session.shows("exit(); print('after')", ["stdout: after\n"]);
  assert.deepEqual(await session.kernel.ended, { reason: "exited with status 0", log: "" });
});

testOnBothIPythons("shutdown lets a busy kernel flush its files and run its exit handlers", async (session) => {
  const cell = session.start(`
import atexit, pathlib, time
atexit.register(pathlib.Path("handled").write_text, "yes")
unclosed = open("unclosed", "w"); unclosed.write("yes")
print("begun")
while True: time.sleep(0.01)`);
  await cell.untilPrinted("begun");
  await Promise.allSettled([cell.reply, session.kernel.shutdown()]);
  for (const name of ["handled", "unclosed"]) assert.equal(Deno.readTextFileSync(join(session.folder, name)), "yes");
});

Deno.test("shutdown ends a kernel that holds the GIL and ignores signals", async () => {
  await using session = await open();
  const cell = session.start(START_FAMILY + HOLD_GIL);
  await cell.untilPrinted("\n");
  assert.ok((await session.kernel.memory())! > 10e6);
  await Promise.allSettled([cell.reply, session.kernel.shutdown()]);
  await assertAllEnd(cell.shown[0]);
});

for (const [state, code] of Object.entries({ "holds the GIL": HOLD_GIL, "prints": "while True: print()" })) {
  Deno.test(`nothing outlives a host that is killed while a cell ${state}`, async () => {
    const temporary = Deno.makeTempDirSync();
    const host = new Deno.Command(Deno.execPath(), {
      args: ["run", "-A", join(PROJECT, "tests", "kernel", "doomed_host.ts"), START_FAMILY + code],
      env: { TMPDIR: temporary },
      stdout: "piped",
    }).spawn();
    let printed = "";
    for await (const text of host.stdout.pipeThrough(new TextDecoderStream())) {
      if (!(printed += text).includes("\n")) continue;
      host.kill("SIGKILL");
      break;
    }
    await host.status;
    await assertAllEnd(printed);
    Deno.removeSync(temporary, { recursive: true });
  });
}
