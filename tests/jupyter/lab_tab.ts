/** A person's tab of a real JupyterLab, and what it shows beside what is shared and what is saved. */
import assert from "node:assert/strict";
import { stripVTControlCharacters } from "node:util";
import { launchBrowser } from "../browser/panel.ts";
import { becomes, eventually } from "../browser/waiting.ts";
import { notebook } from "../support/notebooks.ts";
import { Jupyter } from "./rig.ts";

const KERNELSPEC = { name: "python3", display_name: "Python 3", language: "python" };

export const labNotebook = (cells) => notebook(cells, { metadata: { kernelspec: KERNELSPEC } });

const joined = (text) => [text].flat().join("");

/** The text that JupyterLab draws for a cell's JSON. */
function asDrawn({ cell_type: type, source, execution_count: count, outputs = [] }) {
  const textOf = ({ text, traceback, data }) => joined(text ?? traceback?.join("\n") ?? data["text/plain"]);
  return {
    source: joined(source),
    prompt: type === "code" ? `[${count ?? " "}]:` : "",
    outputs: outputs.map((output) => stripVTControlCharacters(textOf(output))),
  };
}

export class LabTab {
  /** What the page has thrown, or logged as a script's error. */
  readonly errors = [];
  #panelId;

  constructor(readonly page) {
    // After a folder's rename, jupyter-collaboration goes on asking for the old path, with or without an agent.
    page.on("pageerror", (error) => /404 Not Found/.test(error.message) || this.errors.push(String(error.stack)));
    page.on("console", (message) => /^TypeError/.test(message.text()) && this.errors.push(message.text()));
  }

  async open(path) {
    this.#panelId = await this.page.evaluate(async (path) => {
      await jupyterapp.restored;
      const panel = await jupyterapp.commands.execute("docmanager:open", { path });
      await Promise.all([panel.revealed, panel.sessionContext.ready]);
      return (globalThis.panel = panel).id;
    }, path);
    await this.page.waitForFunction(() => panel.sessionContext.session?.kernel?.status === "idle");
    this.errors.length = 0;
  }

  /** As with "No Kernel" in the dialog. It waits until JupyterLab has stored its layout, which it does after a pause. */
  async openWithoutKernel(path) {
    this.#panelId = await this.page.evaluate(async (path) => {
      await jupyterapp.restored;
      const kernelPreference = { shouldStart: false, canStart: false };
      const panel = await jupyterapp.commands.execute("docmanager:open", { path, kernelPreference });
      await panel.revealed;
      return (globalThis.panel = panel).id;
    }, path);
    await becomes(() => this.isInLayout(path), true);
  }

  isInLayout(path) {
    return this.page.evaluate(
      async (path) => `notebook:${path}` in (await jupyterapp.serviceManager.workspaces.fetch("default")).data,
      path,
    );
  }

  get cells() {
    return this.page.locator(`[id="${this.#panelId}"] .jp-Cell`);
  }

  /** Runs one of JupyterLab's commands on a cell, and waits for its end. */
  command(index, name) {
    return this.page.evaluate(async ([index, name]) => {
      panel.content.activeCellIndex = index;
      panel.content.deselectAll();
      await jupyterapp.commands.execute(`notebook:${name}`);
    }, [index, name]);
  }

  async type(index, text, { over = false } = {}) {
    await this.cells.nth(index).locator(".cm-content").focus();
    await this.page.keyboard.press(over ? "Control+a" : "Control+End");
    await this.page.keyboard.insertText(text);
  }

  /** As the file browser does it, for a notebook or a folder. */
  rename(from, to) {
    return this.page.evaluate(async ([from, to]) => void await jupyterapp.serviceManager.contents.rename(from, to), [
      from,
      to,
    ]);
  }

  /** Saves over a file that has changed. JupyterLab asks only if that happened half a second after it was read. */
  async overwrite(file) {
    const later = new Date(Date.now() + 5_000);
    Deno.utimeSync(file, later, later);
    const saved = this.page.evaluate(() => panel.context.save());
    await this.page.getByRole("button", { name: "Overwrite" }).click();
    await saved;
  }

  drawn() {
    return this.cells.evaluateAll((cells) =>
      cells.map((cell) => ({
        source: [...cell.querySelectorAll(".cm-line")].map((line) => line.textContent).join("\n"),
        prompt: cell.querySelector(".jp-InputPrompt")?.textContent,
        outputs: [...cell.querySelectorAll(".jp-OutputArea-output")].map((output) => output.textContent),
      }))
    );
  }

  /** Whether a cell has the mark for "changed since it ran". */
  isMarked(index) {
    return this.cells.nth(index).evaluate((cell) => cell.classList.contains("jp-mod-dirty"));
  }

  /** Waits until the page draws just what the room and the file hold, and gives that. */
  async agreesWith(box, path) {
    let drawn;
    await eventually(async () => {
      const room = await this.page.evaluate(() => panel.model.sharedModel.toJSON().cells);
      assert.deepEqual(drawn = await this.drawn(), room.map(asDrawn));
      assert.deepEqual(box.cells(path).map(asDrawn), drawn);
    });
    assert.deepEqual(this.errors, []);
    return drawn;
  }

  /** Waits until a cell has these outputs in the page, the room and the file. */
  async shows(box, path, index, outputs) {
    await becomes(async () => (await this.drawn()).at(index)?.outputs, outputs);
    assert.deepEqual((await this.agreesWith(box, path)).at(index).outputs, outputs);
  }
}

/** JupyterLab on the sandbox's root with one tab, and an agent that also has it connected as `lab`. */
export async function startLab(box, { collaborates = true } = {}) {
  const args = collaborates ? ["--YDocExtension.document_save_delay=0.1"] : [];
  const [jupyter, browser] = await Promise.all([
    Jupyter.start({ flavour: "lab", root: box.root, collaborates, args }),
    launchBrowser(),
  ]);
  box.cleanUps.push(() => jupyter.stop(), () => browser.close());
  const page = await browser.newPage({ viewport: { width: 1100, height: 2400 } });
  page.setDefaultTimeout(60_000);
  const [agent] = await Promise.all([
    box.agent({ env: { JUPYTER_RUNTIME_DIR: jupyter.runtime } }),
    page.goto(`${jupyter.url}lab?token=${jupyter.token}`).then(() => page.waitForFunction("window.jupyterapp")),
  ]);
  await agent.call("connect_server", { url: jupyter.url, name: "lab" });
  return { jupyter, agent, tab: new LabTab(page) };
}

/** Python that waits until the test makes a file of this name in the root. */
export function gate(box, name) {
  return `import os, time\nwhile not os.path.exists(${JSON.stringify(box.path(name))}): time.sleep(0.01)`;
}
