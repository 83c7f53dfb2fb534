import assert from "node:assert/strict";
import { join } from "node:path";
import { BARE_PYTHON, Session, testOnBothIPythons, ticksSince } from "./session.ts";

const numbers = (count: number) => Array.from({ length: count }, (_, i) => `${i}\n`).join("");
const open = () => Session.open({ executable: BARE_PYTHON });

testOnBothIPythons("Python, C, subprocesses and displays keep their order", async (session) => {
  await session.shows(
    `
import ctypes, os, subprocess, sys
print("a", end="")
os.system("echo b")
print()
os.write(1, b"c\\n")
display(1)
ctypes.CDLL(None).printf(b"d")
print("e", file=sys.stderr)
subprocess.run(["echo", "f"], stdout=sys.stdout)
sys.stdout.buffer.write(b"g")
2`,
    ["stdout: ab\n\nc\n", "display_data: 1", "stdout: d", "stderr: e\n", "stdout: f\ng", "execute_result: 2"],
  );
});

Deno.test("order holds when Python and C take turns at full speed", async () => {
  await using session = await open();
  await session.shows(
    "import os\nfor i in range(0, 20_000, 2):\n  print(i)\n  os.write(1, b'%d\\n' % (i + 1))",
    [`stdout: ${numbers(20_000)}`],
  );
  await session.shows(
    "import sys\nfor i in range(500): print(i); print(i, file=sys.stderr)",
    Array.from({ length: 500 }, (_, i) => [`stdout: ${i}\n`, `stderr: ${i}\n`]).flat(),
  );
});

Deno.test("a flood of prints comes in few messages, flushed or not", async () => {
  await using session = await open();
  for (const flush of ["False", "True"]) {
    const started = performance.now();
    const cell = await session.run(`for i in range(100_000): print(i, flush=${flush})`);
    assert.deepEqual(cell.shown, [`stdout: ${numbers(100_000)}`]);
    assert.ok(cell.messages.length < 20 * (ticksSince(started) + 2), `${cell.messages.length} messages`);
  }
  await session.shows(`for i in range(1000): print(f"\\r{i}", end="", flush=True)`, ["stdout: 999"]);
});

Deno.test("output shows while the cell runs", async () => {
  await using session = await open();
  const sources = [
    "print('seen', end='')",
    "for i in range(5000): print(i)\nprint('seen')",
    "import os; os.write(2, b'seen')",
    "!printf seen; sleep 999",
    "import re; print('seen'); re.match('(a+)+b', 'a' * 99)",
  ];
  for (const source of sources) {
    const cell = session.start(`${source}\nwhile True: pass`);
    await cell.untilPrinted("seen");
    session.kernel.interrupt();
    assert.equal((await cell.reply).ename, "KeyboardInterrupt");
  }
});

Deno.test("a host that does not read holds an endless print loop back", async () => {
  await using session = await open();
  const before = (await session.kernel.memory())!;
  let received = 0;
  const started = Promise.withResolvers<void>();
  const reply = session.kernel.execute("count = 0\nwhile True: print('x' * 999); count += 1", {
    storeHistory: true,
    allowStdin: false,
    onMessage({ content }) {
      received += String(content.text ?? "").length;
      if (received > 100e6) started.resolve();
    },
  });
  await started.promise;
  const receivedBeforeStall = received;
  // Stands for a host that is busy: long enough for an unchecked loop to print a hundred megabytes more.
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 500);
  session.kernel.interrupt();
  await reply;
  assert.ok(received - receivedBeforeStall < 2e6);
  assert.ok(Math.abs(Number(await session.value("count")) - received / 1000) <= 1, "no line was lost");
  assert.ok((await session.kernel.memory())! - before < 30e6);
});

Deno.test("text is UTF-8 whatever the locale, and bad text is replaced", async () => {
  await using session = await Session.open({ env: { PYTHONIOENCODING: "cp1252", LC_ALL: "C" } });
  const text = "中文 😀".repeat(50_000);
  await session.shows(`print("中文 😀" * 50_000)`, [`stdout: ${text}\n`]);
  await session.shows(`import os\nfor byte in "中😀".encode() * 99: os.write(1, bytes([byte]))`, [
    `stdout: ${"中😀".repeat(99)}`,
  ]);
  await session.shows(`!python -c "print('中文 😀' * 50_000)"`, [`stdout: ${text}\n`]);
  await session.shows(`print("a\\udc80"); os.write(1, b"\\xff\\x00b");`, ["stdout: a\ufffd\n\ufffd\0b"]);
  await session.shows(`print("😀" * 3_000_000)`, [`stdout: ${"😀".repeat(3_000_000)}\n`]);
  await session.shows("import sys; sys.stdout.write(b'bytes')", ["error: TypeError"]);
});

Deno.test("late output goes to the cell that is running, or else the last that ran", async () => {
  await using session = await open();
  const first = await session.run(`
import os, threading
os.mkfifo("gate")
def speak():
    print(open("gate").read())
    second_began.wait()
    print("two")
second_began = threading.Event()
thread = threading.Thread(target=speak)
thread.start()`);
  await Deno.writeTextFile(join(session.folder, "gate"), "one");
  await first.untilPrinted("\n");
  await session.shows("second_began.set(); thread.join()", ["stdout: two\n"]);
  assert.deepEqual(first.shown, ["stdout: one\n"]);
});

Deno.test("threads, signal handlers and finalisers can all print at once", async () => {
  await using session = await open();
  const cell = await session.run(`
import signal, sys, threading
class Noisy:
    def __init__(self): self.cycle = self
    def __del__(self): sys.stdout.write("d")
def chatter():
    for _ in range(3000): sys.stdout.write("t"); sys.stderr.write("e"); Noisy()
def alarm(*_):
    display("alarm")
    if threads[0].is_alive(): signal.setitimer(signal.ITIMER_REAL, 0.0005)
signal.signal(signal.SIGALRM, alarm)
threads = [threading.Thread(target=chatter) for _ in range(3)]
for thread in threads: thread.start()
alarm()
chatter()
for thread in threads: thread.join()
import gc; gc.collect();`);
  const text = cell.messages.map(({ content }) => content.text ?? "").join("");
  assert.deepEqual([..."ted"].map((letter) => text.split(letter).length - 1), [12_000, 12_000, 12_000]);
  assert.equal((await cell.reply).status, "ok");
});

Deno.test("an exception from a signal handler cannot cut a message in half", async () => {
  await using session = await open();
  const cell = await session.run(`
import signal
def fail(*_): raise TimeoutError
signal.signal(signal.SIGALRM, fail)
for attempt in range(40):
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.0001 * (attempt + 1))
        while True: get_ipython().display_pub.publish({"text/plain": "x" * 300_000})
    except TimeoutError:
        pass
"done"`);
  assert.equal(cell.shown.at(-1), "execute_result: 'done'");
  assert.deepEqual(new Set(cell.shown.slice(0, -1)), new Set([`display_data: ${"x".repeat(300_000)}`]));
});

testOnBothIPythons("forked children print into the cell and never become kernels", async (session) => {
  const pool = await session.run(`
import multiprocessing
def square(n):
    print("child", n)
    return n * n
with multiprocessing.get_context("fork").Pool(3) as pool: squares = pool.map(square, range(6))`);
  assert.deepEqual(pool.shown.join().match(/child \d\n/g)!.sort(), [0, 1, 2, 3, 4, 5].map((n) => `child ${n}\n`));
  await session.shows(
    `
import os, warnings
warnings.simplefilter("ignore")
if child := os.fork(): print("status", os.waitpid(child, 0)[1])
else: display("shown"); print("unfinished", end=" ")`,
    ["stdout: 'shown'\nunfinished status 0\n"],
  );
  await session.shows("with multiprocessing.get_context('spawn').Pool(1) as pool: pool.map(print, ['spawned'])", [
    "stdout: spawned\n",
  ]);
  assert.equal(await session.value("squares"), "[0, 1, 4, 9, 16, 25]");
});

testOnBothIPythons("nothing that a cell does to its streams reaches the protocol", async (session) => {
  const forged = '{"type":"execute_reply","id":1,"content":{}}';
  await session.shows(`import io, os, sys; os.write(1, b'${forged}\\n');`, [`stdout: ${forged}\n`]);
  await session.shows("sys.stdout.close(); print('open')", ["stdout: open\n"]);
  await session.shows("kept = sys.stdout; sys.stdout = io.TextIOWrapper(sys.stdout.buffer); print('wrapped'); 1", [
    "stdout: wrapped\n",
    "execute_result: 1",
  ]);
  await session.shows("print('still wrapped')", ["stdout: still wrapped\n"]);
  await session.shows("sys.stdout = sys.stderr = sys.stdin = None; 2", ["execute_result: 2"]);
  await session.shows("sys.stdout = kept; os.dup2(os.open(os.devnull, os.O_WRONLY), 1); print(3)", ["stdout: 3\n"]);
  await session.shows("os.closerange(0, 100); print(4)", ["stdout: 4\n"]);
  await session.shows("print(5)", ["stdout: 5\n"]);
});

Deno.test(
  "C code can write most of a megabyte while it keeps the GIL",
  { ignore: Deno.build.os !== "linux" },
  async () => {
    await using session = await open();
    await session.shows(
      `
import ctypes
text = b"".join(b"%d\\n" % i for i in range(1, 100_000))
print(0)
ctypes.PyDLL(None).printf(b"%s", text)
print(100_000)`,
      [`stdout: ${numbers(100_001)}`],
    );
  },
);
