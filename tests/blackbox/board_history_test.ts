import assert from "node:assert/strict";
import { assertClear, boardTest, canvasOf, filesIn, idsOf, nodeOf } from "./board_rig.ts";

async function deleteNote(person, id) {
  const { version } = (await person("board_read")).notes.find((note) => note.id === id);
  return (await person("board_delete_notes", { notes: [{ id, version }] })).entry;
}

boardTest("a deleted note and replaced text come back after any number of drags", async ({ box, agent, person }) => {
  const notes = ["Doomed", "Dragged", "Edited"].map((title) => ({ title, body: `About ${title}` }));
  const [doomed, dragged, edited] = idsOf(await agent.call("noteboard_create", { notes }));
  const caption = { id: "caption", type: "text", text: "Free text", x: -900, y: 0, width: 200, height: 50 };
  await person("board_edit_canvas", { nodes: [caption], edges: [{ id: "e", fromNode: doomed, toNode: edited }] });
  const { x, y } = nodeOf(box, doomed);
  const before = filesIn(box, ".noteboard/notes");
  const { version } = (await person("board_read")).notes.find(({ id }) => id === edited);
  const entries = [
    (await person("noteboard_update", { notes: [{ id: edited, version, body: "Other" }] })).entry,
    (await person("board_edit_canvas", { removeNodes: ["caption"] })).entry,
    await deleteNote(person, doomed),
  ];
  const drags = [];
  for (let step = 70; step >= 0; step--) {
    drags.push((await person("board_edit_canvas", { nodes: [{ id: dragged, x, y: y + step }] })).entry);
  }
  assert.equal((await person("noteboard_history")).entries.length, 53);
  await agent.refused("revision_conflict", "noteboard_restore", { entry: drags.at(-2) });

  for (const entry of entries) await agent.call("noteboard_restore", { entry });
  assert.deepEqual(filesIn(box, ".noteboard/notes"), before);
  assert.deepEqual([nodeOf(box, "caption"), canvasOf(box).edges.length], [caption, 1]);
  assert.deepEqual([nodeOf(box, dragged).x, nodeOf(box, dragged).y], [x, y]);
  assertClear(canvasOf(box));
  await agent.refused("revision_conflict", "noteboard_restore", { entry: entries[2] });
});

boardTest("a deleted note comes back to the library if its canvas has gone", async ({ agent, person }) => {
  await person("board_manage_canvas", { action: "create", name: "Other" });
  const [id] = idsOf(await agent.call("canvas_add_note", { title: "Kept", canvas: "Other" }));
  const entry = await deleteNote(person, id);
  await person("board_manage_canvas", { action: "delete", name: "Other" });
  await agent.call("noteboard_restore", { entry });
  assert.deepEqual((await person("board_read")).notes.map(({ title }) => title), ["Kept"]);
});

boardTest("a read-only client learns no removed text from the board's history", async ({ box, agent, person }) => {
  await person("board_manage_canvas", { action: "create", name: "secret canvas" });
  const notes = [{ title: "secret title", body: "secret body" }, { title: "Public" }];
  const [id] = idsOf(await agent.call("canvas_add_note", { ...notes[0], canvas: "secret canvas" }));
  const entry = await deleteNote(person, id);
  await person("board_manage_canvas", { action: "delete", name: "secret canvas" });
  await agent.call("canvas_add_note", notes[1]);
  const reader = await box.agent({ args: ["--read-only"] });
  const list = await reader.call("noteboard_history");
  assert.match(list, /added "Public"[^]*deleted 1 note/);
  assert.doesNotMatch(list + JSON.stringify(await reader.json("noteboard_history")), /secret/);
  assert.doesNotMatch(JSON.stringify(await reader.json("noteboard_history", { entry })), /secret/);
  assert.match(await reader.call("noteboard_history", { entry }), /^.*deleted 1 note\n.*read-only/);
  assert.match(await agent.call("noteboard_history", { entry }), /-secret body/);
});
