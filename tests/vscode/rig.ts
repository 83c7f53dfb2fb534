/** A real VS Code in Chromium, with the extension installed, and a second one through which tests act as the person. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { launchBrowser } from "../browser/panel.ts";
import { becomes } from "../browser/waiting.ts";
import { COMMAND, Sandbox, until } from "../support/product.ts";
import { Service } from "../support/service.ts";
import { CODE_SERVER, packExtensions } from "./install.ts";

export const OWN = "notebench.notebench/notebench";
export const OTHER = "fixture.fixture/plain";

const PATIENCE_MS = 60_000;

const SETTINGS = {
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "extensions.ignoreRecommendations": true,
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.enableExperiments": false,
  "workbench.reduceMotion": "on",
  "chat.disableAIFeatures": true,
  "git.enabled": false,
  "remote.autoForwardPorts": false,
  "files.autoSave": "off",
  "editor.quickSuggestions": { other: "off" },
  "security.workspace.trust.startupPrompt": "never",
  "security.workspace.trust.untrustedFiles": "open",
};

export class Window {
  readonly #answers = new Map();

  constructor(readonly box, readonly page, socket) {
    this.socket = socket;
    socket.onmessage = ({ data }) => {
      const { id, value, error } = JSON.parse(data);
      if (error) this.#answers.get(id).reject(new Error(error));
      else this.#answers.get(id).resolve(value);
    };
    socket.onclose = () => this.#answers.forEach(({ reject }) => reject(new Error("The window has gone")));
  }

  /** Runs a function in the extension host. Its first argument is the `tools` of fixture/extension.cjs. */
  inside(work, ...args) {
    const [id, answer] = [this.#answers.size, Promise.withResolvers()];
    this.#answers.set(id, answer);
    this.socket.send(JSON.stringify({ id, code: `(${work})`, args }));
    return answer.promise;
  }

  command(...args) {
    return this.inside(async ({ vscode }, ...args) => void await vscode.commands.executeCommand(...args), ...args);
  }

  setting(name, value) {
    return this.inside(({ vscode }, ...pair) => vscode.workspace.getConfiguration().update(...pair, true), name, value);
  }

  get statusBar() {
    return this.page.locator('[id="notebench.notebench.notebench.server"]');
  }

  async port() {
    return Number(/:(\d+)/.exec(await this.statusBar.filter({ hasText: /:\d+/ }).innerText())[1]);
  }

  /** Trusts the workspace, and waits for the extension to start. */
  async trust() {
    await this.command("workbench.trust.manage");
    await this.page.locator(".workspace-trust-editor").getByRole("button", { name: /^Trust/ }).first().click();
    await this.port();
    await this.page.locator(".monaco-modal-editor-block .codicon-close").first().click();
  }

  /** The endpoint, by the config that a click on the status bar copies. */
  async service() {
    const port = await this.port();
    await this.statusBar.click();
    await this.page.getByText(`serves MCP at http://127.0.0.1:${port}/mcp`).first().waitFor();
    const copied = await this.inside(({ vscode }) => vscode.env.clipboard.readText());
    await this.command("notifications.clearAll");
    const { url, headers } = JSON.parse(copied).mcpServers.notebench;
    const token = headers.Authorization.replace("Bearer ", "");
    return Object.assign(new Service(), { box: this.box, url: new URL(".", url).href, token });
  }

  /** Opens a tab, with a controller selected if one is named as `extension/id`. */
  async open(name, controller = undefined) {
    await this.inside(
      async ({ vscode }, path, controller) => {
        const document = await vscode.workspace.openNotebookDocument(vscode.Uri.file(path));
        const notebookEditor = await vscode.window.showNotebookDocument(document, { preview: false });
        const [extension, id] = controller?.split("/") ?? [];
        if (id) await vscode.commands.executeCommand("notebook.selectKernel", { notebookEditor, extension, id });
      },
      name.startsWith("/") ? name : this.box.path(name),
      controller,
    );
  }

  /** Drops unsaved edits. */
  async closeAll() {
    // A run may change a notebook again between its revert and its closing.
    const discard = this.page.getByRole("button", { name: "Don't Save" });
    let left, closing;
    await becomes(async () => {
      closing ??= this.inside(async ({ vscode }) => {
        await vscode.commands.executeCommand("workbench.action.revertAndCloseActiveEditor");
        return vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs).map(({ label }) => label);
      }).then((labels) => [left, closing] = [labels, labels.length > 0 ? undefined : closing]);
      if (await discard.isVisible()) await discard.click();
      return left;
    }, []);
  }

  /** The document as the editor has it. */
  notebook(name) {
    return this.inside(({ documentOf }, name) => {
      const cells = documentOf(name).getCells();
      const text = ({ mime, data }) => mime.startsWith("image/") ? mime : new TextDecoder().decode(data);
      return {
        isDirty: documentOf(name).isDirty,
        sources: cells.map(({ document }) => document.getText()),
        outputs: cells.map(({ outputs }) => outputs.map(({ items }) => text(items[0])).join("")),
        results: cells.map(({ executionSummary }) => executionSummary?.success ?? null),
        counts: cells.map(({ executionSummary }) => executionSummary?.executionOrder ?? null),
      };
    }, name);
  }

  shows(name, field, expected) {
    return becomes(async () => (await this.notebook(name))[field], expected);
  }

  inFront() {
    return this.inside(({ vscode }) => vscode.window.tabGroups.activeTabGroup.activeTab?.label);
  }

  showsInFront(label) {
    return becomes(() => this.inFront(), label);
  }

  /** Puts the cursor at the end of the cell that shows this text. */
  async enter(text) {
    // A notebook that is still being laid out may take the focus back.
    await until(async () => {
      await this.page.locator(".notebook-editor .view-line:visible", { hasText: text }).first().click();
      return await this.page.locator(".notebook-editor .monaco-editor.focused:visible", { hasText: text }).count();
    });
    await this.page.keyboard.press("Control+End");
  }

  /** Waits for text among the outputs, which lie in a frame within a frame. */
  output(text) {
    const isThere = (frame) => frame.locator(".output_container", { hasText: text }).count().catch(() => 0);
    return until(async () => (await Promise.all(this.page.frames().map(isThere))).some(Boolean), `the output ${text}`);
  }

  async screenshot(name) {
    const folder = Deno.env.get("NOTEBENCH_SCREENSHOTS");
    if (folder) await this.page.screenshot({ path: join(folder, `${name}.png`) });
  }
}

export class Rig {
  readonly box = new Sandbox();
  #arrival = Promise.withResolvers();

  async start() {
    const { box } = this;
    const home = join(box.folder, "editor");
    // It also ends an agent's session, which lies idle for as long as a window takes to start.
    box.env.NOTEBENCH_IDLE_SECONDS = "600";
    const driver = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
      if (!request.headers.has("upgrade")) return new Response(null, { status: 403 });
      const { socket, response } = Deno.upgradeWebSocket(request, { idleTimeout: 0 });
      socket.onopen = () => this.#arrival.resolve(socket);
      return response;
    });
    driver.unref();
    const write = (name, content) => box.path(box.write(join("..", "editor", name), content));
    write("User/settings.json", SETTINGS);
    if (!Deno.env.get("NOTEBENCH_VSIX")) {
      const script = `#!/bin/sh\nexec ${COMMAND.map((word) => `'${word}'`).join(" ")} "$@"\n`;
      const executable = write("from-source", script);
      Deno.chmodSync(executable, 0o755);
      write("Machine/settings.json", { "notebench.executable": executable });
    }
    const env = {
      DENO_DIR: JSON.parse(await output(Deno.execPath(), ["info", "--json"])).denoDir,
      ...box.env,
      HOME: home,
      // What the developer has installed must not stand in for what the extension carries.
      PATH: box.env.PATH.split(delimiter).filter((at) => !existsSync(join(at, "notebench"))).join(delimiter),
      EXTENSIONS_GALLERY: "{}",
      FIXTURE_DRIVER: `ws://127.0.0.1:${driver.addr.port}`,
    };
    const [node, ...common] = [
      ...CODE_SERVER,
      `--config=${write("config.yaml", "auth: none\n")}`,
      `--user-data-dir=${home}`,
      `--extensions-dir=${join(home, "extensions")}`,
      "--disable-telemetry",
      "--disable-update-check",
    ];
    const installs = (await packExtensions(home)).map((vsix) => `--install-extension=${vsix}`);
    const [browser] = await Promise.all([
      launchBrowser(),
      output(node, [...common, ...installs], env),
    ]);
    const server = spawn(node, [...common, "--bind-addr=127.0.0.1:0", "--disable-proxy"], {
      env,
      detached: true,
      stdio: ["ignore", "pipe", "ignore"],
    });
    box.cleanUps.push(async () => {
      await browser.close();
      Deno.kill(-server.pid, "SIGKILL");
      await once(server, "exit");
    });
    this.url = await new Promise((resolve, reject) => {
      createInterface(server.stdout).on("line", (line) => /http:\S+/.test(line) && resolve(/http:\S+/.exec(line)[0]));
      server.on("exit", () => reject(new Error("code-server ended")));
    });
    this.context = await browser.newContext({
      viewport: { width: 1280, height: 800 },
      // Whatever VS Code would fetch from elsewhere is refused.
      proxy: { server: `http://127.0.0.1:${driver.addr.port}`, bypass: "127.0.0.1" },
      permissions: ["clipboard-read", "clipboard-write"],
    });
    this.context.setDefaultTimeout(PATIENCE_MS);
  }

  /** `query` has a `folder` or a `workspace`, or `ew` for an empty window. */
  async window(query) {
    const page = await this.context.newPage();
    this.#arrival = Promise.withResolvers();
    await page.goto(`${this.url}?${new URLSearchParams(query)}`);
    await page.locator(".statusbar").waitFor();
    return new Window(this.box, page, await this.#arrival.promise);
  }

  async reload({ page }) {
    this.#arrival = Promise.withResolvers();
    await page.reload();
    return new Window(this.box, page, await this.#arrival.promise);
  }
}

async function openPaths(agent) {
  return (await agent.json("kernel_status")).notebooks.filter(({ editor }) => editor).map(({ path }) => path);
}

export function untilOpen(agent, path) {
  return until(async () => (await openPaths(agent)).includes(path), `${path} to be open`);
}

export function untilClosed(agent, path) {
  return until(async () => !(await openPaths(agent)).includes(path), `${path} to be closed`);
}

async function output(program, args, env = undefined) {
  const { success, stdout, stderr } = await new Deno.Command(program, { args, env }).output();
  assert.ok(success, new TextDecoder().decode(stderr));
  return new TextDecoder().decode(stdout);
}
