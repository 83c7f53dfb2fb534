import assert from "node:assert/strict";
import { code, markdown, notebook } from "../support/notebooks.ts";
import { idsIn, until } from "../support/product.ts";
import { boardTest, canvasOf, filesIn, idsOf, MAIN, nodeOf, noteText, replaceFile } from "./board_rig.ts";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const text = (id, x) => ({ id, type: "text", text: id, x, y: 0, width: 100, height: 50 });

boardTest("a page hears differences, and its edits and undos merge with those of others", async (t) => {
  const { box, service, agent, person } = t;
  const events = await service.events("board=");
  const first = await events(({ type }) => type === "board");
  assert.deepEqual([first.reset, first.canvas, first.nodes.set, first.settings.wheel], [true, "Main", [], "pan"]);

  const edge = { id: "e", fromNode: "a", toNode: "b", label: "to" };
  await person("board_edit_canvas", { nodes: [text("a", 0.4), text("b", 200)], edges: [edge] });
  const start = box.text(MAIN);
  await person("board_edit_canvas", { nodes: [{ id: "g", type: "group", x: 0, y: 900, width: 900, height: 900 }] });
  assert.deepEqual(canvasOf(box).nodes.map(({ id }) => id), ["g", "a", "b"]);
  await person("board_undo");
  assert.equal(box.text(MAIN), start);
  await person("board_edit_canvas", {
    nodes: [{ id: "b", y: 77 }, { id: "gone", x: 1 }],
    edges: [{ id: "e", unset: ["label"] }],
  });
  await person("board_edit_canvas", { removeNodes: ["a"] });
  assert.deepEqual(canvasOf(box), { nodes: [{ ...text("b", 200), y: 77 }], edges: [] });
  await person.refused("invalid_arguments", "board_edit_canvas", { nodes: [{ id: "b", x: "left" }] });
  await person.refused("invalid_arguments", "board_edit_canvas", { nodes: [{ id: "b", unset: ["x"] }] });

  const [id] = idsOf(await agent.call("canvas_add_note", { title: "Agent's" }));
  await service.api("board_edit_canvas", { nodes: [{ id: "b", color: "2" }] });
  const card = nodeOf(box, id);
  for (const redo of [false, false, true, false]) assert.ok((await person("board_undo", { redo })).undid);
  assert.deepEqual(canvasOf(box), { nodes: [text("a", 0), { ...text("b", 200), color: "2" }, card], edges: [edge] });

  await person("board_edit_canvas", { nodes: [{ id: "a", x: 5 }] });
  await events(({ nodes }) => nodes?.set.some(({ x }) => x === 5));
  replaceFile(box, MAIN, box.text(MAIN).replace('"x": 5,', '"x": 6,'));
  const moved = await events(({ nodes }) => nodes);
  assert.deepEqual(moved, {
    type: "board",
    watched: "",
    canvasVersion: moved.canvasVersion,
    nodes: { set: [text("a", 6)], removed: [] },
  });
  box.write(".noteboard/notes/typed.md", noteText("typed", "Typed"));
  const { notes: { set: [typed] } } = await events(({ notes }) => notes);
  assert.deepEqual([typed.id, typed.unplaced], ["typed", true]);
  await person("board_place_notes", { ids: ["typed"], at: { x: -960, y: 48 } });
  assert.equal((await events(({ notes }) => notes)).notes.set[0].unplaced, undefined);
  assert.deepEqual([nodeOf(box, "typed").x, nodeOf(box, "typed").y], [-960, 48]);

  const before = filesIn(box);
  await person("board_delete_notes", { notes: [{ id: "typed", version: typed.version }] });
  assert.deepEqual((await events(({ notes }) => notes)).notes.removed, ["typed"]);
  assert.equal(nodeOf(box, "typed"), undefined);
  await person("board_undo");
  assert.deepEqual(filesIn(box), before);
  await person("noteboard_update", { notes: [{ id: "typed", version: typed.version, body: "Mine" }] });
  box.write(typed.path, noteText("typed", "Typed", "Theirs"));
  await person.refused("revision_conflict", "board_undo");
  const { undid } = await person("board_undo");
  const [{ what, deed }] = (await person("noteboard_history", { entry: undid.entry })).entries;
  assert.deepEqual([what, deed], ['put "Typed" on Main', { verb: "put", object: { title: "Typed" }, canvas: "Main" }]);
  assert.match(box.text(typed.path), /Theirs/);

  await person.refused("invalid_arguments", "board_manage_canvas", { action: "delete", name: "Main" });
  await person("board_manage_canvas", { action: "create", name: "Other one" });
  assert.deepEqual((await events(({ canvas }) => canvas)).canvases, ["Main", "Other one"]);
  await person("board_manage_canvas", { action: "switch", name: "Main" });
  const main = box.text(MAIN);
  assert.equal((await person("board_manage_canvas", { action: "delete", name: "Main" })).activeCanvas, "Other one");
  await person("board_undo");
  assert.equal(box.text(MAIN), main);
  box.write(".noteboard/canvases/Other one.canvas", "{ oops");
  await events(({ problem }) => problem?.code === "invalid_file");
});

boardTest(
  "settings are saved at once, reset by group, and bound a history in which a burst of typing is one entry",
  async ({ box, service, person }) => {
    const events = await service.events("board=");
    await person("board_settings", { set: { noteColor: "blue", grid: false, historyLimit: 100 } });
    await events(({ settings }) => settings?.grid === false);
    await person.refused("invalid_arguments", "board_settings", { set: { snap: false, historyLimit: 7 } });
    assert.deepEqual([...Deno.readDirSync(box.root)], []);
    const { note } = await person("board_new_note", { title: "Blue" });
    assert.equal(note.color, "blue");
    for (let x = 1; x < 59; x++) await person("board_edit_canvas", { nodes: [{ id: note.id, x }] });
    assert.equal((await person("noteboard_history")).entries.length, 59);
    const { grid, snap, historyLimit } = await person("board_settings", { reset: "history" });
    assert.deepEqual([grid, snap, historyLimit], [false, true, 50]);
    await person("board_edit_canvas", { nodes: [{ id: note.id, x: 99 }] });
    await person("board_settings", { set: { historyLimit: 200 } });
    const { entries } = await person("noteboard_history");
    assert.deepEqual([entries.length, entries[0].entry, entries[0].files[0].path], [50, 60, MAIN]);

    const before = filesIn(box);
    let { version } = note;
    for (const body of ["O", "On", "One"]) {
      [{ version }] = (await person("noteboard_update", { notes: [{ id: note.id, version, body }] })).notes;
    }
    for (const move of [{ x: 100 }, { y: 24 }, { x: 124 }]) {
      assert.equal((await person("board_edit_canvas", { nodes: [{ id: note.id, ...move }], nudge: true })).entry, 62);
    }
    assert.match((await person("noteboard_history", { entry: 61 })).entries[0].files[0].diff, /^\+One$/m);
    for (const _ of [1, 2]) await person("board_undo");
    assert.deepEqual(filesIn(box), before);
  },
);

boardTest("a pin holds a cell's text, table and figure, tells when it changes, and is refreshed", async (t) => {
  const { box, service, agent, person } = t;
  const shown = (data) => ({ output_type: "display_data", metadata: {}, data });
  const table = (run) =>
    shown({
      "text/html": `<table id="T_a0c3${run}"><tr><th>city</th></tr><tr><td>Oslo</td></tr></table>`,
      "text/plain": `<pandas.io.formats.style.Styler at 0x7faf144908d${run}>`,
    });
  const handle = shown({ "text/plain": "[<matplotlib.lines.Line2D at 0x7faf144908d0>]" });
  const chunks = ["```\n", "<!-- end of pinned cell -->\n"].map((text) => ({
    output_type: "stream",
    name: "stdout",
    text,
  }));
  const warning = { output_type: "stream", name: "stderr", text: "/tmp/1.py:2: UserWarning: No labels\n  show()\n" };
  const cells = (figure, count = 1) => [
    code("# Rents by city\nshow()", {
      execution_count: count,
      outputs: [warning, ...chunks, table(count), handle, shown(figure)],
    }),
    markdown("## Finding\n![dot](attachment:a.png)", { attachments: { "a.png": { "image/png": PIXEL } } }),
  ];
  const path = box.write("my (work)/n.ipynb", notebook(cells({ "image/png": PIXEL })));
  const pin = async (cellId, more) => (await person("canvas_add_note", { notebook: path, cellId, ...more })).note;
  await person.refused("not_found", "canvas_add_note", { notebook: path, cellId: "c0", output: 5 });
  await person.refused("invalid_arguments", "canvas_add_note", { notebook: path });
  await person.refused("outside_root", "canvas_add_note", { notebook: "../n.ipynb", cellId: "c0" });

  const [all, one, prose] = [await pin("c0", { body: "My remark" }), await pin("c0", { output: 2 }), await pin("c1")];
  assert.deepEqual([all.title, all.source.notebook, all.source.cellId, prose.title], [
    "Rents by city",
    path,
    "c0",
    "Finding",
  ]);
  assert.match(
    all.body,
    /^My remark\n[^]*````text\n[^]*\| Oslo \|[^]*\]\(\.\.\/\.\.\/my%20%28work%29\/n\.ipynb#cell-id=c0\)/,
  );
  assert.ok(one.body.includes("| Oslo |") && !one.body.includes("!["));
  assert.doesNotMatch(all.body, /UserWarning|Line2D/);
  const figureOf = ({ body }) => `.noteboard/${/\]\(\.\.\/(assets\/[^)]+)\)/.exec(body)[1]}`;
  for (const note of [all, prose]) assert.equal(Deno.readFileSync(box.path(figureOf(note))).toBase64(), PIXEL);

  const events = await service.events("board=");
  const becomes = (...states) =>
    events(({ pins }) => [all, one, prose].every(({ id }, at) => pins?.[id] === states[at]));
  await becomes("current", "current", "current");
  box.write(path, notebook(cells({ "image/svg+xml": "<svg><g/></svg>" }, 2)));
  await becomes("changed", "current", "current");
  assert.match(await agent.call("noteboard_query", { ids: [all.id] }), /the cell has changed since/);
  box.write(all.path, `${box.text(all.path)}\nAn afterthought\n`);
  const before = filesIn(box);
  const { note: fresh } = await person("board_refresh_pin", { id: all.id });
  assert.match(fresh.body, /^My remark\n[^]*\.svg\)[^]*\nAn afterthought\n$/);
  assert.equal(fresh.body.match(/Oslo/g).length, 1);
  assert.deepEqual([figureOf(all), figureOf(fresh)].map((key) => key in filesIn(box)), [false, true]);
  await becomes("current", "current", "current");
  await person("board_undo");
  assert.deepEqual(filesIn(box), before);

  const listed = await agent.call("noteboard_query", {});
  assert.match(listed, /refresh: true/);
  const flagged = [...listed.matchAll(/^id=(\S+) version=(\w+) .*the cell has changed since/gm)];
  assert.deepEqual(flagged.map(([, id]) => id), [all.id]);
  await agent.refused("revision_conflict", "noteboard_update", {
    notes: [{ id: all.id, version: all.version, refresh: true }],
  });
  await agent.call("noteboard_update", {
    notes: [{ id: all.id, version: flagged[0][2], refresh: true, title: "New" }],
  });
  const { notes: [again] } = await agent.json("noteboard_query", { ids: [all.id] });
  assert.deepEqual([again.title, again.body, again.pin], ["New", fresh.body, "current"]);
  assert.deepEqual([figureOf(all), figureOf(fresh)].map((key) => key in filesIn(box)), [false, true]);

  const linkOf = async () => {
    const { notes: [{ source, body, pin }] } = await agent.json("noteboard_query", { ids: [one.id] });
    return [source.notebook, source.label, /^From .*\((\S+)\)$/m.exec(body)[1], pin];
  };
  const link = await linkOf();
  await person("manage_notebook", { action: "rename", path, to: "my (work)/$&.ipynb" });
  await person("manage_folder", { action: "rename", path: "my (work)", to: "b" });
  assert.deepEqual(await linkOf(), ["b/$&.ipynb", "$&.ipynb", "../../b/%24%26.ipynb#cell-id=c0", "current"]);
  await person("manage_folder", { action: "rename", path: "b", to: "my (work)" });
  const renamed = { path: "my (work)/$&.ipynb" };
  const { entries: [{ entry }] } = await agent.json("notebook_history", renamed);
  await agent.call("notebook_history", { ...renamed, entry, restore: true });
  assert.deepEqual(await linkOf(), link);

  await agent.call("read_notebook", { path });
  await agent.edit(path, { op: "update", cellId: "c0", source: "other()" }, { op: "delete", cellId: "c1" });
  await becomes("changed", "changed", "gone");
  await person.refused("not_found", "board_refresh_pin", { id: prose.id });
  Deno.removeSync(box.path(path));
  await becomes("missing", "missing", "missing");

  // Without stored ids. A copy that this host has not read stands for the same file on a later host.
  const printing = (source, text) => ({ ...code(source, { outputs: [{ ...chunks[0], text }] }), id: undefined });
  const writeOld = (name, ...cells) => box.write(name, { ...notebook([]), nbformat_minor: 4, cells });
  const [first, second] = [printing("load()\ndf.head()", "1"), printing("load()\ndf.head()", "2")];
  const cellIdsIn = async (path) => idsIn(await agent.call("read_notebook", { path }));
  const [, cellId] = await cellIdsIn(writeOld("old.ipynb", first, second));
  const { note } = await person("canvas_add_note", { notebook: "old.ipynb", cellId });
  assert.equal(note.title, "df.head()");
  for (
    const [name, state, ...cells] of [
      ["moved.ipynb", "current", printing("new()", ""), first, second],
      ["edited.ipynb", "changed", printing("new()", ""), printing("load()\ndf.head().T", "3")],
    ]
  ) {
    writeOld(name, ...cells);
    box.write(note.path, box.text(note.path).replace(/notebook: .*/, `notebook: ${name}`));
    const { pins, pinnedCells } = await person("board_read");
    assert.deepEqual([pins[note.id], pinnedCells[note.id].cellId], [state, (await cellIdsIn(name)).at(-1)]);
  }
});

boardTest("a pin finds the notebook that another program moved, unless that could be one of several", async (t) => {
  const { box, agent, person } = t;
  const content = notebook([code("total = rents.sum()"), code("plot(total)")]);
  box.write("a/n.ipynb", content);
  box.write("same ids.ipynb", notebook([code("import os"), code("import sys")]));
  box.write("broken.ipynb", "{");
  const { note } = await person("canvas_add_note", { notebook: "a/n.ipynb", cellId: "c0" });
  const move = (from, to) => Deno.renameSync(box.path(from), box.path(to));
  const becomes = (state, path) =>
    until(async () => {
      const { notes: [{ pin, source }] } = await agent.json("noteboard_query", { ids: [note.id] });
      return pin === state && source.notebook === path;
    }, `${state} at ${path}`);
  const before = filesIn(box);
  move("a/n.ipynb", "a/renamed.ipynb");
  await becomes("moved", "a/renamed.ipynb");
  assert.match(await agent.call("noteboard_query"), /moved to "a\/renamed.ipynb"[^]*refresh: true/);
  // The name settles which is the copy.
  box.write("b/n.ipynb", content);
  move("a/renamed.ipynb", "copy.ipynb");
  await becomes("moved", "b/n.ipynb");
  box.write("b/n.ipynb", notebook([code("total = rents.sum() / 12")]));
  await becomes("changed", "b/n.ipynb");
  assert.deepEqual(filesIn(box), before);

  move("b/n.ipynb", "b/new.ipynb");
  assert.match(await agent.call("noteboard_query"), /"a\/n.ipynb" has been deleted or moved/);
  await person.refused("not_found", "board_refresh_pin", { id: note.id });
  Deno.removeSync(box.path("copy.ipynb"));
  await becomes("changed", "b/new.ipynb");
  const { note: { source, body } } = await person("board_refresh_pin", { id: note.id });
  assert.equal(source.label, "new.ipynb");
  await becomes("current", "b/new.ipynb");
  assert.match(body, /\/ 12[^]*\(\.\.\/\.\.\/b\/new\.ipynb#cell-id=c0\)/);
});
