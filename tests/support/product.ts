/** Launches the product as its users do, in folders of its own, and cleans up after it. */
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { WINDOWS } from "../../scripts/project.ts";
import { isRunning } from "../../server/system/processes.ts";
import { PROJECT, PYTHON } from "./paths.ts";

/** The command under test, as a JSON array in NOTEBENCH_COMMAND; by default the source. */
export const COMMAND: string[] = JSON.parse(Deno.env.get("NOTEBENCH_COMMAND") ?? "null") ??
  [Deno.execPath(), "run", "-A", join(PROJECT, "main.ts")];

export class Agent {
  constructor(readonly client, readonly transport) {}

  async try(name, args = {}, options = undefined) {
    const result = await this.client.callTool({ name, arguments: args }, undefined, options);
    return {
      result,
      text: result.content.filter(({ type }) => type === "text").map(({ text }) => text).join("\n"),
      images: result.content.filter(({ type }) => type === "image"),
      isError: result.isError === true,
    };
  }

  /** The reply's text, which must not be an error. */
  async call(name, args = {}, options = undefined) {
    const { text, isError } = await this.try(name, args, options);
    assert.equal(isError, false, text);
    return text;
  }

  /** A client that has not yet noticed that its host was killed loses its next call, so this spends one. */
  async noticeHostLoss() {
    await this.client.ping().catch(() => {});
  }

  /** The reply's text, which must be an error with this code. */
  async refused(code, name, args = {}) {
    const { text, isError } = await this.try(name, args);
    assert.ok(isError && text.startsWith(`${code}:`), `Expected ${code}, got: ${text}`);
    return text;
  }

  async json(name, args = {}) {
    return JSON.parse(await this.call(name, { ...args, responseFormat: "json" }));
  }

  edit(path, ...operations) {
    return this.call("edit_notebook", { path, operations });
  }

  /** Appends code cells and runs them. */
  run(path, ...sources) {
    return this.call("edit_notebook", {
      path,
      run: true,
      operations: sources.map((source) => ({ op: "insert", source })),
    });
  }

  /** Appends a cell, starts it, and returns with its id once it has printed "started". */
  async start(path, source) {
    const operations = [{ op: "insert", source }];
    let text = await this.call("edit_notebook", { path, operations, run: true, timeoutSeconds: 0 });
    const [id] = idsIn(text);
    await until(async () =>
      /^started$/m.test(text += `\n${await this.call("wait_for_run", { path, timeoutSeconds: 0.02 })}`)
    );
    return id;
  }

  close() {
    return this.client.close();
  }
}

export function idsIn(text) {
  return [...new Set([...text.matchAll(/^\[\d+\] \w+ id=(\S+)/gm)].map((match) => match[1]))];
}

/** Waits for a state that gives no event, such as another process's end. */
export async function until(condition, what = String(condition)) {
  for (const deadline = Date.now() + 90_000; !await condition();) {
    assert.ok(Date.now() < deadline, `Gave up waiting for ${what}`);
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
}

export function isAlive(pid) {
  // Windows has no `ps`, and no zombies to tell apart.
  if (WINDOWS) return isRunning(Number(pid));
  const { stdout } = new Deno.Command("ps", { args: ["-o", "stat=", "-p", String(pid)] }).outputSync();
  return /^\s*[^Z\s]/.test(new TextDecoder().decode(stdout));
}

export class Sandbox {
  readonly folder = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "notebench-test-" }));
  readonly #agents = [];
  readonly root = join(this.folder, "root");
  readonly home = join(this.folder, "home");
  readonly env = {
    ...Deno.env.toObject(),
    NOTEBENCH_HOME: this.home,
    NOTEBENCH_PYTHON: PYTHON,
    NOTEBENCH_IDLE_SECONDS: "60",
    NO_COLOR: "1",
  };
  command = COMMAND;
  /** Run at the end, the last first. */
  readonly cleanUps = [];

  constructor() {
    Deno.mkdirSync(this.root);
  }

  path(name) {
    return join(this.root, name);
  }

  write(name, content) {
    Deno.mkdirSync(dirname(this.path(name)), { recursive: true });
    const data = content instanceof Uint8Array || typeof content === "string"
      ? content
      : `${JSON.stringify(content, null, 1)}\n`;
    Deno.writeFileSync(this.path(name), typeof data === "string" ? new TextEncoder().encode(data) : data);
    return name;
  }

  text(name) {
    return Deno.readTextFileSync(this.path(name));
  }

  cells(name) {
    return JSON.parse(this.text(name)).cells;
  }

  sources(name) {
    return this.cells(name).map(({ source }) => [source].flat().join(""));
  }

  /** The text of a saved cell's streams and results. */
  shown(name, index) {
    return this.cells(name).at(index).outputs.flatMap(({ text, data }) => text ?? data?.["text/plain"] ?? []).join("");
  }

  async agent({ root = this.root, args = [], env = {}, name = "test-agent", command = this.command } = {}) {
    const transport = new StdioClientTransport({
      command: command[0],
      args: [...command.slice(1), "mcp", "--root", root, ...args],
      env: { ...this.env, ...env },
    });
    const agent = new Agent(new Client({ name, version: "1" }), transport);
    this.cleanUps.push(() => agent.close());
    await agent.client.connect(transport);
    this.#agents.push(agent);
    return agent;
  }

  spawn(args, options = {}) {
    const piped = { stdin: "null", stdout: "piped", stderr: "piped" };
    return new Deno.Command(this.command[0], {
      args: [...this.command.slice(1), ...args],
      cwd: this.root,
      env: this.env,
      ...piped,
      ...options,
    })
      .spawn();
  }

  async cli(...args) {
    const { code, stdout, stderr } = await this.spawn(args).output();
    return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
  }

  async status() {
    return JSON.parse((await this.cli("status", "--json")).stdout);
  }

  async killHost() {
    const { pid } = await this.status();
    Deno.kill(pid, "SIGKILL");
    // Its connections and its lock go with its last thread, which may be after it shows as ended.
    await until(async () => !isAlive(pid) && (await this.status()).pid !== pid);
    await Promise.all(this.#agents.map((agent) => agent.noticeHostLoss()));
  }

  async close() {
    for (const cleanUp of this.cleanUps.toReversed()) await cleanUp();
    await this.cli("stop");
    const logs = [...Deno.readDirSync(join(this.home, "run"))].filter(({ name }) => /^host-.*\.log$/.test(name));
    const faults = logs.map(({ name }) => Deno.readTextFileSync(join(this.home, "run", name))).join("");
    Deno.removeSync(this.folder, { recursive: true });
    assert.equal(faults, "", "The host logged a fault");
  }
}

export function productTest(name, body, options = {}) {
  Deno.test({
    name,
    ...options,
    async fn() {
      const box = new Sandbox();
      try {
        await body(box);
      } finally {
        await box.close();
      }
    },
  });
}

/** A test with one agent that has made n.ipynb. */
export function agentTest(name, body) {
  productTest(name, async (box) => {
    const agent = await box.agent();
    await agent.call("open_notebook", { path: "n.ipynb", create: true });
    await body({ box, agent, path: "n.ipynb" });
  });
}
