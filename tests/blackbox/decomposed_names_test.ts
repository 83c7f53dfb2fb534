/** macOS's programs often write "é" as "e" and an accent. It takes the two forms for one name, and other systems do not. */
import assert from "node:assert/strict";
import { code, notebook } from "../support/notebooks.ts";
import { productTest } from "../support/product.ts";

const [COMPOSED, DECOMPOSED] = ["NFC", "NFD"].map((form) => "été.ipynb".normalize(form));

productTest("a decomposed name is listed, saved and renamed as it is spelt, and replaces no other", async (box) => {
  const names = () => Array.from(Deno.readDirSync(box.root), ({ name }) => name).sort();
  const agent = await box.agent();
  const renaming = { path: DECOMPOSED, action: "rename", to: COMPOSED };
  await agent.run(box.write(DECOMPOSED, notebook([])), "x = 42");
  assert.deepEqual((await agent.json("list_notebooks")).notebooks.map(({ path }) => path), [DECOMPOSED]);
  await agent.call("manage_notebook", renaming);
  assert.deepEqual(names(), [COMPOSED]);
  assert.match(await agent.call("run_code", { path: COMPOSED, code: "x" }), /^42$/m);
  await agent.call("notebook_history", { path: COMPOSED, entry: 2, restore: true });
  assert.deepEqual(names(), [DECOMPOSED]);

  if (Deno.build.os === "darwin") return;
  box.write(COMPOSED, notebook([code("other")]));
  await agent.refused("already_exists", "manage_notebook", renaming);
  assert.deepEqual([box.sources(DECOMPOSED), box.sources(COMPOSED)], [["x = 42"], ["other"]]);
});
