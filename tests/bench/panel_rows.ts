/** The panel beside JupyterLab. Every time is taken by the page's own clock. */
import assert from "node:assert/strict";
import { delimiter, dirname, join } from "node:path";
import type { Browser, BrowserContext, FrameLocator, Page } from "playwright-core";
import { ensureVenv } from "../../scripts/python_env.ts";
import { launchBrowser } from "../browser/panel.ts";
import { bareSlider } from "./bare_slider.ts";
import type { Environment } from "./environment.ts";
import type { Row, Side } from "./measure.ts";
import { writeNotebook } from "./notebooks.ts";
import { pressedToShown, watchFor, WINDOW } from "./panel_clock.ts";
import { barePage, type Editor, type EditorServer, jupyterLab, panel } from "./panel_servers.ts";

interface Sitting {
  readonly editor: Editor;
  readonly server: EditorServer;
  readonly profile: BrowserContext;
  readonly root: string;
}

const SETTLING_MS = 150;
/** After a widget is used, notebench looks for stale cells. That must not fall into the other side's sample. */
const WIDGET_SETTLING_MS = 300;
/** A click ends with a frame, so after a fixed wait every key would fall at the same point between two frames. */
const FRAME_MS = 17;

const browsers = new WeakMap<AsyncDisposableStack, Browser>();

/** The sides of a row share one Chromium, and each has a profile of its own, whose cache the warm-ups fill. */
export async function sit(
  editor: Editor,
  environment: Environment,
  cleanUp: AsyncDisposableStack,
  hasExtensions = false,
): Promise<Sitting> {
  const browser = browsers.get(cleanUp) ?? cleanUp.adopt(await launchBrowser(), (browser) => browser.close());
  browsers.set(cleanUp, browser);
  const root = environment.newFolder();
  const server = cleanUp.use(await editor.serve(environment, root, hasExtensions));
  const profile = await browser.newContext(WINDOW);
  cleanUp.defer(() => profile.close());
  return { editor, server, profile, root };
}

async function focusFirstCell(page: Page, { firstEditor }: Editor): Promise<void> {
  await page.locator(firstEditor.join(" ")).first().click();
}

function opening(cells: number): (editor: Editor) => Side["prepare"] {
  const sources = Array.from({ length: cells }, (_, n) => `value_${n} = ${n} * 2\nprint(value_${n})`);
  return (editor) => async (environment, cleanUp) => {
    const { server, profile, root } = await sit(editor, environment, cleanUp);
    await profile.addInitScript(watchFor, { path: editor.firstEditor, text: "value_0 " });
    let count = 0;
    return async () => {
      const notebook = `bench${count++}.ipynb`;
      writeNotebook(join(root, notebook), sources);
      const page = await profile.newPage();
      await page.goto(server.linkTo(notebook), { waitUntil: "commit" });
      const elapsed = await pressedToShown(page);
      await focusFirstCell(page, editor);
      await page.keyboard.type("#");
      assert.match(await page.locator(editor.firstEditor.join(" ")).first().innerText(), /#/);
      if (editor.kernelReady) await page.locator(editor.kernelReady).waitFor({ state: "attached" });
      await page.evaluate("localStorage.clear(), sessionStorage.clear()");
      await page.close();
      await server.forget(notebook);
      Deno.removeSync(join(root, notebook));
      return elapsed;
    };
  };
}

function running(editor: Editor): Side["prepare"] {
  return async (environment, cleanUp) => {
    const { server, profile, root } = await sit(editor, environment, cleanUp);
    writeNotebook(join(root, "bench.ipynb"), ['runs = globals().get("runs", 0) + 1\nprint(f"run {runs}.")', "pass"]);
    const page = await profile.newPage();
    await page.goto(server.linkTo("bench.ipynb"));
    if (editor.kernelReady) await page.locator(editor.kernelReady).waitFor({ state: "attached" });
    let runs = 0;
    return async () => {
      await focusFirstCell(page, editor);
      // A person holds Shift before Enter. Pressed in the same instant, its own frame would be counted.
      await page.keyboard.down("Shift");
      // The click, and what the other side was still doing, must not fall into this sample.
      await page.waitForTimeout(SETTLING_MS + runs % FRAME_MS);
      await page.evaluate(watchFor, { path: editor.firstOutput, text: `run ${++runs}.` });
      await page.keyboard.down("Enter");
      const elapsed = await pressedToShown(page);
      await page.keyboard.up("Enter");
      await page.keyboard.up("Shift");
      return elapsed;
    };
  };
}

const SLIDER = `import ipywidgets as w
slider, answer = w.IntSlider(max=10_000), w.Label("got 0.")
answer.add_class("answer")
slider.observe(lambda change: setattr(answer, "value", f"got {change.new}."), "value")
w.VBox([slider, answer])`;

/** Runs in the widget's document. Sets `roundTrip` to the time from the next key until the label has this text. */
function timeAnswer(label: Element, text: string): void {
  const { promise: roundTrip, resolve } = Promise.withResolvers<number>();
  addEventListener("keydown", ({ timeStamp }) => {
    const changes = new MutationObserver(() => {
      if (label.textContent !== text) return;
      resolve(performance.now() - timeStamp);
      changes.disconnect();
    });
    changes.observe(label, { childList: true, characterData: true, subtree: true });
  }, { capture: true, once: true });
  Object.assign(globalThis, { roundTrip });
}

/** An arrow key moves a slider, and Python answers by setting a label. */
function sliding(editor: Editor): Side["prepare"] {
  return async (common, cleanUp) => {
    // The other rows' JupyterLab has no widgets to load, and this one has no other extension.
    const python = await ensureVenv("bench-widgets", ["jupyterlab", "ipykernel", "ipywidgets"]);
    const env = { ...common.env, PATH: [dirname(python), common.env.PATH].join(delimiter) };
    const { server, profile, root } = await sit(editor, { ...common, python, env }, cleanUp, true);
    writeNotebook(join(root, "bench.ipynb"), [SLIDER, "pass"]);
    const page = await profile.newPage();
    await page.goto(server.linkTo("bench.ipynb"));
    if (editor.kernelReady) await page.locator(editor.kernelReady).waitFor({ state: "attached" });
    await focusFirstCell(page, editor);
    await page.keyboard.press("Shift+Enter");
    return await stepsOf(page, editor === panel ? page.frameLocator("nb-widget iframe") : page);
  };
}

const slidingBare: Side["prepare"] = async (environment, cleanUp) => {
  const { server, profile } = await sit(bareSlider, environment, cleanUp);
  const page = await profile.newPage();
  await page.goto(server.linkTo(""));
  return await stepsOf(page, page.frameLocator("iframe"));
};

async function stepsOf(page: Page, widget: Page | FrameLocator): Promise<() => Promise<number>> {
  const label = widget.locator(".answer");
  await widget.getByRole("slider").focus();
  let steps = 0;
  return async () => {
    await page.waitForTimeout(WIDGET_SETTLING_MS + steps % FRAME_MS);
    await label.evaluate(timeAnswer, `got ${++steps}.`);
    const elapsed = label.evaluate<number>("roundTrip");
    await page.waitForTimeout(SETTLING_MS);
    await page.keyboard.press("ArrowRight");
    return await elapsed;
  };
}

function besideJupyterLab(
  prepare: (editor: Editor) => Side["prepare"],
  target: number,
): Pick<Row, "own" | "comparisons"> {
  const [own, theirs] = [panel, jupyterLab].map((editor): Side => ({ name: editor.name, prepare: prepare(editor) }));
  return { own, comparisons: [{ sides: [theirs], target }] };
}

const OPENINGS = { unit: "ms", samples: 5, warmUps: 1 } as const;

export const PANEL_ROWS: readonly Row[] = [
  { key: "open", title: "Panel: to an editable cell, of 20", ...OPENINGS, ...besideJupyterLab(opening(20), 5) },
  {
    key: "open-large",
    title: "Panel: to an editable cell, of 2,000",
    ...OPENINGS,
    ...besideJupyterLab(opening(2000), 5),
  },
  {
    key: "shift-enter",
    title: "Panel: Shift-Enter to visible output",
    unit: "ms",
    samples: FRAME_MS,
    warmUps: 3,
    ...besideJupyterLab(running, 3),
    references: [{ name: barePage.name, prepare: running(barePage) }],
  },
  {
    key: "slider",
    title: "Panel: a slider's round trip",
    unit: "ms",
    samples: 2 * FRAME_MS,
    warmUps: 10,
    ...besideJupyterLab(sliding, 2),
    references: [{ name: bareSlider.name, prepare: slidingBare }],
  },
];
