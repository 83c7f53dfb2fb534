import assert from "node:assert/strict";
import { delimiter, dirname, join } from "node:path";
import { venvFolder, venvProgram } from "../../scripts/python_env.ts";
import type { PythonRequest } from "../../server/kernels/python/mod.ts";
import { PYTHON } from "../support/paths.ts";
import type { Actions, Call, Outcome } from "./driver.ts";

export const UV = venvProgram(venvFolder("python"), "uv");
export const BASE_PYTHON = Deno.realPathSync(PYTHON);

/** What this machine needs in order to reach its package index. */
const NETWORK_SETTINGS = /^(PIP_|UV_|SSL_|REQUESTS_CA_BUNDLE$)|_PROXY$/i;

type Result<A extends keyof Actions> = Outcome<Awaited<ReturnType<Actions[A]>>> & { report: string };

export async function output(program: string, ...args: string[]): Promise<string> {
  const { success, stdout, stderr } = await new Deno.Command(program, { args }).output();
  assert.ok(success, new TextDecoder().decode(stderr));
  return new TextDecoder().decode(stdout).trim();
}

export function sitePackages(venv: string): string {
  const [{ name }] = Deno.readDirSync(join(venv, "lib"));
  return join(venv, "lib", name, "site-packages");
}

/** A user with an empty home folder, a project folder, and nothing on PATH but a shell. */
export class ScratchUser implements Disposable {
  readonly home = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "notebench python " }));
  readonly root = join(this.home, "project");
  readonly notebenchHome = join(this.home, "notebench");
  readonly bin = join(this.home, "bin");
  readonly env: Record<string, string> = {
    ...Object.fromEntries(Object.entries(Deno.env.toObject()).filter(([name]) => NETWORK_SETTINGS.test(name))),
    HOME: this.home,
    PATH: this.bin,
    XDG_CONFIG_HOME: Deno.env.get("XDG_CONFIG_HOME") ?? join(Deno.env.get("HOME") ?? this.home, ".config"),
    UV_CACHE_DIR: venvFolder("uv-cache"),
    UV_PYTHON_DOWNLOADS: "never",
    PIP_CACHE_DIR: venvFolder("pip-cache"),
  };

  constructor() {
    Deno.mkdirSync(this.root);
    this.link("bin/sh", "/bin/sh");
  }

  [Symbol.dispose](): void {
    Deno.removeSync(this.home, { recursive: true });
  }

  /** Paths are relative to the home folder. */
  write(path: string, text: string, mode = 0o644): string {
    Deno.mkdirSync(dirname(join(this.home, path)), { recursive: true });
    Deno.writeTextFileSync(join(this.home, path), text, { mode });
    return join(this.home, path);
  }

  link(path: string, target: string): string {
    Deno.mkdirSync(dirname(join(this.home, path)), { recursive: true });
    Deno.symlinkSync(target, join(this.home, path));
    return join(this.home, path);
  }

  putOnPath(...folders: string[]): void {
    this.env.PATH = [...folders, this.bin].join(delimiter);
  }

  /** Makes a virtual environment with no packages, not even pip, and gives its interpreter. */
  async bareVenv(path: string): Promise<string> {
    await output(BASE_PYTHON, "-m", "venv", "--without-pip", join(this.home, path));
    return venvProgram(join(this.home, path), "python");
  }

  /** Makes one that has IPython and pip, by borrowing the test environment's packages. */
  async fullVenv(path: string): Promise<string> {
    const python = await this.bareVenv(path);
    const packages = sitePackages(join(this.home, path));
    Deno.removeSync(packages);
    Deno.symlinkSync(sitePackages(venvFolder("python")), packages);
    return python;
  }

  kernelspec(name: string, spec: object, dataFolder = "jupyter"): void {
    this.env.JUPYTER_DATA_DIR = join(this.home, "jupyter");
    this.write(`${dataFolder}/kernels/${name}/kernel.json`, JSON.stringify({ language: "python", ...spec }));
  }

  async spawn(action: keyof Actions, request: Partial<PythonRequest>, args: string[]): Promise<Deno.ChildProcess> {
    const notebookPath = join(this.root, "n.ipynb");
    const defaults = { root: this.root, notebookPath, metadata: {}, language: "python", env: this.env };
    const call: Call = { action, request: { ...defaults, ...request }, args };
    const child = new Deno.Command(Deno.execPath(), {
      args: ["run", "--allow-all", "--quiet", join(import.meta.dirname!, "driver.ts")],
      // The host's own variables must never count, so it gets one that would change the outcome.
      env: { NOTEBENCH_HOME: this.notebenchHome, VIRTUAL_ENV: venvFolder("python"), HOST_ONLY: "1" },
      stdin: "piped",
      stdout: "piped",
    }).spawn();
    await new Blob([JSON.stringify(call)]).stream().pipeTo(child.stdin);
    return child;
  }

  async attempt<A extends keyof Actions>(
    action: A,
    request: Partial<PythonRequest> = {},
    ...args: string[]
  ): Promise<Result<A>> {
    const { stdout } = await (await this.spawn(action, request, args)).output();
    const lines = new TextDecoder().decode(stdout).trimEnd().split("\n");
    return { ...JSON.parse(lines.pop()!), report: lines.join("\n") };
  }

  async call<A extends keyof Actions>(
    action: A,
    request: Partial<PythonRequest> = {},
    ...args: string[]
  ): Promise<Result<A>> {
    const result = await this.attempt(action, request, ...args);
    assert.equal(result.failure, undefined);
    return result;
  }

  async chosen(request: Partial<PythonRequest> = {}): Promise<string> {
    return (await this.call("choose", request)).value;
  }

  /** The message with which the action is refused. */
  async refusal(action: keyof Actions, request: Partial<PythonRequest> = {}): Promise<string> {
    const { failure = "no failure" } = await this.attempt(action, request);
    assert.match(failure, /^kernel_unavailable: /);
    return failure;
  }
}
