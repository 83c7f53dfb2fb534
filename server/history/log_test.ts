import assert from "node:assert/strict";
import { join } from "node:path";
import { Attachment, attachmentFolder, readKept } from "./attachments.ts";
import { dropAllOutputs, LOG_LIMIT } from "./compaction.ts";
import { appendRecord, editLog, moveLog, readRecords } from "./log.ts";
import { sweepHistory } from "./retention.ts";

const DAY_MS = 24 * 3600 * 1000;
const record = (fields = {}) => ({ who: "agent", what: "edit", time: new Date().toISOString(), ...fields });
const entriesIn = async (log) => (await readRecords(log)).map(({ entry }) => entry);

const outputsRecord = (outputs) => ({ before: { outputs }, after: { outputs: "" } });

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
  const later = join(folder, "later.jsonl");
  Deno.writeTextFileSync(later, '{"format":2}\n'.padEnd(600));
  age(later, 0.5);
  await appendRecord(log, record());
  await sweepHistory(folder, 500);
  assert.equal(Deno.statSync(later).size, 600);
  assert.deepEqual([...Deno.readDirSync(join(folder, "deleted"))].map(({ name }) => name), ["29"]);
  assert.deepEqual([await entriesIn(old), await entriesIn(log)], [[2], [1]]);
});

logTest("attachments count towards the cap, move with their entries and go with them", async (log, folder) => {
  const filesOf = (log) => [...Deno.readDirSync(attachmentFolder(log))].length;
  for (let entry = 1; entry <= 11; entry++) {
    const attachment = new Attachment();
    const cells = [20_000, 3e6].map((size) => outputsRecord(attachment.keep(new Uint8Array(size).fill(entry))));
    await appendRecord(log, record({ cells }), { attachment });
    // As a process leaves it that is killed before it writes its line.
    if (entry === 1) await new Attachment().write(log);
  }
  assert.deepEqual(await entriesIn(log), [2, 3, 4, 5, 6, 7, 8, 9, 10, 11]);
  assert.ok(filesOf(log) === 10 && Deno.statSync(log).size < 5_000);

  const other = join(folder, "other.jsonl");
  await moveLog(log, other);
  assert.deepEqual([...Deno.readDirSync(folder)].map(({ name }) => name).sort(), [
    "other.jsonl",
    "other.jsonl.attached",
  ]);
  const [{ cells: [small, large], attachment }] = await readRecords(other);
  assert.deepEqual(await readKept(other, large.before.outputs), new Uint8Array(3e6).fill(2));
  Deno.truncateSync(join(attachmentFolder(other), attachment.name), 20_001);
  assert.equal((await readKept(other, small.before.outputs)).length, 20_000);
  await assert.rejects(readKept(other, large.before.outputs), { code: "not_found" });
  Deno.truncateSync(join(attachmentFolder(other), attachment.name), attachment.size);
  await assert.rejects(readKept(other, large.before.outputs), { code: "not_found" });

  await sweepHistory(folder, 1e6);
  assert.deepEqual([filesOf(other), await entriesIn(other)], [0, [11]]);
  await sweepHistory(folder, 1);
  assert.deepEqual([...Deno.readDirSync(folder)], []);
});

logTest("cutting a log back removes nothing through a link", async (log, folder) => {
  Deno.mkdirSync(join(folder, "mine"));
  Deno.writeTextFileSync(join(folder, "mine", "data"), "kept");
  Deno.symlinkSync(join(folder, "mine"), attachmentFolder(log));
  for (let count = 0; count < 10; count++) await appendRecord(log, record(), { select: () => new Set([9, 10]) });
  assert.deepEqual([await entriesIn(log), Deno.readTextFileSync(join(folder, "mine", "data"))], [[9, 10], "kept"]);
});

logTest("many small runs push out other runs, and no source", async (log) => {
  const edit = { source: { at: 0, line: 1, before: "old", after: "new" } };
  await appendRecord(log, record({ cells: [edit] }));
  const cells = Array(100).fill(outputsRecord("x".repeat(10_000)));
  for (let count = 0; count < 33; count++) await appendRecord(log, record({ cells }));
  const [first, second] = await readRecords(log);
  assert.deepEqual([first.cells, second.entry > 10], [[edit], true]);
});

logTest("a run's outputs are kept while its process lives and has begun no other", async (log) => {
  const ended = new Deno.Command(Deno.execPath(), { args: ["--version"], stdout: "null" }).spawn();
  await ended.status;
  const cells = [outputsRecord("[]")];
  for (const pid of [ended.pid, Deno.pid, Deno.pid, undefined]) await appendRecord(log, record({ cells, pid }));
  await editLog(log, (lines) => dropAllOutputs(log, lines));
  assert.deepEqual((await readRecords(log)).map(({ entry, cells }) => [entry, cells[0].before]), [
    [3, { outputs: "[]" }],
    [4, {}],
  ]);
});
