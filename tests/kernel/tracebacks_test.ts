import assert from "node:assert/strict";
import { testOnBothIPythons } from "./session.ts";

const LIBRARY = `import functools

def unrelated():
    """
class Misleading:
    """

if True:
    class Outer:
        def earlier(self): pass

        class Inner:
            @staticmethod
            @functools.cache
            def method(n):
                # A comment
                def nested():
                    return [
                        (lambda: 1 / n)()
                        for _ in "a"
                    ]
                return nested()

    def call(): return Outer.Inner.method(0)

table = {
    "call": lambda: call(),
}
`;

testOnBothIPythons("a traceback reads the same though only its functions are parsed", async (session) => {
  await session.run(`open("library.py", "w").write(${JSON.stringify(LIBRARY)}); import json, library, stack_data`);
  const tracebacks = async () => {
    const sources = ["library.table['call']()", "json.loads('[')"];
    const shown = [];
    for (const source of sources) shown.push((await session.start(source, { storeHistory: false }).reply).traceback);
    return shown;
  };
  const quick = await tracebacks();
  const parsedWhole = "[name for name, _ in vars(stack_data.Source)['__source_cache_with_lines'] if 'json' in name]";
  await session.shows(parsedWhole, ["execute_result: []"], { storeHistory: false });
  const spy =
    "stack_data.Source.__init__ = lambda *a, init=stack_data.Source.__init__: parsed.append(a[1]) or init(*a)";
  await session.run(`parsed = []; ${spy}`, { storeHistory: false });
  await session.run("def a(): b()\ndef b(): 1 / 0\na()", { storeHistory: false });
  await session.shows("sum('<ipython' in name for name in parsed)", ["execute_result: 1"], { storeHistory: false });
  await session.run("del stack_data.Source.for_frame", { storeHistory: false });
  assert.deepEqual(quick, await tracebacks());
  assert.match(quick[0].join(), /Outer\.Inner\.method/);
});

testOnBothIPythons("an interrupt at the end of a loop, which has no line, shows a traceback", async (session) => {
  const cell = await session.run(`
import itertools, signal
signal.signal(signal.SIGALRM, signal.default_int_handler)
def spin():
    signal.setitimer(signal.ITIMER_REAL, 0.02)
    for n in itertools.count():
        if n < 0:
            n = 0
spin()`);
  assert.deepEqual(cell.shown, ["error: KeyboardInterrupt"]);
});
