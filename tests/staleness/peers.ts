/** Puts the cases in kinds/ through ipyflow and marimo, and prints how many end as a run from the top does. */
import { join } from "node:path";
import { Sandbox } from "../support/product.ts";
import { KINDS } from "./kinds/mod.ts";
import { Oracle } from "./rig.ts";

const [python] = Deno.args;
const box = new Sandbox();
const oracle = new Oracle(box, ["pandas", "polars", "duckdb", "matplotlib.pyplot"]);
const env = {
  HOME: box.folder,
  IPYTHONDIR: join(box.folder, "ipython"),
  MPLBACKEND: "agg",
  MARIMO_SKIP_UPDATE_CHECK: "1",
};

function folderWith(name, files) {
  Deno.mkdirSync(box.path(name));
  for (const [file, text] of Object.entries(files)) box.write(`${name}/${file}`, text);
  return box.path(name);
}

const only = new RegExp(Deno.env.get("NOTEBENCH_KINDS") ?? "");
// The others have no right result, only a right warning.
const cases = Object.entries(KINDS).filter(([name, { caveats, missing }]) => !caveats && !missing && only.test(name));
const outcomes = { ipyflow: [], marimo: [] };
for (const [at, [name, kind]] of cases.entries()) {
  const cells = kind.cells.map((source, at) => kind.edit?.[at] === undefined ? source : kind.edit[at]).filter(Boolean);
  const expected = await oracle.run(folderWith(`top${at}`, { ...kind.files, ...kind.write }), cells);
  for (const [peer, list] of Object.entries(outcomes)) {
    const args = [join(import.meta.dirname, "peer.py"), peer, JSON.stringify(kind)];
    const cwd = folderWith(`${peer}${at}`, kind.files ?? {});
    const { stdout, stderr, success } = await new Deno.Command(python, { args, cwd, env }).output();
    if (!success) throw new Error(`${peer}, ${name}: ${new TextDecoder().decode(stderr)}`);
    const texts = JSON.parse(new TextDecoder().decode(stdout));
    const isRight = texts?.every((text, at) => text === expected[at].text);
    list.push(!texts ? "cannot express" : isRight ? "right" : "wrong");
  }
  console.log(`${name}: ${Object.entries(outcomes).map(([peer, list]) => `${peer} ${list.at(-1)}`).join(", ")}`);
}
for (const [peer, list] of Object.entries(outcomes)) {
  const counts = Map.groupBy(list, String).entries().map(([outcome, { length }]) => `${length} ${outcome}`);
  console.log(`${peer}: ${[...counts].join(", ")}`);
}
await box.agent();
await box.close();
