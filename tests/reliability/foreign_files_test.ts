/** The layouts of JSON, and the ways to write YAML, are in the black-box tests of editing and of the board's files. */
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { boardTest, MAIN, noteText } from "../blackbox/board_rig.ts";
import { code, notebook, python } from "../support/notebooks.ts";
import { productTest } from "../support/product.ts";

const crlf = (text) => text.replaceAll("\n", "\r\n");
const READABLE = {
  "Notepad": (text) => `\ufeff${crlf(text)}`,
  "git with autocrlf": crlf,
  "a merge of both line ends": (text) => text.replace("\n", "\r\n"),
  "a classic Mac": (text) => text.replaceAll("\n", "\r"),
  "a paste with blank lines": (text) => `\n${text}\n\n`,
};
/** A guess at these would be written back wrong. */
const REFUSED = {
  "a redirection in Windows PowerShell": (text) => Buffer.from(`\ufeff${crlf(text)}`, "utf16le"),
  "the ANSI code page": (text) => Buffer.from(text, "latin1"),
};

boardTest("files keep their encoding and line ends through an edit, or are refused by name", async (t) => {
  const { box, agent, person } = t;
  const NOTE = ".noteboard/notes/n.md";
  const canvas = { nodes: [{ id: "t", type: "text", text: "café", x: 111, y: 0, width: 9, height: 9 }], edges: [] };
  const texts = {
    "n.ipynb": JSON.stringify(notebook([code("café = 111")]), null, 1),
    [MAIN]: JSON.stringify(canvas, null, "\t"),
    [NOTE]: noteText("n", "café 111", "Body\n"),
  };
  const saveAll = (save) => Object.entries(texts).forEach(([path, text]) => box.write(path, save(text)));
  const assertAll = (expected, way) => {
    for (const [path, text] of Object.entries(texts)) {
      assert.equal(
        Buffer.from(Deno.readFileSync(box.path(path))).toString("latin1"),
        Buffer.from(expected(text)).toString("latin1"),
        way,
      );
    }
  };
  const operations = [{ op: "replace", cellId: "c0", oldText: "111", newText: "222" }];
  for (const [way, save] of Object.entries(READABLE)) {
    saveAll(save);
    assert.match(await agent.call("read_notebook", { path: "n.ipynb" }), /café = 111/);
    await agent.edit("n.ipynb", ...operations);
    const [{ version }] = (await person("board_read")).notes;
    await person("noteboard_update", { notes: [{ id: "n", version, title: "café 222" }] });
    await person("board_edit_canvas", { nodes: [{ id: "t", x: 222 }] });
    // A line that is written anew takes the first line's end.
    if (!way.includes("merge")) assertAll((text) => save(text.replace("111", "222")), way);
    else assert.ok(Object.keys(texts).every((path) => box.text(path).includes("222")));
  }
  for (const [way, save] of Object.entries(REFUSED)) {
    saveAll(save);
    assert.match(await agent.refused("invalid_notebook", "edit_notebook", { path: "n.ipynb", operations }), /UTF-8/);
    assert.match(await person.refused("invalid_file", "board_edit_canvas", { nodes: [{ id: "t", x: 222 }] }), /UTF-8/);
    assert.match(await agent.call("noteboard_query"), /n\.md.*UTF-8/);
    assertAll(save, way);
  }
});

const SAVE_AS_OTHERS_DO = `
import json, os, sys, jupytext, nbformat
os.chdir(sys.argv[1])
script = "# %% [markdown]\\n# Café\\n\\n# %%\\nx = 6\\nx * 7\\n"
for name in "jupytext", "nbformat", "json":
    notebook = jupytext.reads(script, "py:percent")
    if name == "jupytext": jupytext.write(notebook, "jupytext.ipynb")
    elif name == "nbformat": nbformat.write(notebook, "nbformat-3.ipynb", version=3)
    else: json.dump(notebook, open("json.ipynb", "w"))
`;

productTest(
  "notebooks that other programs wrote can be edited and run, and those programs read them again",
  async (box) => {
    await python(SAVE_AS_OTHERS_DO, box.root);
    const agent = await box.agent();
    const paths = Array.from(Deno.readDirSync(box.root), ({ name }) => name);
    assert.equal(paths.length, 3);
    for (const path of paths) {
      const { cells: [text, { id }] } = await agent.json("read_notebook", { path });
      assert.match(text.source, /Café/);
      const operations = [{ op: "replace", cellId: id, oldText: "x = 6", newText: "x = 11" }];
      await agent.call("edit_notebook", { path, operations, run: true });
    }
    const read =
      "import sys, jupytext\nfor p in sys.argv[1:]: print(jupytext.read(p).cells[1].outputs[0].data['text/plain'])";
    assert.equal(await python(read, ...paths.map((path) => box.path(path))), "77\n77\n77\n");
  },
);
