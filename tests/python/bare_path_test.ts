/** A client that is started from the Dock or a desktop menu has none of the user's Pythons on its PATH. */
import assert from "node:assert/strict";
import { ScratchUser } from "./scratch_user.ts";

Deno.test("with a bare PATH an installed Python is listed, and chosen if it has IPython", async () => {
  using user = new ScratchUser();
  const plain = await user.bareVenv("miniforge3");
  assert.equal(await user.chosen(), "managed");
  const full = await user.fullVenv("anaconda3");
  assert.equal(await user.chosen(), `${full}3`);
  const installed = (await user.call("list")).value.filter(({ origin }) => origin === "installed");
  assert.deepEqual(installed.map(({ name }) => name), [`${plain}3`, `${full}3`]);
});
