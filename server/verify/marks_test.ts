import assert from "node:assert/strict";
import { marksOf } from "./marks.ts";

const settings = (source, ...tags) => Object.keys(marksOf({ source, tags }));

Deno.test("marksOf takes each of nbval's marks as a comment and as a tag", () => {
  const marks = {
    NBVAL_SKIP: "skip",
    NBVAL_RAISES_EXCEPTION: "mayRaise",
    NBVAL_IGNORE_OUTPUT: "ignoreOutput",
    PYTEST_VALIDATE_IGNORE_OUTPUT: "ignoreOutput",
    NBVAL_CHECK_OUTPUT: "checkOutput",
  };
  for (const [mark, setting] of Object.entries(marks)) {
    for (const source of [`# ${mark}`, `x\r\n  ##${mark} \r\ny`]) assert.deepEqual(settings(source), [setting]);
    assert.deepEqual(settings("", mark.toLowerCase().replaceAll("_", "-")), [setting]);
    for (const source of [`x # ${mark}`, `# ${mark} later`, `#\n${mark}`]) assert.deepEqual(settings(source), []);
  }
});

Deno.test("marksOf lets a comment overrule a tag, and a later mark an earlier one", () => {
  assert.deepEqual(settings("# NBVAL_CHECK_OUTPUT", "nbval-ignore-output"), ["checkOutput"]);
  assert.deepEqual(settings("# NBVAL_CHECK_OUTPUT\n# NBVAL_IGNORE_OUTPUT"), ["ignoreOutput"]);
});
