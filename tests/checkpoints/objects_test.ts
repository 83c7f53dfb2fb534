import assert from "node:assert/strict";
import { analyst } from "../staleness/rig.ts";
import { OBJECTS, SETUP } from "./objects.ts";
import { rewindTest } from "./rig.ts";

/** `deno task test:checkpoints` gives a Python that also has PyTorch and XGBoost. */
const python = Deno.env.get("NOTEBENCH_HEAVY_PYTHON");
const groups = python ? ["core", "heavy"] : ["core"];
const connect = python
  ? (box) => box.agent({ env: { NOTEBENCH_PYTHON: python, NOTEBENCH_STRICT_OBSERVER: "1" } })
  : analyst;
const kinds = groups.flatMap((group) => Object.entries(OBJECTS[group])).map(([title, [make, show]], at) => {
  const named = (code) => code?.replace(/(?<!['\w])x\b(?!')/g, `x${at}`);
  return { title, name: `x${at}`, make: named(make), show: named(show) };
});

rewindTest(`each of ${kinds.length} kinds of object is restored, or named as not`, async (notebook) => {
  const restorable = kinds.filter(({ show }) => show);
  const looks = restorable.map(({ show }) => `lambda: (${show})`).join(",\n");
  const code = `import json
def look(show):
    try: return repr(show())
    except Exception as error: return f"raises {error!r}"
json.dump([look(show) for show in [${looks}]], open('seen.json', 'w'))`;
  const look = async () => {
    assert.match(await notebook.call("run_code", { code }), /scratch \(ok/);
    return Object.fromEntries(
      JSON.parse(notebook.box.text("work/seen.json")).map((seen, at) => [restorable[at].title, seen]),
    );
  };
  const reply = await notebook.begin([
    groups.map((group) => SETUP[group]).join("\n"),
    ...kinds.map(({ make }) => make),
  ]);
  assert.doesNotMatch(reply, /\(error/);
  const expected = await look();
  assert.deepEqual(Object.entries(expected).filter(([, seen]) => seen.startsWith("raises")), []);

  const check = async (reply) => {
    const lost = /^Not restored: .*/m.exec(reply)?.[0] ?? assert.fail(reply);
    const titlesWhere = (test) => kinds.filter(test).map(({ title }) => title);
    assert.deepEqual(titlesWhere(({ name }) => lost.includes(` ${name} (`)), titlesWhere(({ show }) => !show), lost);
    assert.deepEqual(await look(), expected);
  };
  await notebook.call("run_code", { code: `del ${kinds.map(({ name }) => name)}` });
  await check(await notebook.rewind());

  await notebook.call("execute_cells", { cellIds: kinds.flatMap(({ show }, at) => show ? [] : `c${at + 1}`) });
  await notebook.crash();
  await check(await notebook.rewind());
}, connect);
