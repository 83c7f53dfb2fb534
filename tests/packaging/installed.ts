/** Uses one installation of the product, given as its command, in a sandbox. */
import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { WINDOWS } from "../../scripts/project.ts";
import { code, notebook } from "../support/notebooks.ts";
import { PROJECT } from "../support/paths.ts";
import { Agent } from "../support/product.ts";

/** A proxy that refuses at once, so that no test depends on whether Deno's site can be reached. */
export const OFFLINE = { HTTPS_PROXY: "http://127.0.0.1:9", NO_PROXY: "", no_proxy: "", DENO_NO_UPDATE_CHECK: "1" };

export async function attempt([program, ...args], options = {}) {
  const { code, stdout, stderr } = await new Deno.Command(program, { args, stdin: "null", ...options }).output();
  return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
}

/** The program's standard output. It must succeed. */
export async function succeed(command, options = {}) {
  const { code, stdout, stderr } = await attempt(command, options);
  assert.equal(code, 0, `${command.join(" ")}\n${stdout}${stderr}`);
  return stdout;
}

/** A clone of HEAD. It borrows the checkout's compressed files, which are named by content, to save a minute. */
export async function cloneOfHead(box) {
  const clone = join(box.folder, "clone");
  await succeed(["git", "clone", "--quiet", PROJECT, clone]);
  const compressed = join(".cache", "brotli");
  if (existsSync(join(PROJECT, compressed))) {
    const filter = (path) => !/[/\\]\.[0-9a-f]{64}/.test(path);
    cpSync(join(PROJECT, compressed), join(clone, compressed), { recursive: true, filter });
  }
  return clone;
}

export function task(...words) {
  return [Deno.execPath(), "task", "--quiet", ...words];
}

export async function connect(transport) {
  const agent = new Agent(new Client({ name: "test-agent", version: "1" }), transport);
  await agent.client.connect(transport);
  return agent;
}

export function connectOverHttp(url, headers) {
  return connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
}

/** The address that a serving process prints. */
export async function printedUrl(child) {
  let text = "";
  for await (const chunk of child.stdout.pipeThrough(new TextDecoderStream()).values({ preventCancel: true })) {
    const [, url] = /(http:\/\/\S+)\s/.exec(text += chunk) ?? [];
    if (url) return new URL(url);
  }
  assert.fail(`It ended without printing an address: ${text}`);
}

export async function assertPanelIsServed(server) {
  const script = await fetch(new URL("/assets/page.js", server));
  assert.equal(script.status, 200);
  assert.match(await script.text(), /\b(import|customElements)\b/);
}

/** Draws an SVG and exports HTML, which between them read every packed module. */
export async function useAssets(agent, path) {
  const svg = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"><rect width="9" height="9"/></svg>';
  const { images, text } = await agent.try("run_code", { path, code: `import IPython; IPython.display.SVG('${svg}')` });
  assert.equal(images[0]?.mimeType, "image/png", text);
  await agent.call("export_notebook", { path, format: "html", overwrite: true });
}

export class Installed {
  /** Nothing that the build downloaded may be needed, so Deno's cache is a new one. */
  constructor(readonly box, readonly command) {
    this.env = { ...box.env, ...OFFLINE, DENO_DIR: join(box.folder, "empty-cache") };
  }

  cli(...args) {
    return succeed([...this.command, ...args], { cwd: this.box.root, env: this.env });
  }

  spawn(args, env = {}) {
    const [program, ...first] = this.command;
    const options = { cwd: this.box.root, env: { ...this.env, ...env }, stdin: "null", stdout: "piped" };
    return new Deno.Command(program, { args: [...first, ...args], ...options }).spawn();
  }

  agent() {
    const [command, ...first] = this.command;
    return connect(new StdioClientTransport({ command, args: [...first, "mcp"], cwd: this.box.root, env: this.env }));
  }

  /** Runs a notebook by command, over stdio, through the entry that `config` prints, and over HTTP. */
  async doMainJob() {
    const { box } = this;
    const path = box.write("n.ipynb", notebook([code("6 * 7")]));
    await this.cli("run", path);
    assert.equal(box.shown(path, 0), "42");

    const agent = await this.agent();
    await agent.run(path, "x = 'over stdio'");
    await useAssets(agent, path);
    await agent.close();

    const { command, args, env } = JSON.parse(await this.cli("config", "cursor")).mcpServers.notebench;
    const configured = await connect(new StdioClientTransport({ command, args, env: { ...env, PATH: "" }, cwd: "/" }));
    assert.match(await configured.call("run_code", { path, code: "x" }), /over stdio/);
    await configured.close();

    await this.#serve(path);
  }

  async #serve(path) {
    const token = crypto.randomUUID();
    await using server = this.spawn(["serve", "--port", "0"], { NOTEBENCH_TOKEN: token });
    const url = new URL("/mcp", await printedUrl(server));
    await assertPanelIsServed(url);
    await assert.rejects(connectOverHttp(url, {}), { code: 401 });
    const agent = await connectOverHttp(url, { Authorization: `Bearer ${token}` });
    await agent.run(path, "x + ' and HTTP'");
    assert.equal(this.box.shown(path, -1), "'over stdio and HTTP'");
    await agent.close();
    server.kill("SIGTERM");
    const { code: status } = await server.status;
    // Windows has no signal that asks a program to end.
    if (!WINDOWS) assert.equal(status, 0);
  }
}
