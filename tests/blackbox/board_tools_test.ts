import assert from "node:assert/strict";
import { markdown, notebook } from "../support/notebooks.ts";
import { productTest, until } from "../support/product.ts";
import { Service } from "../support/service.ts";
import * as rig from "./board_rig.ts";

const { assertClear, boardTest, canvasOf, entryOf, filesIn, frontMatterOf, idsOf, MAIN, nodeOf, sha256 } = rig;

productTest("the board's tools and workflows appear with its first note, and not before", async (box) => {
  const agent = await box.agent();
  const notices = [];
  agent.client.fallbackNotificationHandler = ({ method }) => notices.push(method);
  const boardTools = async (who) =>
    (await who.client.listTools()).tools.filter(({ name }) => /^canvas|^noteboard/.test(name));
  const [only, ...others] = await boardTools(agent);
  assert.deepEqual([only.name, others], ["canvas_add_note", []]);
  assert.ok(JSON.stringify(only).length < 750, `${JSON.stringify(only).length} bytes`);

  assert.match(await agent.call("noteboard_query"), /^0 notes/);
  assert.match(await agent.call("noteboard_history"), /no history/);
  await agent.refused("invalid_arguments", "canvas_add_note", {});
  await agent.refused("invalid_arguments", "canvas_add_note", { title: "a", source: { url: "javascript:alert(1)" } });
  await agent.refused("not_found", "canvas_add_note", { title: "a", derivedFrom: ["nobody"] });
  await agent.refused("not_found", "canvas_add_note", { title: "a", canvas: "../../x" });
  assert.deepEqual([...Deno.readDirSync(box.root)], []);

  const [id] = idsOf(await agent.call("canvas_add_note", { title: "First", body: "Text", tags: ["a"] }));
  await until(() => notices.includes("notifications/tools/list_changed"));
  assert.equal((await boardTools(agent)).length, 10);
  const { notes: [{ path, created, version }] } = await agent.json("noteboard_query", { ids: [id] });
  assert.equal(path, `.noteboard/notes/${created.slice(0, 10)}-First-${id}.md`);
  assert.equal(version, sha256(box.text(path)));
  const written = { type: "note", id, title: "First", color: "yellow", tags: ["a"], created, derivedFrom: [] };
  assert.deepEqual(frontMatterOf(box.text(path)), written);
  assert.deepEqual(canvasOf(box), {
    nodes: [{ ...rig.cardFor(id, 0, 0), text: `[[${path.slice(0, -3)}]]` }],
    edges: [],
  });
  assert.deepEqual(JSON.parse(box.text(".noteboard/meta.json")), { activeCanvas: "Main" });

  const names = (await agent.client.listPrompts()).prompts.map(({ name }) => name).slice(1);
  assert.deepEqual(
    names,
    ["extract", "organize", "compare", "actions", "synthesize"].map((name) => `noteboard-${name}`),
  );
  for (const name of names) {
    assert.match((await agent.client.getPrompt({ name })).messages[0].content.text, /noteboard_query/);
  }

  const reader = await box.agent({ args: ["--read-only"] });
  assert.deepEqual((await boardTools(reader)).map(({ name }) => name).sort(), ["noteboard_history", "noteboard_query"]);
  await reader.refused("read_only", "canvas_add_note", { title: "No" });
});

productTest("over HTTP, the first note's author and the other clients all hear of the board's tools", async (box) => {
  const service = await Service.start(box);
  const [author, other] = [await service.agent(), await service.agent()];
  const told = new Set();
  for (const agent of [author, other]) {
    await agent.client.listTools();
    agent.client.fallbackNotificationHandler = ({ method }) => /tools.list_changed/.test(method) && told.add(agent);
  }
  await author.call("canvas_add_note", { title: "First" });
  await until(() => told.has(author));
  await until(async () => await other.call("list_notebooks") && told.has(other));
});

boardTest("notes are created, found, changed and restored", async ({ box, agent }) => {
  const notes = [
    { title: "Prices", body: "Rents rose.\n", tags: ["housing"], source: { seq: 6 } },
    { title: "Wages", body: "Flat, unlike prices", source: { path: "a.txt", startLine: 1, endLine: 2 } },
    { title: " Prices ", body: "Rents rose." },
  ];
  const source = { sessionId: "s", seq: 4, label: "Chat", text: "Line one\nline two" };
  const created = await agent.call("noteboard_create", { notes, source, deduplicate: true });
  const [prices, wages] = idsOf(created);
  assert.match(created, new RegExp(`Created 2 notes[^]*index 2: a duplicate of id=${prices}`));
  assert.match(await agent.call("noteboard_create", { notes, deduplicate: true }), /Created 0 notes[^]*Nothing had/);
  await agent.refused("invalid_arguments", "noteboard_create", { notes: Array(201).fill(notes[0]) });

  const found = async (query) => idsOf(await agent.call("noteboard_query", { query }));
  assert.deepEqual(await found("PRICES"), [prices, wages]);
  assert.deepEqual(await found("housing rents"), [prices]);
  assert.deepEqual(await found("housing flat"), []);
  const read = await agent.json("noteboard_query", { ids: [prices, wages] });
  assert.deepEqual(read.notes.map((note) => note.source), [{ ...source, seq: 6 }, notes[1].source]);
  assert.equal(read.canvasVersion, sha256(box.text(MAIN)));

  await agent.call("noteboard_save_as", { name: "第二" });
  await agent.refused("already_exists", "noteboard_save_as", { name: "main" });
  for (const name of ["../x", "a/b", "", ".x", "NUL"]) {
    await agent.refused("invalid_arguments", "noteboard_save_as", { name });
  }
  const second = ".noteboard/canvases/第二.canvas";
  const before = filesIn(box);
  const both = read.notes.map(({ id, version }) => ({ id, version }));
  await agent.refused("revision_conflict", "noteboard_update", {
    notes: [both[0], { id: wages, version: "" }],
    color: "blue",
  });
  assert.deepEqual(filesIn(box), before);
  const updated = await agent.call("noteboard_update", { notes: both, color: "gray", addTags: ["seen"] });
  assert.ok(updated.endsWith(`"Main", canvasVersion=${sha256(box.text(MAIN)).slice(0, 12)}.`), updated);
  const recoloured = entryOf(updated);
  for (const path of [MAIN, second]) assert.equal("color" in nodeOf(box, wages, path), false);
  await agent.refused("revision_conflict", "noteboard_update", { notes: both, color: "blue" });
  const shown = await agent.call("noteboard_history", { entry: recoloured });
  assert.match(
    shown,
    /http-agent: edited 2 notes[^]*-color: yellow\n\+color: gray\n tags:\n {3}- housing\n\+ {2}- seen/,
  );

  const removed = entryOf(await agent.call("noteboard_remove", { ids: [wages], canvas: "第二" }));
  assert.deepEqual([canvasOf(box, second).nodes.length, canvasOf(box).nodes.length], [1, 2]);
  assert.match(
    await agent.refused("revision_conflict", "noteboard_restore", { entry: recoloured }),
    /第二.canvas changed/,
  );
  await agent.call("noteboard_restore", { entry: removed });
  await agent.call("noteboard_restore", { entry: recoloured });
  assert.deepEqual(filesIn(box), before);
  await agent.refused("revision_conflict", "noteboard_restore", { entry: recoloured });

  await agent.call("noteboard_remove", { ids: [wages] });
  await agent.call("noteboard_add", { ids: [wages, prices] });
  assert.deepEqual(canvasOf(box).nodes.map(({ id }) => id), [prices, wages]);

  const body = 'A "long" line of text.\n'.repeat(2_000);
  const [long] = idsOf(await agent.call("canvas_add_note", { title: "Long", body }));
  let whole = "";
  for (let next = { ids: [long] }; next;) {
    const text = await agent.call("noteboard_query", { ...next, responseFormat: "json" });
    assert.ok(text.length < 21_000);
    const [note] = JSON.parse(text).notes;
    [whole, next] = [whole + note.body, note.next];
  }
  assert.equal(whole, body);
});

boardTest("layouts keep sizes and order, and avoid other objects", async ({ box, agent, person }) => {
  const fixed = [
    { id: "text", type: "text", text: "Mine", x: 300, y: 0, width: 200, height: 500 },
    { id: "group", type: "group", x: 0, y: 700, width: 900, height: 300 },
  ];
  box.write(MAIN, { nodes: fixed });
  const tags = ["b", "a", undefined, "b", "a", "b", "a"];
  const notes = tags.map((tag, at) => ({
    title: `N${at}`,
    body: "word ".repeat(at * 30),
    tags: tag ? [tag, "x"] : [],
  }));
  const ids = idsOf(await agent.call("noteboard_create", { notes }));
  const sizes = () => ids.map((id) => [nodeOf(box, id).width, nodeOf(box, id).height]);
  const firstSizes = sizes();
  const layOut = async (action, more = {}) => {
    await agent.call("noteboard_layout", { action, canvasVersion: sha256(box.text(MAIN)), ...more });
    assertClear(canvasOf(box));
    assert.deepEqual([sizes(), canvasOf(box).nodes.slice(0, 2)], [firstSizes, fixed]);
    return (more.ids ?? ids).map((id) => nodeOf(box, id));
  };
  const distinct = (cards, value) => new Set(cards.map(value)).size;
  await agent.refused("revision_conflict", "noteboard_layout", { action: "rearrange", canvasVersion: "0".repeat(64) });

  const ordered = await layOut("ordered", { ids: ids.toReversed() });
  assert.deepEqual(ordered.toSorted((a, b) => a.y - b.y || a.x - b.x), ordered);
  assert.deepEqual([distinct(ordered, ({ x }) => x), distinct(ordered, ({ y }) => y)], [3, 3]);
  assert.equal(distinct(await layOut("align", { side: "right" }), ({ x, width }) => x + width), 1);
  assert.equal(distinct(await layOut("align", { side: "top" }), ({ y }) => y), 1);
  const row = (await layOut("distribute")).sort((a, b) => a.x - b.x);
  const gaps = row.slice(1).map(({ x }, at) => x - row[at].x - row[at].width);
  assert.ok(Math.max(...gaps) - Math.min(...gaps) <= 1, String(gaps));

  const cards = await layOut("rearrange");
  const heading = nodeOf(box, "tag:a");
  assert.deepEqual([heading.text, heading.noteboard], ["a", { kind: "heading", sourceTag: "a" }]);
  cards.forEach(({ x, y }, at) =>
    assert.ok(x >= nodeOf(box, `tag:${tags[at] ?? ""}`).x && y > nodeOf(box, `tag:${tags[at] ?? ""}`).y)
  );
  const arranged = box.text(MAIN);
  await layOut("rearrange");
  assert.equal(box.text(MAIN), arranged);

  await person("board_edit_canvas", { nodes: [{ id: "tag:a", x: -900 }] });
  await layOut("rearrange");
  assert.deepEqual(nodeOf(box, "tag:a"), { ...heading, x: -900, noteboard: { kind: "text", sourceTag: "a" } });
  assert.equal(canvasOf(box).nodes.filter(({ noteboard }) => noteboard?.kind === "heading").length, 3);
});

productTest("a pin of a formula takes along what other cells define", async (box) => {
  const tex = String.raw;
  const sources = [tex`$\def\R{\mathbb{R}}$`, tex`$x \in \R$ by \eqref{a}`, tex`$$x \tag{4} \label{a}$$`];
  const path = box.write("n.ipynb", notebook(sources.map((source) => markdown(source))));
  const agent = await box.agent();
  const [, file] = / in (\S+\.md)/.exec(await agent.call("canvas_add_note", { notebook: path, cellId: "c1" }));
  assert.ok(box.text(file).includes(`${sources[0]}\n\n${tex`$x \in \R$ by (4)`}\n`), box.text(file));
});
