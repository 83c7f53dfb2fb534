/** Plays a story through the tools, and compares with a run from the top before and after each stale run. */
import assert from "node:assert/strict";
import { falselyFresh } from "./rig.ts";

export class Tally {
  edits = 0;
  rounds = 0;
  cells = 0;
  failures = 0;
  /** The rounds after which every cell was fresh, so that the variables were compared too. */
  allFresh = 0;
  /** Of all cells in all rounds, of those that ran again, and of those that did so with the same inputs and result. */
  seconds = { all: 0, rerun: 0, needless: 0 };

  /** Takes and gives what {@link resultsOf} does, for the last round and for this one. */
  countReruns({ before, expected, ran }, earlier) {
    const results = resultsOf(before, expected);
    for (const [at, { id, state }] of before.entries()) {
      const [{ seconds }, runs] = [expected[at], ran.filter((one) => one === id).length];
      const isNeeded = results.get(id) !== earlier.get(id) || state === "edited since it ran";
      this.seconds.all += seconds;
      this.cells++;
      if (expected[at].error) this.failures++;
      this.seconds.rerun += runs * seconds;
      this.seconds.needless += Math.max(0, runs - Number(isNeeded)) * seconds;
    }
    return results;
  }

  toString() {
    const percent = (seconds) => `${(100 * seconds / this.seconds.all).toFixed(1)}%`;
    return `${this.edits} changes in ${this.rounds} rounds, ${this.allFresh} of which left every cell fresh. ` +
      `Of the cells' time, ${percent(this.seconds.rerun)} was run again, and ${
        percent(this.seconds.needless)
      } needlessly.`;
  }
}

async function apply(subject, { op, at, to, source, run, file }) {
  const cellId = at === undefined ? undefined : subject.box.cells(subject.path)[at].id;
  if (op === "write") subject.write(...file);
  else if (op === "scratch") await subject.call("run_code", { code: source });
  else if (op === "run") await subject.call("execute_cells", { cellIds: [cellId] });
  else await subject.call("edit_notebook", { operations: [{ op, cellId, index: to, source }], run });
}

/** A cell's source, the values of the variables that it names, and what it prints and changes, in a run from the top. */
export function resultsOf(cells, expected) {
  const values = {};
  return new Map(cells.map(({ id, source }, at) => {
    const inputs = (source.match(/\w+/g) ?? []).map((word) => values[word]);
    Object.assign(values, expected[at].changes);
    return [id, JSON.stringify([source, inputs, expected[at].text, expected[at].result, expected[at].changes])];
  }));
}

export async function play(subject, oracle, { sources, files, rounds, dump }, tally, label) {
  await subject.begin(sources, files);
  let earlier = resultsOf(await subject.cells(), await subject.fromTheTop(oracle));
  for (const [round, changes] of rounds.entries()) {
    for (const change of changes) await apply(subject, change);
    const [expected, before] = [await subject.fromTheTop(oracle, [dump]), await subject.cells()];
    const { ran } = await subject.runStale();
    const after = await subject.cells();
    const context = (when) =>
      `${label}, round ${round}, ${when}\n${
        after.map(({ id, source }, at) => `[${at}] ${id}: ${source}`).join("\n")
      }\n` +
      `${JSON.stringify(rounds.slice(0, round + 1))}\n${ran}\n`;
    for (const [when, cells] of [["before the run", before], ["after it", after]]) {
      const wrong = falselyFresh(cells, expected);
      assert.equal(wrong.length, 0, `${JSON.stringify(wrong)}\n${context(when)}`);
    }
    const left = after.filter(({ state, missingNames }) => state !== "fresh" && state !== "ran" && !missingNames);
    assert.equal(left.length, 0, `${JSON.stringify(left)}\n${context("still stale")}`);
    if (after.every(({ state }) => state === "fresh")) {
      tally.allFresh++;
      const { text, error } = expected.at(-1);
      if (!error) {
        assert.ok((await subject.call("run_code", { code: dump })).includes(text.trimEnd()), context("variables"));
      }
    }
    earlier = tally.countReruns({ before, expected, ran }, earlier);
    tally.edits += changes.length;
    tally.rounds++;
  }
  await subject.call("manage_notebook", { action: "delete" });
}
