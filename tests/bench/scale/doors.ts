/** The three ways in. Each does everything that it can on one root, and gives a figure for each step. */
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Environment, runToEnd } from "../environment.ts";
import { hostPid, notebenchCommand } from "../notebench.ts";
import { childrenCpuMilliseconds, cpuMilliseconds, isAlive, peakMebibytes } from "../processes.ts";
import { connect, NOTEBOOK, type ToolClient } from "../product.ts";
import { pollUntil, timed } from "../timing.ts";
import { callEveryTool, type Setting, type Timer } from "./tools.ts";

/** Milliseconds by step, and last the peak memory. */
export type Figures = Map<string, number>;

export interface Visit extends Setting {
  readonly environment: Environment;
  readonly root: string;
  /** Whether to count processor time in place of the clock's. */
  readonly cpu: boolean;
}

export type Door = (visit: Visit) => Promise<Figures>;

export const FLOOR = "Floor: a bare write and fsync";
const PEAK_MEMORY = "Peak memory (MiB)";
const PEAK_POLL_MS = 5;

function timerInto(figures: Figures, clock: () => number): Timer {
  return async (name, work) => {
    const start = clock();
    const result = await work();
    figures.set(name, clock() - start);
    return result;
  };
}

function command({ environment }: Visit, ...args: string[]): string[] {
  return notebenchCommand(environment, ...args, "--python", environment.python);
}

function spawn(visit: Visit, args: string[], env: Record<string, string> = {}): Deno.ChildProcess {
  const [program, ...rest] = command(visit, ...args);
  const options = { cwd: visit.root, env: { ...visit.environment.env, ...env }, clearEnv: true };
  return new Deno.Command(program, { args: rest, stdout: "piped", stderr: "piped", ...options }).spawn();
}

function writeBare({ root }: Visit, bytes: Uint8Array): Promise<number> {
  return timed(() => writeFileSync(join(root, "bare"), bytes, { flush: true }));
}

async function throughHost(visit: Visit, opening: string, open: () => Promise<ToolClient>): Promise<Figures> {
  const { environment, cpu } = visit;
  const start = performance.now();
  const client = await open();
  const elapsed = performance.now() - start;
  const host = await hostPid(environment);
  try {
    const clock = (): number => cpu ? cpuMilliseconds([host]) : performance.now();
    const figures: Figures = new Map([[opening, cpu ? clock() : elapsed]]);
    await callEveryTool(client, timerInto(figures, clock), visit);
    const peak = peakMebibytes(host);
    const time = timerInto(figures, () => performance.now());
    if (!cpu) {
      figures.set(
        FLOOR,
        await writeBare(visit, Deno.readFileSync(join(visit.root, NOTEBOOK))),
      );
      for (const name of ["status", "stop"]) {
        await time(`notebench ${name}`, () => runToEnd(environment, command(visit, name)));
      }
    }
    return figures.set(PEAK_MEMORY, peak);
  } finally {
    await client.close();
    if (isAlive(host)) await runToEnd(environment, command(visit, "stop"));
    await pollUntil("the host to end", () => !isAlive(host));
  }
}

export const stdio: Door = (visit) =>
  throughHost(visit, "notebench mcp", () => {
    const [program, ...args] = command(visit, "mcp");
    return connect(new StdioClientTransport({ command: program, args, env: visit.environment.env, cwd: visit.root }));
  });

export const http: Door = (visit) =>
  throughHost(visit, "notebench serve", async () => {
    const token = crypto.randomUUID();
    // It ends with the host.
    const { stdout, stderr } = spawn(visit, ["serve", "--port", "0"], { NOTEBENCH_TOKEN: token });
    const log = new Response(stderr).text();
    let printed = "";
    for await (const text of stdout.pipeThrough(new TextDecoderStream()).values({ preventCancel: true })) {
      if (/http:\S+\s/.test(printed += text)) break;
    }
    const url = new URL("/mcp", /http:\S+/.exec(printed)?.[0] ?? assert.fail(await log));
    const requestInit = { headers: { authorization: `Bearer ${token}` } };
    return await connect(new StreamableHTTPClientTransport(url, { requestInit }));
  });

export const cli: Door = async (visit) => {
  const figures: Figures = new Map();
  const time = timerInto(figures, visit.cpu ? childrenCpuMilliseconds : () => performance.now());
  let peak = 0;
  const run = (name: string, ...args: string[]): Promise<string> =>
    time(`notebench ${name}`, async () => {
      const child = spawn(visit, [...name.split(" "), ...args]);
      const watch = setInterval(() => peak = Math.max(peak, peakMebibytes(child.pid)), PEAK_POLL_MS);
      const { success, stdout, stderr } = await child.output().finally(() => clearInterval(watch));
      const printed = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes)).join("");
      assert.ok(success, `notebench ${name} failed: ${printed.slice(0, 500)}`);
      return printed;
    });
  const [base, theirs] = ["base.ipynb", "theirs.ipynb"];
  const original = Deno.readTextFileSync(join(visit.root, NOTEBOOK));
  Deno.writeTextFileSync(join(visit.root, base), original);
  Deno.writeTextFileSync(join(visit.root, theirs), original.replace("edits = 0", "edits = 1"));
  for (const name of ["verify", "run", "deps"]) await run(name, NOTEBOOK);
  assert.match(await run("diff", NOTEBOOK, theirs), /\+edits = 1/);
  await run("git merge-driver", base, NOTEBOOK, theirs);
  for (const format of ["markdown", "html", "script"]) await run(`export --format ${format}`, NOTEBOOK);
  await run("import", "bench.py", "--output", "imported.ipynb");
  await run("doctor");
  await run("config", "cursor");
  return figures.set(PEAK_MEMORY, peak);
};
