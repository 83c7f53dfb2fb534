import assert from "node:assert/strict";
import { BARE_PYTHON, Session, testOnBothIPythons } from "./session.ts";

const open = () => Session.open({ executable: BARE_PYTHON });

/** Speaks once the main thread has had ten turns to get to its wait. A stall of the machine costs only one. */
const ANNOUNCE = "threading.Thread(target=lambda: [time.sleep(0.005) for _ in range(10)] and print('begun')).start()";

testOnBothIPythons("an interrupt stops any wait, and keeps output and variables", async (session) => {
  await session.run("import asyncio, re, subprocess, threading, time; x = 1");
  const waits = [
    "while True: pass",
    "time.sleep(999)",
    "await asyncio.sleep(999)",
    "await asyncio.sleep(0)\nwhile True: pass",
    "!sleep 999",
    "!trap '' INT; exec sleep 999",
    "subprocess.run(['sleep', '999'])",
    "threading.Event().wait()",
    "re.match('(a+)+b', 'a' * 99)",
    "input()",
  ];
  for (const wait of waits) {
    // No thread can speak while a wait keeps the GIL.
    const announce = wait.startsWith("re.") ? "print('begun')" : ANNOUNCE;
    const cell = session.start(`${announce}\n${wait}\nx = 2`, { allowStdin: true });
    await cell.untilPrinted("\n");
    session.kernel.interrupt();
    assert.equal((await cell.reply).ename, "KeyboardInterrupt", wait);
    assert.deepEqual(cell.shown, ["stdout: begun\n", "error: KeyboardInterrupt"], wait);
    assert.doesNotMatch(JSON.stringify(cell.outputs), /interrupts\.py/, wait);
  }
  assert.equal(await session.value("x"), "1");
});

testOnBothIPythons("an interrupt stops a cell that was only just sent, and no later one", async (session) => {
  for (let round = 0; round < 10; round++) {
    const cell = session.start("while True: pass");
    session.kernel.interrupt();
    assert.equal((await cell.reply).ename, "KeyboardInterrupt");
    assert.deepEqual(cell.shown, ["error: KeyboardInterrupt"]);
    const quick = session.start("pass");
    session.kernel.interrupt();
    await quick.reply;
    const next = await session.run("sum(range(10_000))");
    assert.deepEqual([next.shown, next.collector.executionCount], [["execute_result: 49995000"], round * 3 + 3]);
  }
});

Deno.test("an interrupt while idle harms neither the kernel nor its children", async () => {
  await using session = await open();
  await session.run("import subprocess; child = subprocess.Popen(['cat'], stdin=subprocess.PIPE)");
  session.kernel.interrupt();
  assert.equal(await session.value("child.stdin.close(); child.wait()"), "0");
});

Deno.test("an interrupt gets past a background task that never yields", async () => {
  await using session = await open();
  const first = await session.run(`
import asyncio
async def hog():
    print("hogging")
    while True: pass
task = asyncio.create_task(hog())`);
  await first.untilPrinted("hogging");
  const cell = session.start("while True: pass");
  session.kernel.interrupt();
  assert.equal((await cell.reply).ename, "KeyboardInterrupt");
  assert.equal(await session.value("task.done()"), "True");
});

Deno.test("an interrupt works again after a cell has ignored the signal", async () => {
  await using session = await open();
  await session.run("import signal; signal.signal(signal.SIGINT, signal.SIG_IGN)");
  const cell = session.start("print('begun')\nwhile True: pass");
  await cell.untilPrinted("begun");
  session.kernel.interrupt();
  assert.equal((await cell.reply).ename, "KeyboardInterrupt");
});

Deno.test("the interrupt message, which Windows needs, stops a sleep", async () => {
  await using session = await open();
  const cell = session.start(
    `import threading, time; ${ANNOUNCE}; time.sleep(999)`,
  );
  await cell.untilPrinted("begun");
  session.kernel.send({ type: "interrupt_request", content: {} });
  assert.equal((await cell.reply).ename, "KeyboardInterrupt");
});

Deno.test("an interrupt ends a prompt, a debugger's too, and a late answer is not given to the next", async () => {
  await using session = await open();
  const first = session.start("input()", { allowStdin: true });
  await first.until(({ type }) => type === "input_request");
  session.kernel.interrupt();
  await first.reply;
  session.kernel.send({ type: "input_reply", content: { value: "late" } });
  const second = session.start("input()", { allowStdin: true });
  await second.until(({ type }) => type === "input_request");
  session.kernel.send({ type: "input_reply", content: { value: "fresh" } });
  await second.reply;
  assert.deepEqual(second.shown, ["execute_result: 'fresh'"]);

  for (const debugged of ["breakpoint()\nran = 1", "%debug ran = 1", "%debug ran = 2"]) {
    const cell = session.start(debugged, { allowStdin: true });
    await cell.until(({ type }) => type === "input_request");
    session.kernel.interrupt();
    assert.equal((await cell.reply).ename, "KeyboardInterrupt", debugged);
  }
  assert.equal(await session.value("'ran' in globals()"), "False");
});
