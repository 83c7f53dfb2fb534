/** The calls that every client makes, and what has to come of them. */
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { assertValid } from "../support/notebooks.ts";

const PATH = "job.ipynb";
/** The first cell waits for this file, so a client that makes it on hearing progress cannot finish without any. */
export const GATE = "go";
const SOURCES = [
  `import os, time\nwhile not os.path.exists("${GATE}"): time.sleep(0.01)\nprint("é", 6 * 7)`,
  "import matplotlib.pyplot as plt\nplt.plot([1, 4, 9]);",
];

export const CALLS = [
  { name: "open_notebook", arguments: { path: PATH, create: true } },
  {
    name: "edit_notebook",
    arguments: { path: PATH, run: true, operations: SOURCES.map((source) => ({ op: "insert", source })) },
  },
];

/** Takes the results of CALLS, as they are spelled on the wire. */
export async function assertJobDone(box, results) {
  assert.equal(results.length, CALLS.length);
  for (const { isError, content } of results) assert.ok(!isError, content[0].text);
  const [words, image, ...more] = results.at(-1).content;
  assert.match(words.text, /^é 42$/m);
  assert.deepEqual([image?.type, image?.mimeType, more], ["image", "image/png", []]);
  assert.equal(Buffer.from(image.data, "base64").toString("latin1", 0, 4), "\x89PNG");

  assert.deepEqual(box.sources(PATH), SOURCES);
  assert.equal(box.shown(PATH, 0), "é 42\n");
  assert.ok(box.cells(PATH)[1].outputs[0].data["image/png"]);
  await assertValid(box.path(PATH));
}
