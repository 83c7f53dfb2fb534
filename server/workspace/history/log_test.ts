import assert from "node:assert/strict";
import { join } from "node:path";
import { appendRecord, LOG_LIMIT, moveLog, readRecords } from "./log.ts";
import { sweepHistory } from "./retention.ts";

const DAY_MS = 24 * 3600 * 1000;
const record = (fields = {}) => ({ who: "agent", what: "edit", time: new Date().toISOString(), ...fields });
const entriesIn = async (log) => (await readRecords(log)).map(({ entry }) => entry);

function logTest(name, body) {
  Deno.test(name, async () => {
    const folder = Deno.makeTempDirSync();
    await body(join(folder, "log.jsonl"), folder);
    Deno.removeSync(folder, { recursive: true });
  });
}

logTest("appendRecord numbers entries in turn, also when an older one goes on and writers race", async (log) => {
  await Promise.all([1, 2, 3].map(() => appendRecord(log, record())));
  await appendRecord(log, record({ entry: 1 }));
  await appendRecord(log, record());
  assert.deepEqual(await entriesIn(log), [1, 2, 3, 1, 4]);
  assert.match(Deno.readTextFileSync(log), /^\{"format":1,/);
});

logTest("appendRecord goes on after a line that a crash cut off", async (log) => {
  for (const _ of [1, 2]) await appendRecord(log, record());
  Deno.truncateSync(log, Deno.statSync(log).size - 9);
  await appendRecord(log, record());
  assert.deepEqual(await entriesIn(log), [1, 2]);
});

logTest("appendRecord leaves a log of a later format alone", async (log) => {
  Deno.writeTextFileSync(log, '{"format":2}\n');
  await assert.rejects(appendRecord(log, record()), /format 2/);
  await assert.rejects(readRecords(log), /format 2/);
  assert.equal(Deno.readTextFileSync(log), '{"format":2}\n');
});

logTest("appendRecord caps a log, but keeps a deletion for 30 days", async (log) => {
  const deletion = (days) =>
    record({ file: { deleted: "copy" }, time: new Date(Date.now() - days * DAY_MS).toISOString() });
  await appendRecord(log, deletion(31));
  await appendRecord(log, deletion(29));
  for (let count = 0; count < 70; count++) {
    await appendRecord(log, record({ what: "x".repeat(1e6) }));
    assert.ok(Deno.statSync(log).size <= LOG_LIMIT);
  }
  const [oldest, next, ...rest] = await entriesIn(log);
  assert.deepEqual([oldest, rest.at(-1)], [2, 72]);
  assert.ok(next > 30);
});

logTest("appendRecord keeps an entry larger than the cap through the next few", async (log) => {
  await appendRecord(log, record({ what: "x".repeat(LOG_LIMIT + 1) }));
  await appendRecord(log, record());
  assert.deepEqual(await entriesIn(log), [1, 2]);
});

logTest("moveLog keeps the history that the new name has already", async (log, folder) => {
  const other = join(folder, "other.jsonl");
  await appendRecord(other, record({ file: { deleted: "copy" } }));
  await appendRecord(log, record());
  await appendRecord(log, record({ undoes: 1 }));
  await moveLog(log, other);
  await appendRecord(other, record());
  assert.deepEqual((await readRecords(other)).map(({ entry, undoes }) => `${entry}/${undoes ?? ""}`), [
    "1/",
    "2/",
    "3/2",
    "4/",
  ]);
});

logTest("sweepHistory drops old deleted notebooks, and the oldest logs past the total", async (log, folder) => {
  const age = (path, days) => Deno.utimeSync(path, new Date(), new Date(Date.now() - days * DAY_MS));
  Deno.mkdirSync(join(folder, "deleted"));
  for (const days of [29, 31]) {
    Deno.writeTextFileSync(join(folder, "deleted", `${days}`), "");
    age(join(folder, "deleted", `${days}`), days);
  }
  const old = join(folder, "old.jsonl");
  await appendRecord(old, record({ what: "x".repeat(1000) }));
  await appendRecord(old, record({ file: { deleted: "29" } }));
  age(old, 1);
  await appendRecord(log, record());
  await sweepHistory(folder, 500);
  assert.deepEqual([...Deno.readDirSync(join(folder, "deleted"))].map(({ name }) => name), ["29"]);
  assert.deepEqual([await entriesIn(old), await entriesIn(log)], [[2], [1]]);
});

logTest("appendRecord keeps the cells of long records whole when it cuts a log back", async (log) => {
  const cells = [{ removed: `"entry":9,"time":"","cells":[${"x".repeat(3e6)}` }];
  for (let count = 0; count < 11; count++) {
    await appendRecord(log, {
      who: '"entry":1,"time":"","cells":[',
      what: "edit",
      entry: undefined,
      time: "now",
      cells,
    });
  }
  const records = await readRecords(log);
  assert.deepEqual(records.map(({ entry }) => entry), [2, 3, 4, 5, 6, 7, 8, 9, 10, 11]);
  assert.ok(records.every((kept) => kept.cells[0].removed === cells[0].removed));
});
