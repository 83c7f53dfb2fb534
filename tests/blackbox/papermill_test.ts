/** `notebench run` on papermill's command lines. The real papermill gives the expected values. */
import assert from "node:assert/strict";
import { ensureVenv } from "../../scripts/python_env.ts";
import { assertValid, code, notebook } from "../support/notebooks.ts";
import { productTest } from "../support/product.ts";

const text = (bytes) => new TextDecoder().decode(bytes);
const defaults = (source) => code(source, { metadata: { tags: ["parameters"] } });
const metadata = { kernelspec: { name: "absent", display_name: "Absent", language: "python" } };
const SHOW = "for name in sorted(n for n in dir() if n.startswith(('v_', 'PAPERMILL_IN'))):\n" +
  "    print(name, repr(globals()[name]))\nimport os; print(os.getcwd())";

productTest("run gives a notebook the values and the folder that papermill gives it", async (box) => {
  box.write("in/n.ipynb", notebook([defaults("v_0 = 1"), code(SHOW)], { metadata }));
  box.write(
    "p.yaml",
    "v_map: &m {y: yes, n: n, day: 2024-01-31, z: ~, q: '5', s: !!str 6}\nv_more: {<<: *m, big: 12345678901234567890}\n" +
      "v_list:\n- [1.50, -.inf, 0x1F, 1_000, 1.0e+3, Off]\n- |\n  two\n  lines\nv_none:\nv_0: file\nv_late: file\n",
  );
  const values = [..."5 -5 0.25 2.0 .5 1e-3 inf nan True true None 99999999999999999999 [1,2] -x".split(" "), ""];
  const args = [
    ...[...values, 'a="\\ 中😀\n'].flatMap((value, at) => ["-p", `v_${at}`, value]),
    ...["-r", "v_raw", "5", "-p", "v_raw", "6", "-y", "v_late: [yaml]", "-f", "p.yaml", "-b", btoa("v_b: {a: 1}")],
    ...["-k", "python3", "--inject-input-path", "--report-mode", "--no-progress-bar", "--log-level", "INFO"],
  ];
  const papermill = await ensureVenv("papermill", ["papermill", "ipykernel"]);
  const [theirs, ours] = await Promise.all([
    new Deno.Command(papermill, { args: ["-m", "papermill", "in/n.ipynb", "theirs.ipynb", ...args], cwd: box.root })
      .output(),
    box.cli("run", "in/n.ipynb", "out/{v_0}.ipynb", ...args),
  ]);
  assert.deepEqual([theirs.code, ours.code], [0, 0], text(theirs.stderr) + ours.stderr);
  // papermill's metadata is not JSON where a parameter is infinite.
  box.write("theirs.ipynb", box.text("theirs.ipynb").replace(/ -?(Infinity|NaN)(?=,?$)/gm, " null"));
  assert.equal(box.shown("out/5.ipynb", 2), box.shown("theirs.ipynb", 2));
  const marks = (path) => box.cells(path).map(({ metadata }) => [metadata.tags ?? [], metadata.jupyter]);
  assert.deepEqual(marks("out/5.ipynb"), marks("theirs.ipynb"));
  const unknown = (log) => log.match(/(?<=Passed unknown parameter: )v_\w+/g).sort();
  assert.deepEqual(unknown(ours.stderr), unknown(text(theirs.stderr)));
  assert.doesNotMatch(ours.stderr, /fix-kernel/);
  assert.deepEqual(JSON.parse(box.text("out/5.ipynb")).metadata.papermill.parameters.v_late, ["yaml"]);
  await assertValid(box.path("out/5.ipynb"));
});

productTest("text that a number would change stays text, but not in NAME=VALUE", async (box) => {
  const path = box.write("n.ipynb", notebook([defaults("a, b = 1, 2\nc: int = f(d=1)  # e = 1")]));
  const texts = ["007", "1.10", "+44", "1_000", "1234e56", "1e999", "0.12345678901234567890", "Infinity", " 1"];
  const args = [
    ...texts.flatMap((one, at) => ["-p", `v${at}`, one]),
    "-p",
    "a=1.10",
    "-y",
    "{b: 0123, c: 12:30, e: 1}",
  ];
  const { stdout, stderr } = await box.cli("run", path, "-", "--prepare-only", ...args);
  assert.deepEqual(JSON.parse(stdout).cells[1].source.join("").split("\n").slice(1), [
    ...['b = "0123"', 'c = "12:30"', "e = 1", "a = 1.10"],
    ...texts.map((one, at) => `v${at} = "${one}"`),
  ]);
  assert.deepEqual(stderr.match(/(?<=unknown parameter: )[a-e]\b/g), ["e"]);
  assert.match(stderr, /^v1 is text/m);
});

productTest("run pipes a notebook through, logs as it goes, and works in --cwd", async (box) => {
  box.write("data/d.txt", "found");
  const cells = [
    code("import os; print(open('d.txt').read(), os.environ['MY_TOKEN'], end='')"),
    code("x"),
    code("1/0"),
  ];
  const args = ["run", "-", "-", "--cwd", "data", "--log-output", "--stdout-file", "log", "-p", "x", "42"];
  const child = box.spawn(args, { stdin: "piped", env: { ...box.env, MY_TOKEN: "k3Jx9Qw7Lm2Zp5Rt" } });
  await new Blob([JSON.stringify(notebook(cells))]).stream().pipeTo(child.stdin);
  const { code: status, stdout, stderr } = await child.output();
  assert.deepEqual([status, JSON.parse(text(stdout)).cells[3].outputs[0].ename], [1, "ZeroDivisionError"]);
  assert.match(text(stderr), /^found \[masked: MY_TOKEN\]\n42\n/m);
  assert.equal(box.text("log"), "found k3Jx9Qw7Lm2Zp5Rt");
  assert.deepEqual(Array.from(Deno.readDirSync(box.root), ({ name }) => name).sort(), ["data", "log"]);
});

productTest("run refuses what it cannot do before it writes, and replaces earlier parameters", async (box) => {
  const path = box.write("n.ipynb", notebook([defaults("x = 0"), code("x")]));
  const mistakes = [
    ["o.ipynb", "-p", "x"],
    ["o.ipynb", "-y", "[1]"],
    ["o.ipynb", "-y", "'import os; x': 1"],
    ["o.ipynb", "-f", "absent.yaml"],
    ["o.ipynb", "--cwd", "absent"],
    ["s3://bucket/o.ipynb"],
    ["{y}.ipynb"],
  ];
  for (const args of mistakes) assert.equal((await box.cli("run", path, ...args)).code, 2, args.join(" "));
  assert.match((await box.cli("run", path, "o.ipynb", "-k", "absent")).stderr, /Cannot use the kernel "absent"/);
  assert.deepEqual(Array.from(Deno.readDirSync(box.root), ({ name }) => name), [path]);
  await box.cli("run", path, path, "-p", "x", "1");
  await box.cli("run", path, path, "-y", "y: 1\rx: 2\r");
  assert.deepEqual([box.cells(path).length, box.shown(path, 2)], [3, "2"]);
});
