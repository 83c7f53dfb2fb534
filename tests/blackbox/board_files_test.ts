import assert from "node:assert/strict";
import { join } from "node:path";
import * as rig from "./board_rig.ts";

const { assertClear, boardTest, canvasOf, cardFor, entryOf, filesIn, frontMatterOf, idsOf, MAIN, nodeOf, noteText } =
  rig;
const CORPUS = Deno.env.get("NOTEBENCH_CORPUS");

boardTest("a note with quotes and Chinese leaves the rest of a canvas alone, and fits its text", async (t) => {
  const { box, agent, person } = t;
  const old = `{"metadata": {"n": 12345678901234567890, "f": 1.0}, "nodes": [
  {"id": "g", "type": "group", "x": -20, "y": -20, "width": 700, "height": 300, "label": "Caf\\u00e9", "mine": [1.50]},
  {"id": "t", "type": "text", "text": "Hi", "x": 0, "y": 0, "width": 100, "height": 60}
], "edges": [{"id": "e", "fromNode": "g", "toNode": "t", "style": "dotted"}]}`;
  box.write(MAIN, old);
  const add = async (title, body) => idsOf(await agent.call("canvas_add_note", { title, body }))[0];
  const id = await add('公司的"外交官"', "第一行\n第二行");
  const added = nodeOf(box, id);
  assert.equal(box.text(MAIN).replace(`,\n  ${JSON.stringify(added)}`, ""), old);
  assert.deepEqual([added.width, added.height], [260, 180]);
  const [latin, chinese] = [
    nodeOf(box, await add("a", "n".repeat(150))),
    nodeOf(box, await add("a", "字".repeat(150))),
  ];
  assert.ok(chinese.height >= 150 * 13 / chinese.width * 20 + 50 && chinese.height > latin.height);
  assertClear(canvasOf(box), [id, latin.id, chinese.id]);
  await person.refused("not_found", "board_edit_canvas", { edges: [{ id: "f", fromNode: id, toNode: "missing" }] });

  const titles = [
    "../../../up",
    "C:\\a\\b",
    "a: b # c",
    "x\n---\nid: y",
    "0012",
    "no",
    "]] [[",
    "\0",
    "😀".repeat(200),
    "*a",
  ];
  for (const title of titles) {
    const { note } = await person("canvas_add_note", { title, body: "---\nbody", tags: [title] });
    assert.match(note.path, /^\.noteboard\/notes\/[\p{L}\d-]+\.md$/u);
    const { title: stored, tags } = frontMatterOf(box.text(note.path));
    assert.deepEqual([stored, tags, note.body], [title, [title], "---\nbody"]);
    assert.equal(nodeOf(box, note.id).text, `[[${note.path.slice(0, -3)}]]`);
  }
  assert.deepEqual([...Deno.readDirSync(box.root)].map(({ name }) => name), [".noteboard"]);
});

boardTest("files as people and the dsh-noteboard plugin save them open, and survive an edit", async (t) => {
  const { box, agent, person } = t;
  const typed =
    "\uFEFF---\n# Mine\nid: 0012\ntitle: 会议记录  # kept\ntags: 想法\nrate:   1.50\ncolor: Blue\n---\n正文\n"
      .replaceAll("\n", "\r\n");
  box.write(".noteboard/notes/typed.md", typed);
  const plugins = "---\ntype: note\ncolor: pink\ntags:\n  - a # first\n  - 2024\nid: 1e10\ntitle: Old\n" +
    'created: 2026-01-02T03:04:05.000Z\nsource:\n  sessionId: s\n  seq: "7"\nderivedFrom:\n  - 0012\n---\nText';
  box.write(".noteboard/notes/old.md", plugins);
  box.write(".noteboard/notes/old copy.md", plugins);
  box.write(".noteboard/notes/bad.md", "---\nid: x\ntitle: [\n---\n");
  box.write(".noteboard/notes/latin1.md", new Uint8Array([0x2d, 0xe9]));
  box.write(".noteboard/meta.json", { activeCanvas: "旧", other: 1 });
  const { noteboard: _, ...card } = { ...cardFor("1e10", 0, 50), text: "[[.noteboard/notes/old]]", color: "1" };
  const heading = { id: "tag:a", type: "text", text: "# a", x: 0, y: 0, width: 260, height: 30 };
  const oldCanvas = box.write(".noteboard/canvases/旧.canvas", { nodes: [card, heading], edges: [], groups: [] });
  box.write(".noteboard/canvases/旧.backup.json", "{}");
  box.write(".noteboard/canvases/Bad.canvas", "{");
  const theirs = box.write(".noteboard/history/1.json", { id: "1", status: "pending", files: [] });

  const untouched = filesIn(box, ".noteboard", { history: true });
  const view = await person("board_read");
  await agent.call("noteboard_history");
  assert.match(
    await agent.call("noteboard_query"),
    /^2 notes[^]*bad.md\. Its front matter is not valid YAML at line \d/,
  );
  assert.deepEqual(filesIn(box, ".noteboard", { history: true }), untouched);
  assert.deepEqual(view.broken.map(({ path }) => path.split("/").at(-1)).sort(), [
    "Bad.canvas",
    "bad.md",
    "latin1.md",
    "old copy.md",
  ]);
  assert.deepEqual(view.nodes.map(({ noteboard }) => noteboard), [{ kind: "note" }, {
    kind: "heading",
    sourceTag: "a",
  }]);
  const [old, mine] = view.notes;
  assert.deepEqual([old.id, old.tags, old.source, old.derivedFrom], [
    "1e10",
    ["a", "2024"],
    { sessionId: "s", seq: 7 },
    ["0012"],
  ]);
  assert.deepEqual([mine.id, mine.title, mine.tags, mine.color, mine.body, mine.unplaced], [
    "0012",
    "会议记录",
    ["想法"],
    "blue",
    "正文\n",
    true,
  ]);
  await person.refused("invalid_file", "canvas_add_note", { title: "a", canvas: "Bad" });

  const notes = [{ id: "0012", version: mine.version, title: "新", body: "一\n二\n" }, {
    id: "1e10",
    version: old.version,
    color: "green",
  }];
  const entry = entryOf(await agent.call("noteboard_update", { notes, addTags: ["z"] }));
  assert.equal(
    box.text(mine.path),
    typed.replace("会议记录  #", "新 #").replace(" 想法", "\r\n  - 想法\r\n  - z").replace("正文", "一\r\n二"),
  );
  assert.equal(box.text(old.path), plugins.replace("pink", "green").replace("- 2024\n", '- "2024"\n  - z\n'));
  assert.deepEqual(canvasOf(box, oldCanvas), { nodes: [{ ...card, color: "4" }, heading], edges: [], groups: [] });
  await agent.call("noteboard_restore", { entry });
  assert.deepEqual({ ...filesIn(box), [theirs]: rig.sha256(box.text(theirs)) }, untouched);
});

boardTest("links and journals in a cloned board lead nowhere outside it", async ({ box, agent }) => {
  const outside = join(box.folder, "outside");
  Deno.mkdirSync(outside);
  Deno.writeTextFileSync(join(outside, "secret.md"), noteText("s", "Secret"));
  box.write("script.sh", noteText("t", "Script"));
  box.write("docs/linked.md", noteText("l", "Linked"));
  box.write(".noteboard/notes/plain.md", noteText("p", "Plain"));
  const link = (target, name) => Deno.symlinkSync(target, box.path(`.noteboard/${name}`));
  link(join(outside, "secret.md"), "notes/a.md");
  link(box.path("script.sh"), "notes/b.md");
  link(box.path("docs/linked.md"), "notes/c.md");
  const files = ["planted.txt", ".noteboard/../planted.md", ".noteboard/notes/../../planted.md"];
  box.write(".noteboard/history/notebench/journal", { id: "x", files: files.map((key) => ({ key, before: "aGk=" })) });
  const { notes, broken } = await agent.json("noteboard_query");
  assert.deepEqual([notes.map(({ id }) => id).sort(), broken.length], [["l", "p"], 2]);
  assert.deepEqual([...Deno.readDirSync(box.root)].map(({ name }) => name).sort(), [".noteboard", "docs", "script.sh"]);
  await agent.call("noteboard_update", {
    notes: [{ id: "l", version: notes.find(({ id }) => id === "l").version, body: "New" }],
  });
  assert.equal(box.text("docs/linked.md"), noteText("l", "Linked", "New"));

  // History is written last, so a change fails here with all its files in place.
  const [before, log] = [filesIn(box), box.path(".noteboard/history/notebench/log.jsonl")];
  Deno.removeSync(log);
  Deno.symlinkSync(box.path("script.sh"), log);
  await agent.refused("invalid_file", "canvas_add_note", { title: "Taken back" });
  assert.deepEqual([filesIn(box), box.text("script.sh")], [before, noteText("t", "Script")]);

  for (const name of ["history", "canvases", "notes", ""]) {
    const path = box.path(`.noteboard/${name}`).replace(/\/$/, "");
    Deno.renameSync(path, box.path("aside"));
    Deno.symlinkSync(outside, path);
    await agent.refused("outside_root", "canvas_add_note", { title: "Out" });
    Deno.removeSync(path);
    Deno.renameSync(box.path("aside"), path);
  }
  assert.equal([...Deno.readDirSync(outside)].length, 1);
});

boardTest("no edit by another program is missed in a large folder", async ({ box, agent, service }) => {
  const write = (at, word) => box.write(`.noteboard/notes/${at}.md`, noteText(`n${at}`, "Note", word));
  const count = async (query) => (await agent.json("noteboard_query", { query })).total;
  const fill = (word) => Array.from({ length: 250 }, (_, at) => write(at, word));
  fill("first");
  assert.equal(await count("first"), 250);
  // The system has one watch for a folder, however many listeners in the host share it.
  const events = await service.events("board=");
  await events(({ reset }) => reset);
  events.close();
  for (let round = 10; round < 40; round++) {
    const path = box.path(write(7, `wrd${round}`));
    Deno.utimeSync(path, 1, 1);
    assert.equal(await count(`wrd${round}`), 1);
  }
  // A write to these makes no event in the folder.
  const writeOutside = (id, word) => box.path(box.write(`${id}.md`, noteText(id, "Note", word)));
  Deno.symlinkSync(writeOutside("soft", "before"), box.path(".noteboard/notes/soft.md"));
  Deno.linkSync(writeOutside("hard", "before"), box.path(".noteboard/notes/硬.md"));
  assert.equal(await count("before"), 2);
  for (const id of ["soft", "hard"]) writeOutside(id, "behind");
  assert.equal(await count("behind"), 2);
  for (const word of ["again", "third"]) fill(word);
  assert.equal(await count("third"), 250);
  Deno.renameSync(box.path(".noteboard"), box.path("moved"));
  fill("fresh");
  assert.equal(await count("fresh"), 250);
  Deno.removeSync(box.path(".noteboard/notes"), { recursive: true });
  write(1, "alone");
  assert.deepEqual([await count(""), await count("alone")], [1, 1]);
});

boardTest("the JSON Canvas sample keeps its tabs, groups and edges", async ({ box, agent, person }) => {
  const sample = Deno.readTextFileSync(join(CORPUS, "jsoncanvas", "sample.canvas"));
  box.write(MAIN, sample);
  box.write("readme.md", "# Read me");
  const [id] = idsOf(await agent.call("canvas_add_note", { title: "New" }));
  assertClear(canvasOf(box), [id]);
  assert.equal(box.text(MAIN).replace(`,\n\t\t${JSON.stringify(nodeOf(box, id))}`, ""), sample);
  await agent.call("noteboard_remove", { ids: [id] });
  await person("board_edit_canvas", { nodes: [{ id: "754a8ef995f366bc", x: -333 }] });
  assert.equal(box.text(MAIN), sample.replace('"x":-300', '"x":-333'));
  assert.deepEqual(await person("board_read_file", { nodeId: "8132d4d894c80022" }), { text: "# Read me" });
  await person.refused("not_found", "board_read_file", { nodeId: "7efdbbe0c4742315" });
}, { ignore: !CORPUS });
