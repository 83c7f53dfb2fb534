import assert from "node:assert/strict";
import { CARD_KEY } from "../../server/common/card.ts";
import { code, notebook } from "../support/notebooks.ts";
import { agentTest, idsIn, productTest } from "../support/product.ts";
import { madeUp } from "../support/secrets.ts";

const [PASSWORD, GIVEN, LOADED] = ["password", "given", "loaded"].map((seed) => madeUp(60, seed));
const GITHUB = `ghp_${madeUp(36)}`;
const LOAD = 'import os\nos.environ["SERVICE_TOKEN"] = key = open("key").read()';

function assertMasked(text, secret) {
  assert.match(text, /\[masked: /);
  for (let at = 0; at + 8 <= secret.length; at++) assert.ok(!text.includes(secret.slice(at, at + 8)), text);
}

async function answer(agent, path, source, input) {
  assert.match(await agent.run(path, source), /Waiting for input/);
  return await agent.call("wait_for_run", { path, input });
}

productTest("a secret that names an exception or a type of output is masked in the outline", async (box) => {
  const agent = await box.agent({ env: { OPENAI_API_KEY: GIVEN } });
  const path = box.write("n.ipynb", notebook([]));
  await agent.run(path, 'import os\ngiven = os.environ["OPENAI_API_KEY"]', 'display({"text/" + given: "a"}, raw=True)');
  await agent.run(path, "raise type(given, (Exception,), {})()");
  for (const responseFormat of ["text", "json"]) {
    assertMasked(await agent.call("open_notebook", { path, responseFormat }), GIVEN);
  }
});

productTest("a getpass answer and the environment's secrets reach no reply and no pin", async (box) => {
  const agent = await box.agent({ env: { OPENAI_API_KEY: GIVEN } });
  const path = box.write("n.ipynb", notebook([]));
  await answer(agent, path, "from getpass import getpass\nentered = getpass()", PASSWORD);
  await agent.run(path, 'import os, sys, reprlib, pandas as pd\ngiven = os.environ["OPENAI_API_KEY"]');
  await agent.run(path, "frame = pd.DataFrame({'a': [entered, given]})\nboth = {'a': entered, 'b': given}");
  const assertBothMasked = (text) => [PASSWORD, GIVEN].forEach((secret) => assertMasked(text, secret));
  for (const responseFormat of ["text", "json"]) {
    for (const name of [undefined, "frame", "both"]) {
      assertBothMasked(await agent.call("inspect_variables", { path, name, responseFormat }));
    }
  }
  for (
    const source of [
      "frame",
      "print(reprlib.repr(both))",
      "raise ValueError('x' * 270 + entered + given)",
      "print(('x' * 37 + entered + given) * 5000)",
      "for letter in entered + given:\n    print(letter, end='', flush=True)\n    print('.', file=sys.stderr, flush=True)",
    ]
  ) {
    const reply = await agent.run(path, source);
    const [cellId] = idsIn(reply);
    assertBothMasked(reply);
    assert.match(reply, new RegExp(`A secret is stored in n.ipynb, unmasked: cell \\[\\d\\] id=${cellId}`));
    for (const responseFormat of ["text", "json"]) {
      assertBothMasked(await agent.call("read_notebook", { path, cellIds: [cellId], responseFormat }));
    }
    const pinned = await agent.call("canvas_add_note", { notebook: path, cellId });
    const pin = box.text(/in (\S+\.md)/.exec(pinned)[1]);
    assertBothMasked(pin);
    assertBothMasked(pin.replace(/```\w*|\n|\./g, ""));
  }
  assert.ok(box.text(path).includes(PASSWORD), "The file keeps what the kernel gave");
  assert.match(await agent.call("export_notebook", { path, output: "n.html" }), /A secret is stored in n\.html/);
  assert.doesNotMatch(await agent.call("export_notebook", { path, output: "n.py" }), /secret/);

  const cleared = await agent.edit(path, { op: "clear_outputs" });
  assert.doesNotMatch(cleared, /secret/);
  assertBothMasked(await agent.call("notebook_history", { path, entry: Number(/entry[= ](\d+)/.exec(cleared)[1]) }));
});

agentTest(
  "a secret that a cell loads is masked at once, between replies too, in verify and in a crash",
  async (rig) => {
    const { box, agent, path } = rig;
    box.write("key", LOADED);
    const wait = 'while not os.path.exists("go"): time.sleep(0.01)';
    const source =
      `${LOAD}\nimport time\nprint("started\\n" + key[:30], end="", flush=True)\n${wait}\nprint(key[30:], os.getpid())`;
    await agent.start(path, source);
    // The first agent has had the unfinished line already.
    assertMasked(await (await box.agent()).call("wait_for_run", { path, timeoutSeconds: 0 }), LOADED);
    box.write("go", "");
    assertMasked(await agent.call("wait_for_run", { path }), LOADED);
    const rotated = madeUp(60, "rotated");
    box.write("key", rotated);
    const report = await agent.call("verify_notebook", { path });
    assert.match(report, /differs/);
    for (const secret of [LOADED, rotated]) assertMasked(report, secret);

    // The report of a crash names the functions under way.
    const crash = "import threading\nf = lambda: os.abort()\nf.__code__ = f.__code__.replace(co_name=key)\n" +
      "threading.Thread(target=f).start()\ntime.sleep(60)";
    assertMasked(await agent.refused("kernel_died", "run_code", { path, code: crash }), LOADED);
  },
);

agentTest("sources are never masked, and short answers spoil no output", async ({ box, agent, path }) => {
  const source = `token = "${GITHUB}"`;
  const reply = await agent.run(path, `${source}\ntoken`);
  const [cellId] = idsIn(reply);
  assertMasked(reply, GITHUB);
  const update = { op: "update", cellId, source: `${source}\ntoken;` };
  const preview = await agent.call("edit_notebook", { path, operations: [update], dryRun: true });
  const entry = Number(/entry[= ](\d+)/.exec(await agent.edit(path, update))[1]);
  const refusal = await agent.try("edit_notebook", {
    path,
    operations: [{ op: "replace", cellId, oldText: "absent", newText: "" }],
  });
  const note = await agent.call("canvas_add_note", { title: "Key", body: source });
  for (
    const text of [
      preview,
      refusal.text,
      await agent.call("open_notebook", { path }),
      await agent.call("read_notebook", { path }),
      await agent.call("read_notebook", { path, responseFormat: "json" }),
      await agent.call("notebook_history", { path, entry }),
      await agent.call("list_notebooks", { query: "token" }),
      await agent.call("noteboard_query", { ids: [/id=(\S+)/.exec(note)[1]] }),
    ]
  ) assert.ok(text.includes(GITHUB), text);
  assert.ok(box.sources(path)[0].includes(GITHUB));

  for (const input of ["1", "test"]) await answer(agent, path, "import getpass\nshort = getpass.getpass()", input);
  const ordinary = await agent.run(path, "print(1, 'test', ['train', 'test'])\n1");
  assert.match(ordinary, /^1 test \['train', 'test'\]\n1$/m);
  assert.doesNotMatch(ordinary, /secret/);
  assert.match(await agent.call("inspect_variables", { path }), /^short: str = \[masked: getpass answer\]$/m);
});

productTest("the commands print no secret, and say when they store one", async (box) => {
  box.write("key", LOADED);
  const path = box.write("n.ipynb", notebook([code(LOAD), code("print(key)\nraise ValueError(key)")]));
  const ran = await box.cli("run", path);
  assertMasked(ran.stdout + ran.stderr, LOADED);
  assert.match(ran.stderr, /A secret is stored in \S*n\.ipynb, unmasked: cell \[1\] id=c1 \(SERVICE_TOKEN\)/);
  const verified = await box.cli("verify", path);
  assertMasked(verified.stdout + verified.stderr, LOADED);
  const exported = await box.cli("export", box.write("k.ipynb", notebook([code(`"${GITHUB}"`)])));
  assert.match(exported.stderr, /A secret is stored in the export/);
});

agentTest("a card, which an application logs, holds no secret even in a source", async ({ box, agent, path }) => {
  box.write("key", LOADED);
  const split = "for letter in key:\n    print(letter, end='', flush=True)\n    display(0)";
  const sources = [
    `${LOAD}\ntoken = "${GITHUB}"`,
    split,
    "display({'application/json': {key: key}}, raw=True)",
    "%{key}",
  ];
  const { _meta } = await agent.client.callTool({
    name: "edit_notebook",
    arguments: { path, run: true, operations: sources.map((source) => ({ op: "insert", source })) },
    _meta: { [CARD_KEY]: true },
  });
  const printed = _meta[CARD_KEY].cells[1].outputs.map(({ text }) => text ?? "").join("");
  for (const secret of [LOADED, GITHUB]) assertMasked(JSON.stringify(_meta) + printed, secret);
});

agentTest(
  "a later host masks an earlier getpass answer, of which nothing is written down",
  async ({ box, agent, path }) => {
    await answer(agent, path, "from getpass import getpass\nentered = getpass()", PASSWORD);
    const [bare] = idsIn(await agent.run(path, "print(entered)"));
    const [cellId] = idsIn(await agent.run(path, "raise ValueError(f'refused: {entered}')"));
    await agent.call("manage_notebook", { path, action: "copy", to: "copy.ipynb" });
    for (const path of ["n.ipynb", "copy.ipynb"]) {
      await box.killHost();
      assertMasked(await agent.call("read_notebook", { path, cellIds: [bare, cellId] }), PASSWORD);
    }
    const verified = await box.cli("verify", path);
    assert.ok(!verified.stdout.includes(PASSWORD));
    assert.match((await box.cli("export", path)).stderr, /A secret is stored in the export.*getpass answer/);
    assert.ok(!Deno.readTextFileSync(`${box.home}/secret_positions.jsonl`).includes(PASSWORD.slice(0, 8)));

    await box.killHost();
    const other = "x".repeat(PASSWORD.length);
    await agent.call("read_notebook", { path });
    const operations = [{ op: "update", cellId: bare, source: `print("x" * ${other.length})` }];
    assert.match(await agent.call("edit_notebook", { path, operations, run: true }), new RegExp(other));
    const entry = Number(/entry=(\d+)/.exec(await agent.edit(path, { op: "clear_outputs" }))[1]);
    await box.killHost();
    assertMasked(await agent.call("notebook_history", { path, entry }), PASSWORD);
  },
);
