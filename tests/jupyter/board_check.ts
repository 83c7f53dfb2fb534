import assert from "node:assert/strict";
import { idsOf } from "../blackbox/board_rig.ts";
import { idsIn, productTest, until } from "../support/product.ts";
import { Jupyter } from "./rig.ts";

productTest("a cell on a Jupyter Server is pinned to the root's board, which follows it", async (box) => {
  const jupyter = await Jupyter.start();
  box.cleanUps.push(() => jupyter.stop());
  const agent = await box.agent();
  await agent.call("connect_server", { url: jupyter.url, token: jupyter.token, name: "lab" });
  const path = "lab://n.ipynb";
  await agent.call("open_notebook", { path, create: true });
  const [cellId] = idsIn(await agent.run(path, "6 * 7"));
  const ids = idsOf(await agent.call("canvas_add_note", { notebook: path, cellId }));
  const note = async () => (await agent.json("noteboard_query", { ids })).notes[0];
  const pinBecomes = (state) => until(async () => (await note()).pin === state, state);

  const { body, source } = await note();
  assert.deepEqual([/^42$/m.test(body), source.notebook], [true, path]);
  await pinBecomes("current");
  await agent.call("execute_cells", { path, all: true });
  await pinBecomes("current");
  await agent.edit(path, { op: "update", cellId, source: "6 * 8" });
  await pinBecomes("changed");
  await agent.call("disconnect_server", { server: "lab" });
  assert.equal((await note()).pin, "unknown");
});
