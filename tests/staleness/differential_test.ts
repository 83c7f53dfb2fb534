import assert from "node:assert/strict";
import { productTest } from "../support/product.ts";
import { play, Tally } from "./differential.ts";
import { LIBRARIES } from "./library_programs.ts";
import { PLAIN } from "./plain_programs.ts";
import { analyst, Oracle, Subject } from "./rig.ts";
import { seeds, story } from "./stories.ts";

const ROUNDS = 10;

for (const [name, program, usual] of [["plain Python", PLAIN, 4], ["data libraries", LIBRARIES, 1]]) {
  productTest(`no cell is falsely fresh under random changes to programs in ${name}`, async (box) => {
    const [agent, oracle, tally] = [await analyst(box), new Oracle(box, program.imports), new Tally()];
    const faults = [];
    for (const seed of seeds(usual)) {
      await play(new Subject(box, agent, `seed${seed}`), oracle, story(program, seed, ROUNDS), tally, `Seed ${seed}`)
        .catch((error) => faults.push(error.message));
    }
    console.log(String(tally));
    assert.equal(faults.length, 0, faults.join("\n\n"));
    // Programs that mostly failed, or were never called fresh, would prove nothing.
    assert.ok(tally.failures < tally.cells / 20, `${tally.failures} of ${tally.cells} cells failed`);
    assert.ok(tally.allFresh > tally.rounds / 2 && tally.seconds.rerun > 0, String(tally));
  });
}
