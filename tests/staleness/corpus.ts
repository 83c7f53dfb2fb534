/** Makes seeded changes to the corpus's runnable notebooks, and compares with a run from the top after each. */
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { textOf, withChangedLiteral } from "../false_alarms/changes.ts";
import { codeCells, filesIn, pythonNotebooks } from "../false_alarms/corpus.ts";
import { CORPUS, PYTHON } from "../support/paths.ts";
import { Sandbox } from "../support/product.ts";
import { resultsOf, Tally } from "./differential.ts";
import { Oracle, Subject } from "./rig.ts";
import { seeded } from "./stories.ts";

const CHANGES_EACH = 30;
const shownBy = ({ text, result, error }) => JSON.stringify([text, result, error]).replace(/0x[0-9a-f]{6,}/g, "");

const box = new Sandbox();
const oracle = new Oracle(box, ["pandas", "matplotlib.pyplot"], { python: PYTHON, seconds: 10 });
const agent = await box.agent({ env: { NOTEBENCH_STRICT_OBSERVER: "1" } });
const { below, pick } = seeded(1);
const tally = { notebooks: 0, changes: 0, compared: 0, wrong: [] };
const reruns = new Tally();

for (const [at, [name, notebook]] of [...pythonNotebooks()].entries()) {
  const subject = new Subject(box, agent, `corpus${at}`);
  const sources = codeCells(notebook).map(({ source }) => textOf(source)).filter((source) => source.trim());
  const beside = join(CORPUS, dirname(name));
  subject.write("n.ipynb", "");
  for (const file of filesIn(beside).filter((file) => file.endsWith(".png"))) {
    subject.write(file, Deno.readFileSync(join(beside, file)));
  }
  const first = await oracle.run(box.path(subject.folder), sources);
  if (!first || first.some(({ error }) => error) || first.some(({ seconds }) => seconds > 3)) continue;
  await subject.begin(sources);
  // A bare IPython shows a few things otherwise than a kernel does, widgets among them.
  const unlike = (await subject.cells()).filter((cell, at) => shownBy(cell) !== shownBy(first[at]));
  const incomparable = new Set(unlike.map(({ id }) => id));
  tally.notebooks++;
  let earlier = resultsOf(await subject.cells(), first);
  for (let change = 0; change < CHANGES_EACH; change++) {
    const { id: cellId, source } = pick(await subject.cells());
    const update = { op: "update", cellId, source: withChangedLiteral(source, pick) };
    const operation = pick([update, update, { op: "move", cellId, index: below(sources.length) }]);
    await subject.call("edit_notebook", { operations: [operation], run: below(2) === 0 });
    const [expected, again] = [await subject.fromTheTop(oracle), await subject.fromTheTop(oracle)];
    if (!expected || !again) break;
    const before = await subject.cells();
    const { ran } = await subject.runStale();
    earlier = reruns.countReruns({ before, expected, ran }, earlier);
    tally.changes++;
    for (const [at, cell] of [...before.entries(), ...(await subject.cells()).entries()]) {
      if (cell.state !== "fresh" || incomparable.has(cell.id) || shownBy(expected[at]) !== shownBy(again[at])) continue;
      tally.compared++;
      if (shownBy(cell) !== shownBy(expected[at])) {
        tally.wrong.push([name, cell.source, shownBy(cell), shownBy(expected[at])]);
      }
    }
  }
  await subject.call("manage_notebook", { action: "delete" });
}
await box.close();
console.log(`${tally.changes} changes to ${tally.notebooks} notebooks; ${tally.compared} fresh cells compared.`);
console.log(`${(100 * reruns.seconds.needless / reruns.seconds.all).toFixed(1)}% of the time was rerun needlessly.`);
assert.deepEqual(tally.wrong, []);
assert.ok(tally.compared > 0);
