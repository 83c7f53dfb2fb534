import assert from "node:assert/strict";
import { csvPage } from "./csv_page.ts";

const START = { row: 0, column: 0 };

function tableOf(text, isCut = false) {
  const { columns, rows } = csvPage(text, isCut, START);
  return [columns.map(({ name }) => name), ...rows];
}

Deno.test("csvPage reads a table however a spreadsheet saved it", () => {
  const lines = ["city;price;share", "Köln;1,50;0,25", "Bonn;007;0,5"];
  const forms = {
    "line ends": `\ufeff${lines[0]}\r\n${lines[1]}\n${lines[2]}\r`,
    "tabs": lines.join("\n").replaceAll(";", "\t"),
    "quotes": lines.map((line) => `"${line.replaceAll(";", '","')}"`).join("\n"),
    "a named delimiter": `sep=|\n${lines.join("\n").replaceAll(";", "|")}`,
    "a title": `Prices, by city\n\n${lines.join("\n\n")}\n\n`,
    "a padded title": `Prices;;\n;;\n${lines.join("\n")}`,
    "comments": `# made today\n# by; nobody\n${lines.join("\n")}`,
  };
  for (const [form, text] of Object.entries(forms)) {
    assert.deepEqual(tableOf(text), lines.map((line) => line.split(";")), form);
  }
  assert.deepEqual(csvPage(forms["a title"], false, START).preamble, ["Prices, by city"]);
});

Deno.test("csvPage hides no field, and no row but one that was cut short", () => {
  assert.deepEqual(tableOf("a,b\n1\n2,3\n4,5,6\n7,8"), [
    ["a", "b", ""],
    ["1", null, null],
    ["2", "3", null],
    ["4", "5", "6"],
    ["7", "8", null],
  ]);
  assert.deepEqual(tableOf(",value\n0,5\n"), [["", "value"], ["0", "5"]]);
  assert.deepEqual(tableOf("name\nAda\nBo, Jr.\nCy\n"), [["name", ""], ["Ada", null], ["Bo", " Jr."], ["Cy", null]]);
  assert.deepEqual(tableOf(""), [[]]);
  assert.deepEqual(tableOf('a,b\n1,"x\ny"\n2,"z', true), [["a", "b"], ["1", "x\ny"]]);
});

Deno.test("csvPage names the row of a quote that is not closed", () => {
  assert.equal(csvPage('a,b\n\n1,2\n3,"4\n5,6\n', false, START).badQuotesRow, 2);
  assert.equal(csvPage('a,b\n1,2\n3,"4', true, START).badQuotesRow, undefined);
});
