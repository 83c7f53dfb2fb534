import assert from "node:assert/strict";
import { agentTest } from "../support/product.ts";
import { madeUp } from "../support/secrets.ts";

const valuesIn = (text) => /^Values.*(?:\n {2}.*)*/m.exec(text)?.[0].split("\n");

agentTest("a failure shows the user's own frame, runs no repr and saves no value", async ({ box, agent, path }) => {
  box.write("key", `ghp_${madeUp(36)}`);
  box.write("helper.py", "def share(part, whole):\n    return part / whole");
  await agent.run(
    path,
    `import helper, json, pandas as pd
class Loud:
    def __init__(self): self.size = 3
    def __repr__(self): open("ran", "w"); return "loud"
    def __getattr__(self, name): open("ran", "w"); raise AttributeError(name)
LIMIT, unrelated = 6 * 7, 1
def parse(text, pwd, settings, loud):
    found, many = open("key").read(), [*range(1000)]
    return json.loads(
        text[:LIMIT])
df = pd.DataFrame({"City ": [1]})`,
  );
  const text = await agent.run(path, `parse("{" + "oops", "tea" * 2, {"host": "db", "password": "pot" * 2}, [Loud()])`);
  const [heading, ...values] = valuesIn(text);
  assert.equal(heading, "Values in parse():");
  assert.deepEqual(values.slice(0, 5), [
    "  text = '{oops'",
    "  LIMIT = 42",
    "  pwd = [masked: pwd]",
    "  settings = {'host': 'db', 'password': [masked: password]}",
    "  loud = [Loud(size=3)]",
  ]);
  assert.match(values[5], /^ {2}found = '\[masked: [^\]]+\]'$/);
  assert.match(values[6], /^ {2}many \(length 1000\) = \[0, 1, [\d, ]{50,100}…/);
  assert.doesNotMatch(box.text(path), /\{oops|teatea|potpot|ghp_|Values/);
  assert.throws(() => box.text("ran"));

  const failing = async (code) => valuesIn(await agent.call("run_code", { path, code }));
  assert.deepEqual(await failing("for name in ['City']:\n    df[name]"), [
    "Values:",
    "  df (pandas.DataFrame 1 × 1) = columns: 'City '",
    "  name = 'City'",
  ]);
  assert.deepEqual(await failing("[helper.share(n, n) for n in (1, 0)]"), [
    "Values in share():",
    "  part = 0",
    "  whole = 0",
  ]);
  assert.deepEqual(await failing("[LIMIT / n for n in (1, 0)]"), ["Values:", "  LIMIT = 42", "  n = 0"]);
  const login = "def login(auth, api_keys, form): 1 / 0\nlogin(('bob', 'a' * 3), ['b' * 3], [('password', 'c' * 3)])";
  assert.deepEqual(await failing(login), [
    "Values in login():",
    "  auth = [masked: auth]",
    "  api_keys = [masked: api_keys]",
    "  form = [('password', [masked: password])]",
  ]);
  for (const code of ["1 / 0", "%no_such_magic", "def ("]) assert.equal(await failing(code), undefined);
});
