import assert from "node:assert/strict";
import { testOnBothIPythons } from "./session.ts";

testOnBothIPythons("cells share variables and are counted", async (session) => {
  const first = await session.run("x = 41");
  assert.deepEqual(first.messages, [{ type: "execute_input", content: { execution_count: 1 } }]);
  const second = await session.run("x + 1");
  assert.deepEqual(second.outputs, [
    { output_type: "execute_result", execution_count: 2, data: { "text/plain": ["42"] }, metadata: {} },
  ]);
  assert.equal((await second.reply).execution_count, 2);
  assert.equal((await session.start(" \n").reply).execution_count, 2);
  await session.shows("x;", []);
  assert.equal(await session.value("_, Out[2], In[1]"), "(42, 42, 'x = 41')");
  await session.shows("%history 1", ["stdout: x = 41\n"]);
});

testOnBothIPythons("scratch code gives its result and leaves no trace", async (session) => {
  await session.run("'kept'");
  await session.run("names = set(globals());");
  await session.shows("'scratch'", ["execute_result: 'scratch'"], { storeHistory: false });
  await session.shows("'scratch';", [], { storeHistory: false });
  await session.shows("1/0", ["error: ZeroDivisionError"], { storeHistory: false });
  const cell = await session.run("_, dict(Out), len(In), sorted(set(globals()) - names)");
  assert.deepEqual(cell.shown, ["execute_result: ('kept', {1: 'kept'}, 4, ['_i3', 'names'])"]);
  assert.equal(cell.collector.executionCount, 3);
});

testOnBothIPythons("every kind of failure has an error reply and leaves the kernel alive", async (session) => {
  const failures = {
    "1/0": "ZeroDivisionError",
    "%nosuchmagic": "UsageError",
    "import sys; sys.exit(0)": "SystemExit",
    "def f(:": "SyntaxError",
    "'\ud800'": "UnicodeEncodeError",
    "def f(): f()\nf()": "RecursionError",
    "class A:\n  def __repr__(self): raise KeyError\nA()": "KeyError",
    "class E(Exception):\n  def __str__(self): 1/0\nraise E": "E",
    "raise GeneratorExit": "GeneratorExit",
    "%edit": "UsageError",
  };
  for (const [code, name] of Object.entries(failures)) {
    const { status, ename } = await session.start(code).reply;
    assert.deepEqual({ code, status, ename }, { code, status: "error", ename: name });
  }
  const last = await session.run("1");
  assert.deepEqual([last.shown, last.collector.executionCount], [["execute_result: 1"], 11]);
});

testOnBothIPythons("JSON keeps its numbers and never holds NaN", async (session) => {
  const cell = await session.run(`
import datetime
value = [1.0, 2**63 - 1, float("nan"), -float("inf"), {float("nan"): b"ab", 1: datetime.date(2020, 1, 2)}, "\\ud800"]
display({"application/json": value}, raw=True)`);
  assert.equal(
    JSON.stringify(cell.messages[1].content.data),
    '{"application/json":[1.0,9223372036854775807,"nan","-inf",{"1":"2020-01-02","nan":"YWI="},"\ufffd"]}',
  );
  await session.shows("display({'application/json': object()}, raw=True)", ["error: TypeError"]);
});

testOnBothIPythons("a display is updated from a later cell", async (session) => {
  const first = await session.run("handle = display('a', display_id=True)");
  await session.shows("handle.update('b')", []);
  assert.deepEqual(first.shown, ["display_data: 'b'"]);
});

testOnBothIPythons("help is shown as an output", async (session) => {
  assert.match((await session.run("len?")).shown.join(), /^display_data: .*Return the number of items/s);
});

testOnBothIPythons("input() and getpass() ask the host", async (session) => {
  const cell = session.start("import getpass; print('hi'); input('name: '), getpass.getpass()", { allowStdin: true });
  for (const [prompt, password, value] of [["name: ", false, "é"], ["Password: ", true, "secret"]]) {
    const { content } = await cell.until((message) => message.content.prompt === prompt);
    assert.deepEqual([content, cell.shown], [{ prompt, password }, ["stdout: hi\n"]]);
    session.kernel.send({ type: "input_reply", content: { value } });
  }
  await cell.reply;
  assert.equal(cell.shown[1], "execute_result: ('é', 'secret')");
});

testOnBothIPythons("nothing waits for input that nobody can give", async (session) => {
  await session.shows("input()", ["error: StdinNotImplementedError"]);
  await session.shows("import getpass; getpass.getpass()", ["error: StdinNotImplementedError"]);
  assert.equal(await session.value("import os, sys; sys.stdin.read(), os.read(0, 9)"), "('', b'')");
  await session.shows("!cat; exit 3", []);
  assert.equal(await session.value("lines = !cat\n_exit_code, lines"), "(3, [])");
});

testOnBothIPythons("one event loop lasts across cells and turns between them", async (session) => {
  const first = await session.run(`
import asyncio
async def later():
    await asyncio.sleep(0.05)
    print("between")
    return 7
task = asyncio.create_task(later())`);
  await first.untilPrinted("between");
  assert.equal(await session.value("await task"), "7");
  assert.equal(await session.value("asyncio.get_event_loop().is_running()"), "True");
  assert.equal((await session.start("asyncio.run(asyncio.sleep(0))").reply).ename, "RuntimeError");
  await session.run("import decimal; await asyncio.sleep(0); decimal.setcontext(decimal.Context(3))");
  assert.equal(await session.value("decimal.getcontext().prec"), "3");
  await session.run("async def leave(): raise SystemExit\nleaving = asyncio.create_task(leave())");
  await session.run("asyncio.get_event_loop().stop()");
  assert.equal(await session.value("await asyncio.sleep(0.01, 'alive')"), "'alive'");
});

testOnBothIPythons("await works before asyncio is imported", async (session) => {
  assert.equal(await session.value("async def one(): return 1\nawait one()"), "1");
});

testOnBothIPythons("requests about code are answered", async (session) => {
  const { kernel } = session;
  await session.run("alphabet = 'abc'");
  const completion = await kernel.request("complete_request", { code: "[alphabet][0].upp", cursor_pos: 17 });
  assert.deepEqual([completion.matches, completion.cursor_start, completion.cursor_end], [["upper"], 14, 17]);
  const help = await kernel.request("inspect_request", { code: "alphabet", cursor_pos: 3, detail_level: 0 });
  assert.match(JSON.stringify(help.data), /String form:.*abc/);
  assert.equal((await kernel.request("inspect_request", { code: "missing", cursor_pos: 3 })).found, false);
  assert.deepEqual(await kernel.request("is_complete_request", { code: "if x:" }), {
    status: "incomplete",
    indent: "    ",
  });
  const { language_info } = await kernel.request("kernel_info_request", {});
  const { name, version } = language_info as Record<string, string>;
  assert.equal(name, "python");
  assert.ok(kernel.description.startsWith(`Python ${version} (`));
  assert.deepEqual(await kernel.request("comm_info_request", {}), { status: "ok", comms: {} });
  assert.equal((await kernel.request("debug_request", {})).status, "error");
  assert.equal((await kernel.request("complete_request", {})).status, "error");
});
