import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { code, markdown, notebook } from "../support/notebooks.ts";
import { productTest } from "../support/product.ts";
import { display } from "./outputs_rig.ts";
import { panelTest } from "./panel.ts";
import { chooseForFile } from "./shell_parts.ts";

const printed = (text, name = "stdout") => ({ output_type: "stream", name, text });
const tagged = (tag) => code(`in_${tag}`, { outputs: [printed(`out_${tag}`)], metadata: { tags: [tag] } });

productTest("a report holds nothing of what is removed, and says what it leaves out", async (box) => {
  const failure = { output_type: "error", ename: "KeyError", evalue: "'x'", traceback: ["----> 1 in_failed()"] };
  const warning = printed("/tmp/1.py:2: UserWarning: Few rows\n  in_warned()\n", "stderr");
  const cells = [
    ...["remove-cell", "remove-input", "remove-output", "hide-input"].map(tagged),
    code("in_plain", { outputs: [warning, failure, display({ "text/html": "<script>draw()</script>" })] }),
  ];
  box.write("n.ipynb", notebook(cells));
  const partsIn = (text) => text.match(/\b(?:in|out)_[a-z]+(?:-[a-z]+)?/g);
  const kept = ["out_remove-input", "in_remove-output", "in_hide-input", "out_hide-input"];
  await Promise.all(["html", "markdown"].map(async (format) => {
    const exported = (...args) => box.cli("export", "n.ipynb", "--format", format, "--output", "-", ...args);
    const withCode = await exported();
    const text = withCode.stdout.replace(/<\/?span[^<>]*>/g, "");
    assert.deepEqual(partsIn(text), [...kept, "in_plain", "in_warned", "in_failed"]);
    assert.match(text, /<summary>Show code<\/summary>[^]*in_hide-input[^]*<\/details>[^]*out_hide-input/);
    assert.match(withCode.stderr, /^Left out of cells 0, 1, 2: .*tag.*\nLeft out of cell 4: .*script/);
    const { stdout } = await exported("--no-input", "--title", "Q3 <b>");
    assert.deepEqual(partsIn(stdout), ["out_remove-input", "out_hide-input"]);
    assert.match(stdout, /(?:<h1>Q3 &lt;b&gt;|^# Q3 \\<b>)[^]*UserWarning: Few rows[^]*KeyError: 'x'[^]*Left out: /);
    assert.doesNotMatch(stdout, /<script/);
  }));
  assert.match((await box.cli("export", "n.ipynb", "--output", "n.py", "--no-input")).stderr, /script cannot hide/);
});

panelTest("the panel exports a report whose charts work from a file, in sandboxed frames", async (panel) => {
  const { page, box } = panel;
  const label = "</script><!-- label";
  const plotly = { data: [{ type: "bar", y: [1, 3], name: "first" }, { type: "bar", y: [2, 1] }] };
  const vega = { title: label, data: { values: [{ a: 1 }] }, mark: "bar", encoding: { x: { field: "a" } } };
  const outputs = [
    display({ "application/vnd.plotly.v1+json": plotly }),
    display({ "application/vnd.vegalite.v5+json": vega }),
  ];
  await panel.open(
    box.write(
      "n.ipynb",
      notebook([
        markdown("## One\nSee \\eqref{late}"),
        code("secret_recipe()", { outputs }),
        markdown("## Two\n$$a \\tag{7} \\label{late}$$"),
      ]),
    ),
  );
  await chooseForFile(page, "n.ipynb", "Export a report…");
  await page.getByLabel("Title").fill("Sales");
  await page.keyboard.press("Enter");
  await page.getByText("Wrote n.html").waitFor();
  assert.ok(!box.text("n.html").includes("secret_recipe"));

  await page.goto(pathToFileURL(box.path("n.html")).href);
  assert.equal(await page.title(), "Sales");
  assert.match(await page.locator("p", { hasText: "See" }).locator("math > semantics > mrow").textContent(), /^\(7\)$/);
  await page.locator(".frame.drawn").nth(1).waitFor();
  assert.equal(await page.locator('iframe[sandbox="allow-scripts"]').count(), 2);
  assert.equal(await page.locator(".stand-in img").count(), 2);
  const [first, second] = [0, 1].map((at) => page.locator("iframe").nth(at).contentFrame());
  await second.getByText(label).waitFor();
  await first.locator(".legendtoggle").first().click();
  await first.locator(".barlayer .trace").nth(1).waitFor({ state: "detached" });
});
