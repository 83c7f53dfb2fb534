/** Runs each runnable notebook of the corpus with nbclient, and its script export with Python, and compares the two. */
import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { parseNotebook } from "../../server/common/notebook/parse.ts";
import { exportScript } from "../../server/export/script.ts";
import { textOf } from "../false_alarms/changes.ts";
import {
  codeCells,
  emptyFolderFor,
  expectError,
  hasRaised,
  pythonNotebooks,
  scratchEnv,
} from "../false_alarms/corpus.ts";
import { code } from "../support/notebooks.ts";
import { PYTHON } from "../support/paths.ts";
import RECORD from "./record.py" with { type: "text" };

const SEED = `__import__("random").seed(0); __import__("numpy").random.seed(0)`;
const PATIENCE_MS = 300_000;

const scratch = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "notebench-script-exports-" }));
const env = { ...Deno.env.toObject(), ...scratchEnv(scratch), PYTHONHASHSEED: "0" };
const nbclient = spawn(PYTHON, [join(import.meta.dirname, "execute.py")], { env, stdio: ["pipe", "pipe", "ignore"] });
const answers = createInterface(nbclient.stdout)[Symbol.asyncIterator]();
const variablesIn = (folder) => JSON.parse(Deno.readTextFileSync(join(folder, "variables.json")));

/** The notebook as nbclient saves it and its variables, or else why it stopped. */
async function runNotebook(name, notebook) {
  const folder = emptyFolderFor(name, scratch);
  const path = join(folder, "n.ipynb");
  Deno.writeTextFileSync(path, JSON.stringify(notebook));
  nbclient.stdin.write(`${path}\n`);
  const { value: answer } = await answers.next();
  return answer === "ran" ? { saved: Deno.readFileSync(path), variables: variablesIn(folder) } : { stopped: answer };
}

/** A line for each way in which the script falls short of the notebook. */
async function faultsOfScript(name, notebook, { saved, variables }, omit) {
  const cwd = emptyFolderFor(name, scratch);
  Deno.writeTextFileSync(join(cwd, "n.py"), exportScript(parseNotebook(saved), omit));
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const { success, stderr } = await new Deno.Command(PYTHON, { args: ["n.py"], cwd, env, signal }).output();
  if (!success) return new TextDecoder().decode(stderr).trim().split("\n").slice(-6);
  const computed = variablesIn(cwd);
  const differing = Object.keys(variables).filter((key) => computed[key] !== variables[key]);
  if (differing.length === 0) return [];
  // Such as a time of day, in which two runs of the notebook differ too.
  const { variables: again = variables } = await runNotebook(name, notebook);
  return differing.filter((key) => again[key] === variables[key])
    .map((key) => `${key} is ${computed[key]?.slice(0, 200)}, not ${variables[key].slice(0, 200)}`);
}

const counts = { same: 0, warned: 0, differs: 0, "not runnable": 0 };
for (const [name, notebook] of pythonNotebooks()) {
  if (!name.includes(Deno.args[0] ?? "")) continue;
  codeCells(notebook).filter(hasRaised).forEach(expectError);
  notebook.cells = [code(SEED), ...notebook.cells, code(RECORD)].map((cell) => ({
    ...cell,
    source: textOf(cell.source),
  }));
  const ran = await runNotebook(name, notebook);
  let isWarned = false;
  const faults = ran.stopped ? [] : await faultsOfScript(name, notebook, ran, () => isWarned = true);
  const verdict = ran.stopped ? "not runnable" : faults.length === 0 ? "same" : isWarned ? "warned" : "differs";
  counts[verdict]++;
  const detail = ran.stopped ?? `${Object.keys(ran.variables).length} variables`;
  console.log([`${verdict}: ${name} (${detail})`, ...faults].join("\n    "));
}
console.log(Object.entries(counts).map(([verdict, count]) => `${count} ${verdict}`).join(", "));

nbclient.stdin.end();
Deno.removeSync(scratch, { recursive: true });
Deno.exit(counts.same > 0 && counts.differs === 0 ? 0 : 1);
