/** A real DSH in a sandbox, with the packed plugin installed and a scripted model. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { DSH_TARBALL } from "../../scripts/packaging/dsh_package.ts";
import { replaceFile } from "../../scripts/packaging/files.ts";
import { COMMAND, Sandbox, until } from "../support/product.ts";
import { DSH, HARNESS_ENV } from "./rig_install.ts";
import { call, ScriptedModel } from "./rig_model.ts";

export { call };

export const SHELL_COMMAND = COMMAND.map((word) => `'${word}'`).join(" ");

export function create(path: string): string {
  return call("open_notebook", { path, create: true });
}

/** Appends a code cell and runs it. */
export function runCell(path: string, source: string): string {
  return call("edit_notebook", { path, run: true, operations: [{ op: "insert", source }] });
}

export function scratch(path: string, code: string): string {
  return call("run_notebook_code", { path, code });
}

/** Makes an executable that does something first, and then is the notebench under test. */
export function writeLauncher(program: string, first = ""): void {
  replaceFile(program, `#!/bin/sh\n${first}\nexec ${SHELL_COMMAND} "$@"\n`, 0o755);
}

export interface HarnessOptions {
  /** Default: `web`, which is then started. */
  readonly profile?: "web" | "headless";
  /** Default: full access, in which nothing asks. */
  readonly mode?: "read-only" | "workspace-write" | "danger-full-access";
  /** The plugin's config. */
  readonly config?: (box: Sandbox) => Record<string, unknown>;
  /** Whether the model takes images. */
  readonly images?: boolean;
  /** Default: true. */
  readonly plugin?: boolean;
}

const VISION = {
  id: "llm-deepseek",
  config: { models: [{ id: "deepseek-v4-flash", inputModalities: ["text", "image"] }] },
};

async function post(url: string, input: object) {
  const headers = { "content-type": "application/json" };
  return await (await fetch(url, { method: "POST", headers, body: JSON.stringify(input) })).json();
}

export class Harness {
  readonly box = new Sandbox();
  readonly model = new ScriptedModel();
  readonly home = join(this.box.folder, "dsh");
  readonly env: Record<string, string>;
  /** Of the web profile, ending in a slash. */
  url = "";
  /** All that the web profile has printed. */
  log = "";
  readonly #options: HarnessOptions;
  #web?: Deno.ChildProcess;

  constructor(options: HarnessOptions) {
    this.#options = options;
    this.env = {
      ...this.box.env,
      ...HARNESS_ENV,
      // It also ends a conversation's session, which may lie idle through many steps.
      NOTEBENCH_IDLE_SECONDS: "600",
      DSH_HOME: this.home,
      DSH_AGENTS_HOME: join(this.box.folder, "agents"),
      DSH_PERMISSION_MODE: options.mode ?? "danger-full-access",
      DEEPSEEK_API_KEY: "scripted",
      DEEPSEEK_BASE_URL: this.model.url,
      DEEPSEEK_SEARCH_BASE_URL: `${this.model.url}/search`,
    };
  }

  async setUp(): Promise<void> {
    const { profile = "web", plugin = true, config, images } = this.#options;
    replaceFile(join(this.home, "settings.yaml"), "ui-onboarding:\n  welcomeNoticeVersion: 2026-08-13.1\n");
    if (plugin) await this.command(["plugin", "--profile", profile, "add", DSH_TARBALL]);
    this.patch([...images ? [VISION] : [], ...config ? [{ id: "notebench", config: config(this.box) }] : []]);
    if (profile === "web") await this.startWeb();
  }

  /** Sets the user's own rows, which a running DSH takes up. */
  patch(rows: object[] | string): void {
    replaceFile(join(this.home, "cordis.patch.yml"), typeof rows === "string" ? rows : JSON.stringify(rows));
  }

  /** Runs `dsh` in the sandbox's root, and gives all that it printed. It must succeed. */
  async command(args: string[], env: Record<string, string> = {}): Promise<string> {
    const { success, stdout, stderr } = await this.#spawn(args, env).output();
    const printed = new TextDecoder().decode(stdout) + new TextDecoder().decode(stderr);
    assert.ok(success, printed);
    return printed;
  }

  /** Gives the results of the calls, as the model read them. */
  async headless(calls: string[], env?: Record<string, string>): Promise<string[]> {
    assert.match(await this.command(["--profile", "headless", calls.join("\n")], env), /^Done\.$/m);
    return this.model.turns.at(-1)!;
  }

  async startWeb(): Promise<void> {
    const web = this.#web = this.#spawn(["web", "--port", "0", "--no-open"]);
    this.log = "";
    for (const stream of [web.stdout, web.stderr]) {
      stream.pipeThrough(new TextDecoderStream()).pipeTo(
        new WritableStream({ write: (text) => void (this.log += text) }),
      );
    }
    web.status.then(() => this.#web === web && (this.#web = undefined));
    await until(() => /dsh web: http\S+\s/.test(this.log) || !this.#web, "DSH to print its URL");
    assert.ok(this.#web, this.log);
    this.url = new URL("/", /dsh web: (http\S+)/.exec(this.log)![1]).href;
    await until(() => this.state().then(() => true, () => false), "the plugin's routes");
  }

  async stopWeb(signal: Deno.Signal = "SIGTERM"): Promise<void> {
    this.#web?.kill(signal);
    await this.#web?.status;
  }

  async state(): Promise<
    { roots: { key: string; path: string; title: string }[]; defaultKey?: string; error?: string }
  > {
    return await (await fetch(`${this.url}notebench/state`)).json();
  }

  /** Calls DSH's own API, as its page does. */
  async rpc(method: string, payload: object) {
    const request = { type: "client-request", rpcId: crypto.randomUUID(), method, payload };
    const { result } = await post(`${this.url}api/${method}`, request);
    assert.ok(result.ok, JSON.stringify(result));
    return result.value;
  }

  /** Calls notebench's API, as the panel does. */
  api({ baseUrl }: { baseUrl: string }, name: string, input: object = {}) {
    return post(`${baseUrl}api/${name}`, input);
  }

  /** Registers a folder of the sandbox's root, or that root itself. `baseUrl` is what the panel is given for it. */
  async addWorkspace(folder = "."): Promise<{ id: string; path: string; key: string; baseUrl: string }> {
    const path = this.box.path(folder);
    Deno.mkdirSync(path, { recursive: true });
    const { workspace } = await this.rpc("workspace.create", { path });
    const { key } = (await this.state()).roots.find((root) => root.path === path)!;
    return { id: workspace.workspaceId, path, key, baseUrl: `${this.url}notebench/w/${key}/` };
  }

  /** Starts a conversation without a page, and gives its id. */
  async converse(workspace: { id: string }): Promise<string> {
    return (await this.rpc("session.create", { workspaceId: workspace.id })).sessionId;
  }

  async send(sessionId: string, ...calls: string[]): Promise<void> {
    await this.rpc("session.prompt", { sessionId, mode: "queue", content: [{ type: "text", text: calls.join("\n") }] });
  }

  /** Waits for the turn that `begin` starts, and gives the results of its calls as the model read them. */
  async turnOf(begin: () => Promise<unknown>): Promise<string[]> {
    const { length } = this.model.turns;
    await begin();
    await until(() => this.model.turns.length > length, "the model's answer");
    const isIdle = async () => (await this.rpc("session.list", {})).items.every(({ running }) => !running);
    await until(isIdle, "the turn to end");
    return this.model.turns[length];
  }

  turn(sessionId: string, ...calls: string[]): Promise<string[]> {
    return this.turnOf(() => this.send(sessionId, ...calls));
  }

  async close(): Promise<void> {
    await this.stopWeb();
    await this.model.close();
    // The sandbox looks here for the host's log, and no host may have started.
    Deno.mkdirSync(join(this.box.home, "run"), { recursive: true, mode: 0o700 });
    await this.box.close();
  }

  #spawn(args: string[], env: Record<string, string> = {}): Deno.ChildProcess {
    const streams = { stdin: "null", stdout: "piped", stderr: "piped" } as const;
    return new Deno.Command(DSH, { args, cwd: this.box.root, env: { ...this.env, ...env }, ...streams }).spawn();
  }
}

/** A test with a DSH of its own. That takes seconds to start, so related checks are best made steps of one test. */
export function harnessTest(
  name: string,
  body: (dsh: Harness, test: Deno.TestContext) => Promise<void>,
  options: HarnessOptions = {},
): void {
  Deno.test(name, async (test) => {
    const dsh = new Harness(options);
    try {
      await dsh.setUp();
      await body(dsh, test);
    } catch (error) {
      console.error(`DSH had printed:\n${dsh.log}`);
      throw error;
    } finally {
      await dsh.close();
    }
  });
}
