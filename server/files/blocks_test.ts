import assert from "node:assert/strict";
import { concat } from "../common/bytes.ts";
import { holds, writeChunks } from "./blocks.ts";

Deno.test("writeChunks and holds agree on pieces of every size, and a changed byte shows", async () => {
  const sizes = [0, 3, 262_143, 262_144, 1, ...Array(20).fill(250_000), 9_000_000, 300_000, 7];
  const chunks = sizes.map((size, at) => new Uint8Array(size).fill(at + 1));
  const whole = concat(chunks);
  const path = Deno.makeTempFileSync();
  using file = Deno.openSync(path, { read: true, write: true });
  await writeChunks(file, chunks);
  assert.ok(Buffer.from(whole).equals(Deno.readFileSync(path)));
  const isHeld = (pieces) => (file.seekSync(0, Deno.SeekMode.Start), holds(file, whole.length, pieces));
  assert.ok(await isHeld(chunks));
  for (const at of [1, 3, 24, 25, 27]) {
    const changed = chunks[at].slice().fill(0, -1);
    assert.ok(!await isHeld(chunks.with(at, changed)), `piece ${at}`);
  }
  Deno.removeSync(path);
});
