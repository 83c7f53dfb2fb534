/** Other people's MCP clients, run as processes of their own so that their packages stay out of the product's. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { cachePath } from "../../scripts/project.ts";
import { ensureVenv } from "../../scripts/python_env.ts";
import { COMMAND } from "../support/product.ts";

const PATIENCE_MS = 120_000;

let download;

export function here(name) {
  return join(import.meta.dirname, name);
}

async function output(box, program, args, env, signal = AbortSignal.timeout(PATIENCE_MS)) {
  const { code, stdout, stderr } = await new Deno.Command(program, {
    args,
    cwd: box.folder,
    env: { DENO_NO_UPDATE_CHECK: "1", DO_NOT_TRACK: "1", OTEL_SDK_DISABLED: "true", NO_COLOR: "1", ...env },
    stdin: "null",
    signal,
  }).output();
  const [out, err] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
  return { code, stdout: out, said: out + err };
}

/** Runs a script, or the program of a package, with the versions that packages.json and the lock beside it pin. */
export async function withPackages(box, entry, args, env = {}) {
  const [pinned, cache] = [["--frozen", "--config", here("packages.json")], { DENO_DIR: cachePath("mcp-clients") }];
  // A download takes as long as the network does, so it has no time limit.
  const { code, said } =
    await (download ??= output(box, Deno.execPath(), ["install", ...pinned], cache, new AbortController().signal));
  assert.equal(code, 0, said);
  return output(box, Deno.execPath(), ["run", "-A", ...pinned, entry, ...args], { ...cache, ...env });
}

export async function withPythonSdk(box, script, args, env = {}) {
  return output(box, await ensureVenv("mcp-client", ["mcp"]), [script, ...args], env);
}

export function parsed({ code, stdout, said }) {
  assert.equal(code, 0, said);
  return JSON.parse(stdout);
}

/** How a client launches `notebench mcp`. The product keeps the test's own package cache, not the client's. */
export function stdioEntry(box) {
  return { command: COMMAND[0], args: [...COMMAND.slice(1), "mcp", "--root", box.root], env: box.env };
}
