/** Counts verify's false alarms on the corpus, and the seeded changes that it misses. The manual gives the method. */
import { join } from "node:path";
import { PYTHON } from "../support/paths.ts";
import { COMMAND } from "../support/product.ts";
import { OUTPUT_CHANGES, rawOutputs, textOf, withChangedLiteral } from "./changes.ts";
import { codeCells, emptyFolderFor, expectError, hasRaised, pythonNotebooks, scratchEnv } from "./corpus.ts";

const MOST_FALSE_ALARMS_IN_100 = 1;

const scratch = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "notebench-false-alarms-" }));
const env = scratchEnv(scratch);

let seed = 1;
const pick = (items) => items[(seed = seed * 48_271 % 2_147_483_647) % items.length];

async function outputOf([program, ...args]) {
  const { stdout } = await new Deno.Command(program, { args, env, cwd: scratch }).output();
  return new TextDecoder().decode(stdout);
}

/** Writes each notebook to an empty folder of its own, beside the images of its source. Gives the names by path. */
function place(notebooks) {
  return new Map([...notebooks].map(([name, notebook]) => {
    const folder = emptyFolderFor(name, scratch);
    Deno.writeTextFileSync(join(folder, "n.ipynb"), JSON.stringify(notebook));
    return [join(folder, "n.ipynb"), name];
  }));
}

/** Those that nbclient runs to the end, as it saves them. */
async function execute(notebooks, randomness = "unseeded") {
  const names = place(notebooks);
  const ran = await outputOf([PYTHON, join(import.meta.dirname, "execute.py"), randomness, ...names.keys()]);
  return new Map(
    ran.split("\n").filter((path) => names.has(path)).map((path) => [
      names.get(path),
      JSON.parse(Deno.readTextFileSync(path)),
    ]),
  );
}

/** Every cell's finding, with its notebook's name. */
async function verify(notebooks) {
  const names = place(notebooks);
  const reports = JSON.parse(await outputOf([...COMMAND, "verify", "--json", "--timeout", "60", ...names.keys()]));
  return reports.notebooks.flatMap(({ path, failure, cells }) => {
    if (failure) throw new Error(`${names.get(path)}: ${failure}`);
    return cells.map((cell) => ({ ...cell, name: names.get(path) }));
  });
}

const only = (notebooks, isKept) => new Map([...notebooks].filter(([name]) => isKept(name)));
const rawIn = (notebooks, { name, index }) => notebooks.has(name) && rawOutputs(notebooks.get(name).cells[index]);
const describe = ({ name, index, verdict, diff, detail }) =>
  `${name} [${index}] ${verdict}\n${(diff ?? detail ?? "").slice(0, 600)}`.trim().replaceAll("\n", "\n    ");

const published = pythonNotebooks();
const saved = await execute(published);
const again = await execute(only(published, (name) => saved.has(name)));
const runnable = only(
  saved,
  (name) => saved.get(name).cells.every((cell, at) => !hasRaised(cell) || hasRaised(published.get(name).cells[at])),
);
for (const notebook of saved.values()) notebook.cells.filter(hasRaised).forEach(expectError);

const findings = (await verify(saved)).filter(({ verdict }) => verdict !== "skipped");
const alarms = findings.filter(({ verdict }) => verdict !== "same");
const alarming = only(published, (name) => alarms.some((alarm) => alarm.name === name));
const seeded = [await execute(alarming, "seeded"), await execute(alarming, "seeded")];
/** Only random numbers excuse an alarm: two runs differ, and with the generators seeded two runs agree exactly. */
const varies = (cell) =>
  cell.verdict === "differs" && rawIn(saved, cell) !== rawIn(again, cell) && rawIn(seeded[0], cell) &&
  rawIn(seeded[0], cell) === rawIn(seeded[1], cell);
for (const alarm of alarms) console.log(`${varies(alarm) ? "Varies" : "False alarm"}: ${describe(alarm)}`);

console.log(`\nOf ${published.size} Python notebooks, nbclient ran ${saved.size} to the end.`);
const rates = [["Runnable", runnable], ["Lacking a package or data", only(saved, (name) => !runnable.has(name))]].map(
  ([title, notebooks]) => {
    const [cells, raised] = [findings, alarms].map((all) => all.filter(({ name }) => notebooks.has(name)));
    const falseAlarms = raised.filter((cell) => !varies(cell)).length;
    const rate = 100 * falseAlarms / cells.length;
    console.log(
      `${title}: ${notebooks.size} notebooks, ${cells.length} cells, ${raised.length - falseAlarms} that vary, ` +
        `${falseAlarms} false alarms (${rate.toFixed(2)} in 100)`,
    );
    return rate;
  },
);

// A change is seeded only in a cell that passed, where it alone can raise an alarm.
const passed = findings.filter(({ verdict }) => verdict === "same");
let missed = 0;

async function countCaught(title, notebooks, changed) {
  const results = await verify(only(notebooks, (name) => changed.some((cell) => cell.name === name)));
  const misses = changed.filter(({ name, index }) =>
    !results.some((cell) => cell.name === name && cell.index === index && ["differs", "fails"].includes(cell.verdict))
  );
  console.log(`Seeded, ${title}: ${changed.length - misses.length} of ${changed.length} caught`);
  for (const { name, index } of misses) {
    console.log(`  Missed: ${name} [${index}] ${rawIn(notebooks, { name, index }).slice(0, 600)}`);
  }
  missed += misses.length;
}

for (const [title, change] of Object.entries(OUTPUT_CHANGES)) {
  const notebooks = structuredClone(saved);
  const changed = passed.filter(({ name, index }) =>
    change(notebooks.get(name).cells[index], again.get(name).cells[index], pick)
  );
  await countCaught(title, notebooks, changed);
}

const edited = structuredClone(saved);
for (const cell of [...edited.values()].flatMap(codeCells)) {
  cell.source = withChangedLiteral(textOf(cell.source), pick);
  // So that the cells below one that now raises are run too.
  expectError(cell);
}
const truth = await execute(edited);
const affected = passed.filter((cell) =>
  truth.has(cell.name) && rawIn(saved, cell) === rawIn(again, cell) && rawIn(saved, cell) !== rawIn(truth, cell)
);
await countCaught("a literal in the code", edited, affected);

Deno.removeSync(scratch, { recursive: true });
Deno.exit(rates[0] < MOST_FALSE_ALARMS_IN_100 && missed === 0 ? 0 : 1);
