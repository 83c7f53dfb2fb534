import assert from "node:assert/strict";
import { findOutput, identifyOutput, NO_FIGURE } from "./pin_outputs.ts";
import { withPinnedPart } from "./pinned_part.ts";

const shown = (data) => ({ output_type: "display_data", metadata: {}, data });
const figure = (png) => shown({ "image/png": png, "text/plain": "<Figure size 640x480 with 1 Axes>" });
const table = (text) => shown({ "text/html": `<table>${text}</table>`, "text/plain": text });
const printed = (text) => ({ output_type: "stream", name: "stdout", text });
const AXES = shown({ "text/plain": "<Axes: >" });

Deno.test("findOutput knows an output by what it is", () => {
  const [a, b, c, d] = ["AAAA", "BBBB", "CCCC", "DDDD"].map(figure);
  const cases = [
    [[AXES, a], 1, [b], [0]],
    [[AXES, a], 1, [printed("1"), AXES, b], [2]],
    [[AXES, a], 1, [printed("1"), AXES], []],
    [[a, b], 1, [b, a], [0]],
    [[a, b], 1, [a], []],
    [[a, b], 1, [c, printed("1"), d], [2]],
    [[a, b], 0, [b, c], [1]],
    [[a, a], 1, [a, b], [1]],
    [[a], 0, [b, a], [1]],
    [[a], 0, [b, c], [0, 1]],
    [[table("rent\n1")], 0, [table("wage\n5"), table("rent\n2")], [1]],
    [[printed("mean 1.5"), a], 0, [printed("loading"), a, printed("mean 22.0")], [2]],
  ];
  for (const [before, output, now, expected] of cases) {
    const pin = identifyOutput({ outputs: before }, output);
    assert.deepEqual(findOutput({ outputs: now }, pin), expected, JSON.stringify([before, now]));
  }
  const withoutKind = { output: 1, shown: "0" };
  assert.deepEqual(findOutput({ outputs: [printed("1"), AXES, b] }, { ...withoutKind, kind: "figure" }), [2]);
  assert.deepEqual(findOutput({ outputs: [table("x"), a] }, { ...withoutKind, kind: NO_FIGURE }), [0]);
});

Deno.test("withPinnedPart keeps what was typed among the outputs, and no old output", () => {
  const source = { notebook: "n.ipynb", cellId: "c" };
  const outputs = (n) =>
    `\`\`\`text\nmean ${n}\n\n${n}\n\`\`\`\n\n![Output](../assets/a-0000000${n}.png)\n\n| x |\n| - |\n| ${n} |\n\nTotal **${n}**`;
  const type = (body) =>
    body.replace("```text", "Above\n\n$&").replace(".png)", "$&\n\nFigure 1\n- rents").replace("c)", "$&\n\nBelow");
  const first = withPinnedPart("Before", outputs(1), source);
  for (const written of [first.written, undefined]) {
    const { body } = withPinnedPart(`${type(first.body)}After`, outputs(2), source, { ...source, written });
    const expected = type(withPinnedPart("Before", outputs(2), source).body).replace("\n\nBelow", "");
    assert.equal(body, `${expected.replace("From", "Below\n\nFrom")}After`);
  }
  const own = first.body.replace(
    "![Output](../assets/a-00000001.png)",
    "![Rents](../assets/a-00000001.png) up\n\n```\nmine\n```",
  );
  const { body } = withPinnedPart(own, outputs(2), source, { ...source, written: first.written });
  assert.match(body, /00000002\.png\)\n\nRents up\n\n```\nmine\n```\n\n\| x/);
  assert.doesNotMatch(body, /00000001/);
});
