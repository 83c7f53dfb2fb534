/** Editing one cell of a 50 MB notebook, beside writing those bytes with no product at all. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Row, Side } from "./measure.ts";
import { startNotebench } from "./notebench.ts";
import { NOTEBOOK } from "./product.ts";
import { writeImages } from "./scale/inputs.ts";
import { timed } from "./timing.ts";

const MEGABYTES = 50;
const FREEING_MS = 100;
/** Enough to hold the first cell. Parsing the whole file would leave garbage to be collected during the next sample. */
const HEAD_BYTES = 1_000;

function headOf(path: string): string {
  using file = Deno.openSync(path);
  const head = new Uint8Array(HEAD_BYTES);
  file.readSync(head);
  return new TextDecoder().decode(head);
}

const edit: Side = {
  name: "notebench",
  async prepare(environment, cleanUp) {
    const root = environment.newFolder();
    writeImages(root, MEGABYTES);
    const session = cleanUp.use(await startNotebench(environment, root));
    await session.open({ willRun: false });
    let count = 0;
    return async () => {
      const elapsed = await timed(() => session.editCell(0, `edits = ${++count}`));
      // After its reply the host frees the old file, which must not slow the other side.
      await sleep(FREEING_MS);
      const path = join(root, NOTEBOOK);
      assert.ok(headOf(path).includes(`"edits = ${count}"`) && Deno.statSync(path).size > MEGABYTES * 1e6);
      return elapsed;
    };
  },
};

const bareWrite: Side = {
  name: "bare write and fsync",
  prepare(environment) {
    const root = environment.newFolder();
    writeImages(root, MEGABYTES);
    const bytes = Deno.readFileSync(join(root, NOTEBOOK));
    const path = join(root, "written");
    return async () => {
      using file = Deno.createSync(path);
      // To a new file, so that freeing the last one's blocks is not counted.
      const elapsed = await timed(() => {
        for (let written = 0; written < bytes.length;) written += file.writeSync(bytes.subarray(written));
        file.syncSync();
      });
      Deno.removeSync(path);
      return elapsed;
    };
  },
};

export const LARGE_EDIT_ROW: Row = {
  key: "edit-large",
  title: `Edit a cell of a ${MEGABYTES} MB notebook`,
  unit: "ms",
  samples: 15,
  warmUps: 3,
  own: edit,
  comparisons: [{ sides: [bareWrite], target: 0.5 }],
};
