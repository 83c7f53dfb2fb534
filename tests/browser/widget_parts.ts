/** What the tests of widgets do and look for, on any backend. */
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { code, notebook } from "../support/notebooks.ts";
import { cell } from "./notebook_page.ts";
import { becomes } from "./waiting.ts";

export const widget = (page, number) => cell(page, number).frameLocator("nb-widget iframe");

export const readout = (page, number) => () => widget(page, number).locator(".widget-readout").innerText();

export const SLIDER_NOTEBOOK = notebook([
  code(`import ipywidgets as w
slider, out, upload = w.IntSlider(3), w.Output(), w.FileUpload()
def show(change=None):
    out.clear_output(wait=True)
    with out: print("square", slider.value ** 2)
slider.observe(show, "value")
display(w.VBox([slider, out, upload]))
show()`),
  code("print('tenfold', slider.value * 10)"),
  code("print('unrelated')"),
]);

export async function nudge(page, number) {
  await widget(page, number).getByRole("slider").press("ArrowRight");
}

/**
 * What has to hold wherever the kernel runs. Both pages show {@link SLIDER_NOTEBOOK}, which has not run. `call` calls a
 * tool on it as an agent, and `reload` loads the second page anew.
 */
export async function checkSliderWorks([first, second], call, reload) {
  const staleCells = async () => (await call("read_notebook")).match(/^\[\d\](?=.*stale)/gm);
  await call("execute_cells", { all: true });
  for (const page of [first, second]) await widget(page, 1).getByText("square 9").waitFor();
  // The cell keeps a copy for other readers, which the panel does not show a second time.
  assert.equal(await cell(first, 1).getByText("square 9").count(), 0);

  await nudge(first, 1);
  for (const page of [first, second]) {
    await widget(page, 1).getByText("square 16").waitFor();
    await becomes(readout(page, 1), "4");
  }
  await cell(second, 2).getByText(/stale/i).first().waitFor();
  const read = await call("read_notebook");
  assert.match(read, /square 16/);
  assert.doesNotMatch(read, /square 9/);
  assert.deepEqual(await staleCells(), ["[1]"]);

  const rerun = await call("execute_cells", { stale: true });
  assert.match(rerun, /tenfold 40/);
  assert.doesNotMatch(rerun, /id=c[02]/);
  assert.equal(await staleCells(), null);

  await call("run_code", { code: "slider.value = 7" });
  for (const page of [first, second]) await becomes(readout(page, 1), "7");
  assert.deepEqual(await staleCells(), ["[1]"]);
  await reload();
  await widget(second, 1).getByText("square 49").waitFor();
  await nudge(second, 1);
  await becomes(readout(first, 1), "8");

  const buffer = Buffer.from(Uint8Array.from({ length: 300_000 }, (_, at) => at % 256));
  const chooser = first.waitForEvent("filechooser");
  await widget(first, 1).getByRole("button", { name: /Upload/ }).click();
  await (await chooser).setFiles({ name: "a.bin", mimeType: "application/octet-stream", buffer });
  const uploaded = "[(file.name, sum(file.content)) for file in upload.value]";
  await becomes(() => call("run_code", { code: uploaded }), RegExp(`'a.bin', ${buffer.reduce((a, b) => a + b, 0)}`));
}
