import assert from "node:assert/strict";
import * as Y from "yjs";
import { RunningMark } from "./running_mark.ts";

Deno.test("RunningMark tells the end of the person's run from a new one, whichever write wins", async () => {
  for (const clientIds of [[1, 2], [2, 1]]) {
    const [ours, tab] = clientIds.map((clientID) => Object.assign(new Y.Doc(), { clientID }));
    const send = (from, to) => Y.applyUpdate(to, Y.encodeStateAsUpdate(from));
    const cell = ours.getMap("cell");
    const mark = new RunningMark(() => cell);
    cell.observeDeep((events, { local }) => local || mark.hear(events));

    mark.show("c");
    cell.set("execution_count", null);
    tab.getMap("cell").set("execution_count", 7);
    tab.getMap("cell").set("execution_state", "idle");
    send(tab, ours);
    await Promise.resolve();
    assert.deepEqual([mark.isSuperseded("c"), cell.get("execution_state")], [false, "running"]);

    send(ours, tab);
    tab.getMap("cell").set("execution_state", "running");
    send(tab, ours);
    assert.ok(mark.isSuperseded("c"));
  }
});

Deno.test("RunningMark notices the person's new run, whichever write wins", () => {
  for (const clientIds of [[1, 2], [2, 1]]) {
    const [ours, tab] = clientIds.map((clientID) => Object.assign(new Y.Doc(), { clientID }));
    const cell = ours.getMap("cell");
    const mark = new RunningMark(() => cell);
    cell.observeDeep((events, { local }) => local || mark.hear(events));
    tab.on("update", (update) => Y.applyUpdate(ours, update));

    mark.show("c");
    tab.getMap("cell").set("execution_count", null);
    tab.getMap("cell").set("execution_state", "running");
    assert.ok(mark.isSuperseded("c"));
  }
});
