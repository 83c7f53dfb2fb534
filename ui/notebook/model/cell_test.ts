import assert from "node:assert/strict";
import { Cell } from "./cell.ts";

function typedOver(source: string, text: string): Cell {
  const cell = new Cell();
  cell.apply({ source });
  cell.edit(cell.sent = text);
  return cell;
}

Deno.test("Cell ignores a late echo of an earlier save", () => {
  const cell = typedOver("", "a");
  cell.acknowledge("a", "");
  cell.edit(cell.sent = "ab");
  cell.acknowledge("ab", "a");
  cell.edit("abc");
  cell.apply({ source: "a" });
  assert.deepEqual([cell.text, cell.source, cell.clashes], ["abc", "ab", false]);
});

Deno.test("Cell takes an echo that overtakes the reply as the acknowledgement", () => {
  const cell = typedOver("", "a");
  cell.edit("ab");
  cell.apply({ source: "a" });
  assert.deepEqual(cell.draft, { text: "ab", base: "a" });
});

Deno.test("Cell keeps another's later edit when the reply to its own save comes last", () => {
  const cell = typedOver("", "mine");
  cell.apply({ source: "theirs" });
  cell.acknowledge("mine", "");
  assert.deepEqual([cell.text, cell.draft], ["theirs", undefined]);
});

Deno.test("Cell keeps a return to the old text while a save is on its way", () => {
  const cell = typedOver("old", "new");
  cell.edit("old");
  cell.acknowledge("new", "old");
  assert.deepEqual(cell.draft, { text: "old", base: "new" });
});

Deno.test("Cell guards saved typing until the person leaves, and keeps the source's line ends in a merge", () => {
  const cell = new Cell("code", "a\r\nb");
  const hear = (source: string): void => {
    cell.apply({ source });
    cell.merge();
  };
  cell.typeIn(cell.sent = "a\r\nb!");
  cell.acknowledge("a\r\nb!", "a\r\nb");
  hear("A\r\nb!");
  assert.deepEqual([cell.text, cell.draft], ["A\r\nb!", undefined]);
  hear("A\r\nb");
  cell.leave();
  cell.merge();
  assert.deepEqual([cell.text, cell.clashes], ["A\r\nb!", true]);
  cell.merge("theirs");
  hear("other");
  assert.deepEqual([cell.text, cell.clashes], ["other", false]);
});

Deno.test("Cell sees no clash with a save that landed just before a reload", () => {
  const cell = new Cell("code", "ab");
  cell.resume({ text: "abc", base: "a" }, "ab");
  assert.deepEqual([cell.text, cell.clashes], ["abc", false]);
});

Deno.test("Cell keeps saved typing when the stream is late to tell of a new cell", () => {
  const cell = new Cell();
  cell.edit(cell.sent = "m");
  cell.acknowledge("m", "");
  for (const source of ["", "m"]) {
    cell.apply({ source });
    assert.equal(cell.text, "m");
  }
  cell.apply({ source: "" });
  assert.equal(cell.text, "");
});

Deno.test("a cell's first line skips blank lines, and is short enough for a row", () => {
  assert.equal(new Cell("code", "\nrate = 1\nprint(rate)").firstLine, "rate = 1");
  assert.equal(new Cell("code", `data = "${"1,".repeat(1_000_000)}"`).firstLine.length, 500);
});
