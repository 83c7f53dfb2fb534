/** What has to hold on every kind of Python kernel. */
import assert from "node:assert/strict";

const AWKWARD = `import logging, signal, sys, time
logging.basicConfig()
class Raises:
    def __repr__(self): raise SystemExit
class Hangs:
    def __repr__(self): time.sleep(99)
class Talks:
    def __repr__(self):
        print("no" + "ise"); logging.error("no" + "ise"); display("no" + "ise")
        return "quiet"
raises, hangs, talks = Raises(), [Hangs()], Talks()
secret, numbers, exec, list = "hunter2", [*range(1000)], 1, 2
def add(a, b=1): pass
signal.signal(signal.SIGALRM, print); signal.alarm(9999)
41 + 1`;

const STATE = `print("state", sorted(globals()), _, In[1:], Out, get_ipython().execution_count, sys.gettrace(),
  signal.getsignal(signal.SIGALRM), signal.getitimer(0)[0] > 0, {"numpy", "pandas", "polars"} & {*sys.modules})`;

/** `readFile` gives the notebook's text. */
export async function assertPeeksWithoutTrace(agent, path, readFile) {
  await agent.run(path, AWKWARD);
  const state = async () => /^state .*/m.exec(await agent.call("run_code", { path, code: STATE }))[0];
  const before = [await state(), await readFile()];

  const text = await agent.call("inspect_variables", { path });
  assert.match(text, /^raises: Raises = <not shown: its repr raised SystemExit>$/m);
  assert.match(text, /^hangs: list \(1 item\) = <not shown: its repr takes too long>$/m);
  assert.match(text, /^talks: Talks = quiet$/m);
  assert.match(text, /^numbers: list \(1000 items\) = \[0, 1, 2, [\d, ]{20,100}…\]$/m);
  assert.match(text, /^add: function = add\(a, b=1\)$/m);
  assert.doesNotMatch(text, /^(_\w*|In|Out|exit|get_ipython):/m);
  assert.match(await agent.call("inspect_variables", { path, name: "secret" }), /7 characters\)\n'hunter2'/);

  assert.doesNotMatch(await agent.call("wait_for_run", { path }), /noise/);
  assert.deepEqual([await state(), await readFile()], before);
  assert.match(before[0], /None <built-in function print> True set\(\)$/);
  assert.match(await agent.run(path, "print('still', 'heard')"), /still heard/);
  assert.match(await agent.call("read_notebook", { path }), /count=2 .*\nprint\('still'/);
}
