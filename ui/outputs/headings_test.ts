import assert from "node:assert/strict";
import { markdownHtml } from "../../server/common/html/markdown.ts";
import { headingsOf } from "./headings.ts";

Deno.test("headingsOf gives the levels and ids that the rendered headings have", async () => {
  const source =
    "# One *two* `a_b*` #\n```\n# code\n```\nUnder my_long_name\n---\n<!--\n# hidden\n-->\n\n### [链接](x) __b__";
  const rendered = [...(await markdownHtml(source, "")).matchAll(/<h(\d) id="([^"]*)"/g)];
  assert.equal(rendered.length, 3);
  assert.deepEqual(headingsOf(source).map(({ level, slug }) => [`${level}`, slug]), rendered.map((h) => h.slice(1)));
});

Deno.test("headingsOf finds headings written as HTML", () => {
  assert.deepEqual(headingsOf('<h2 align="center">A &amp; <b>B</b></h2>'), [{
    level: 2,
    text: "A & B",
    slug: "A-&-B",
  }]);
});
