import assert from "node:assert/strict";
import { join } from "node:path";
import { saveFigures } from "./saved_figures.ts";
import { Root } from "../../../live/root.ts";

Deno.test("saveFigures keeps the folder bounded, and removes only its own files", () => {
  const root = new Root(Deno.makeTempDirSync());
  const batch = (tag, count, size) =>
    Array.from({ length: count }, (_, at) => ({ name: `${tag}${at}-0123abcd.png`, bytes: new Uint8Array(size) }));
  const names = () => [...Deno.readDirSync(join(root.path, ".notebench/figures"))].map(({ name }) => name);
  saveFigures(root, batch("a", 490, 1));
  Deno.writeTextFileSync(join(root.path, ".notebench/figures/mine.png"), "");
  saveFigures(root, batch("b", 40, 1));
  assert.deepEqual([names().length, names().filter((name) => name[0] === "b").length], [501, 40]);
  saveFigures(root, batch("c", 1, 60e6));
  saveFigures(root, batch("d", 1, 60e6));
  assert.ok(
    names().includes("d0-0123abcd.png") && names().includes("mine.png") && !names().includes("c0-0123abcd.png"),
  );
  Deno.removeSync(root.path, { recursive: true });
});
