import assert from "node:assert/strict";
import { join, relative } from "node:path";
import { assertValid } from "../support/notebooks.ts";
import { CORPUS, corpusNotebooks, NO_CORPUS } from "../support/paths.ts";
import { idsIn, productTest } from "../support/product.ts";

const REFUSED = { "nbformat/test2.ipynb": /nbformat 2/, "nbformat/test3_no_worksheets.ipynb": /"worksheets"/ };

productTest(
  "every public notebook opens or has its fault named, and an edit and its undo leave no trace",
  async (box) => {
    const rows = Deno.readTextFileSync(join(CORPUS, "manifest.tsv")).split("\n").map((row) => row.split("\t"));
    const validity = new Map(rows.map(([source, file, , , valid]) => [`${source}/${file}`, valid === "yes"]));
    const agent = await box.agent();
    const edited = [];
    for (const file of corpusNotebooks()) {
      const path = box.write(relative(CORPUS, file), Deno.readFileSync(file));
      const before = box.text(path);
      if (path in REFUSED) {
        assert.match(await agent.refused("invalid_notebook", "open_notebook", { path }), REFUSED[path]);
        continue;
      }
      const outline = await agent.call("open_notebook", { path });
      assert.equal(!outline.includes("The file is invalid"), validity.get(path), `${path}: ${outline.slice(0, 400)}`);
      assert.ok((await agent.call("read_notebook", { path })).length < 22_000);
      const [first, ...others] = idsIn(outline);
      await agent.edit(
        path,
        { op: "insert", source: "added", index: 0 },
        ...first ? [{ op: "move", cellId: first, index: others.length + 1 }] : [],
        ...others.slice(0, 1).map((cellId) => ({ op: "delete", cellId })),
        { op: "clear_outputs" },
      );
      if (!validity.get(path)) continue;
      edited.push(box.path(box.write(`${path}.edited`, box.text(path))));
      await agent.call("notebook_history", { path, restore: true });
      if (outline.includes("nbformat 3")) edited.push(box.path(path));
      else assert.equal(box.text(path), before, path);
    }
    assert.ok(edited.length > 40);
    await assertValid(...edited);
  },
  { ignore: NO_CORPUS },
);
