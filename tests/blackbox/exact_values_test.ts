import assert from "node:assert/strict";
import { venvFolder, venvProgram } from "../../scripts/python_env.ts";
import { agentTest, idsIn } from "../support/product.ts";

const VALUES = String
  .raw`values = ["a b", "a  b", "a   b", " a b", "a b ", "a\tb", r"a\tb", "a\nb", "a\xa0b", "a\xa0\xa0b",
    "a\u200bb", "ab", "\xa0ab", "", " ", None, "null", "NaN", "None", "' a b'", '" a b"']`;
const COUNT = 21;

/** The cells of the first Markdown table, by row, with the head first. */
function rowsOf(text) {
  const lines = /^\|.*\n\|---.*(?:\n\|.*)+/m.exec(text)[0].split("\n").toSpliced(1, 1);
  return lines.map((line) => line.slice(1, -1).split("|").map((cell) => cell.trim()));
}

function assertAllLookDifferent(texts, count = COUNT) {
  assert.equal(new Set(texts).size, count, texts.join("\n"));
  for (const text of texts) assert.match(text, /^[ -~]*$/);
}

const columnOf = (text, at) => rowsOf(text).slice(1).map((row) => row.at(at));

async function assertEverywhere({ box, agent, path }, setUp, columns) {
  const reply = await agent.run(path, `${VALUES}\n${setUp}\ndf`);
  await agent.call("export_notebook", { path, output: "n.md" });
  await agent.call("export_notebook", { path, output: "n.html" });
  const pinned = await agent.call("canvas_add_note", { notebook: path, cellId: idsIn(reply)[0] });
  const pin = box.text(/in (\S+\.md)/.exec(pinned)[1]);
  for (const text of [reply, await agent.call("read_notebook", { path }), box.text("n.md"), pin]) {
    for (const at of columns) assertAllLookDifferent(columnOf(text, at));
    assert.match(rowsOf(text)[0].at(-1), /^["']t ["']/);
  }
  assert.match(box.text("n.md"), /`"?a {3}b"?`/);
  assert.match(box.text("n.html"), /white-space:pre-wrap">(?:"|&quot;)?a {3}b/);
  for (const start of [0, 7, 14]) await agent.run(path, `part${start} = df[${start}:${start + 7}]`);
  const parts = await Promise.all([0, 7, 14].map((at) => agent.call("inspect_variables", { path, name: `part${at}` })));
  assertAllLookDifferent(parts.flatMap((text) => columnOf(text, -1)));
  assert.match(parts[0], /^ {2}"t ": /m);
}

agentTest("pandas' values and labels that differ look different wherever they are shown", async (rig) => {
  const { box, agent, path } = rig;
  const setUp = 'import pandas as pd\ndf = pd.DataFrame({"t ": values}, index=pd.Index(values, name=" i"))';
  await assertEverywhere(rig, setUp, [0, 1]);
  assert.doesNotMatch(box.cells(path)[0].outputs[0].data["text/html"].join(""), /'a b '/, "pandas' own HTML is kept");

  const run = (code) => agent.call("run_code", { path, code });
  assertAllLookDifferent(columnOf(await run('df.astype("category")'), 1));
  assert.match(await run('df["t "].iloc[3:5]'), /^' a b' +' a b'\n'a b ' +'a b '\nName: 't '/m);
  assert.deepEqual(columnOf(await run("df.iloc[2:6].style"), 1), ["a   b", '" a b"', '"a b "', '"a\\tb"']);
  assert.match(
    await run('pd.DataFrame({"a": [" x"] * 5000, "b": 0.5})'),
    /\| 4999 \| ' x' \| 0\.5 \|\n\n5000 rows × 2/,
  );
  assert.match(await run('pd.DataFrame({("a", " b"): [1], ("c", ""): [2]})'), /\| a \/ ' b' \| c \|/);
  const mixed = await run('pd.DataFrame({"a": [1, "1", 2.5, "2.5", True, "True", "n/a"], "b": [None, *"123456"]})');
  assert.deepEqual(columnOf(mixed, 1), ["1", "'1'", "2.5", "'2.5'", "True", "'True'", "n/a"]);
  assert.deepEqual(columnOf(mixed, 2).slice(1), [..."123456"]);
  await agent.run(path, 'spaced = "a   b"\npd.DataFrame({"a": ["x y", None]})');
  assert.deepEqual(box.cells(path).at(-1).outputs[0].metadata, {});
  assert.match(await agent.call("inspect_variables", { path, name: "sp*" }), /= 'a {3}b'/);
});

agentTest("polars' values and names that differ look different wherever they are shown", async (rig) => {
  await rig.agent.call("open_notebook", { path: rig.path, kernel: venvProgram(venvFolder("polars"), "python") });
  await assertEverywhere(rig, 'import polars as pl\npl.Config.set_tbl_rows(50)\ndf = pl.DataFrame({"t ": values})', [
    0,
  ]);
});
