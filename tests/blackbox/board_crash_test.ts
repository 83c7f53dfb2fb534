import assert from "node:assert/strict";
import { WINDOWS } from "../../scripts/project.ts";
import { tryLock, tryLockFile } from "../../server/files/lock.ts";
import { isAlive, productTest, Sandbox, until } from "../support/product.ts";
import { assertClear, canvasOf, cardFor, filesIn, idsOf, MAIN, noteText, sha256 } from "./board_rig.ts";

const isLockFile = ({ name }) => name.endsWith(".lock");

/** A new host clears away temporary, lock and empty files in its own time, whoever its clients are. */
const finishedFilesIn = (box) =>
  Object.fromEntries(
    Object.entries(filesIn(box)).filter(([path, sum]) => !/\.(tmp|lock)$/.test(path) && sum !== sha256("")),
  );

productTest("two hosts that write to one board at once lose nothing", async (box) => {
  const other = new Sandbox();
  box.cleanUps.push(() => other.close());
  const agents = await Promise.all([box.agent(), other.agent({ root: box.root })]);
  const add = async (agent, at) => idsOf(await agent.call("canvas_add_note", { title: `Note ${at}` }))[0];
  const ids = await Promise.all(agents.flatMap((agent) => Array.from({ length: 15 }, (_, at) => add(agent, at))));
  assert.deepEqual(canvasOf(box).nodes.map(({ id }) => id).sort(), ids.toSorted());
  assertClear(canvasOf(box));
  for (const agent of agents) assert.equal((await agent.json("noteboard_query")).total, 30);
  assert.equal((await agents[0].json("noteboard_history")).total, 30);

  const { notes: [{ id, version }] } = await agents[0].json("noteboard_query");
  const race = agents.map((agent, at) => agent.try("noteboard_update", { notes: [{ id, version, body: `By ${at}` }] }));
  const replies = await Promise.all(race);
  assert.equal(replies.filter(({ text }) => text.startsWith("revision_conflict")).length, 1);
  const { notes: [{ body }] } = await agents[1].json("noteboard_query", { ids: [id] });
  assert.equal(body, `By ${replies.findIndex(({ isError }) => !isError)}`);
});

productTest("a host that is killed in a change of many files leaves all of it or none", async (box) => {
  const ids = Array.from({ length: 120 }, (_, at) => `n${at}`);
  for (const id of ids) box.write(`.noteboard/notes/${id}.md`, noteText(id, id));
  box.write(MAIN, { nodes: ids.map((id, at) => cardFor(id, at * 300, 0)), edges: [] });
  box.write(".noteboard/meta.json", { activeCanvas: "Main" });
  const before = filesIn(box);
  const [agent, reader] = await Promise.all([box.agent(), box.agent({ args: ["--read-only"] })]);
  const changes = {
    noteboard_update: {
      notes: ids.map((id) => ({ id, version: before[`.noteboard/notes/${id}.md`] })),
      addTags: ["zebra"],
      color: "blue",
    },
    noteboard_create: { notes: ids.map((title) => ({ title, tags: ["zebra"] })) },
  };
  for (const [name, args] of Object.entries(changes)) {
    await agent.call("noteboard_query");
    const { pid } = await box.status();
    // The canvas is written last, so a lock on it holds the change at the point where the notes are written.
    const canvas = Deno.openSync(box.path(MAIN));
    const lock = WINDOWS ? tryLockFile(box.path(MAIN)) : tryLock(box.path(MAIN), canvas);
    const watcher = Deno.watchFs(box.path(".noteboard/notes"));
    const call = agent.try(name, args);
    const written = new Set();
    call.then(() => written.size < 40 && watcher.close());
    for await (const { kind, paths } of watcher) {
      if (kind !== "access") paths.filter((path) => path.endsWith(".md")).forEach((path) => written.add(path));
      if (written.size >= 40) break;
    }
    Deno.kill(pid, "SIGKILL");
    await until(() => !isAlive(pid));
    lock.release();
    canvas.close();
    assert.ok((await call).isError);
    const torn = finishedFilesIn(box);
    await reader.noticeHostLoss();
    assert.notDeepEqual(torn, before);

    const seen = async (
      who,
    ) => [(await who.json("noteboard_query")).total, (await who.json("noteboard_query", { query: "zebra" })).total];
    assert.deepEqual([await seen(reader), finishedFilesIn(box)], [[120, 0], torn]);
    assert.deepEqual(await seen(agent), [120, 0]);
    await until(() => !Array.from(Deno.readDirSync(box.path(".noteboard/notes"))).some(isLockFile));
    assert.deepEqual(filesIn(box), before);
    assert.equal((await agent.json("noteboard_history")).total, 0);
  }

  // One that is killed after history has the change leaves a journal too, which must not undo it.
  await agent.call("noteboard_update", changes.noteboard_update);
  const done = filesIn(box);
  const { transaction } = JSON.parse(box.text(".noteboard/history/notebench/log.jsonl").trim().split("\n").at(-1));
  box.write(".noteboard/history/notebench/journal", {
    id: transaction,
    files: [{ key: MAIN, before: btoa("{}"), afterVersion: done[MAIN] }],
  });
  assert.equal((await agent.json("noteboard_query", { query: "zebra" })).total, 120);
  assert.deepEqual(filesIn(box), done);
});
