/** Runs another product's server, which is a Python program that listens on a port. */
import { type Environment, pythonProgram } from "./environment.ts";
import { family, isAlive } from "./processes.ts";
import { pollUntil } from "./timing.ts";

export const HOST = "127.0.0.1";

export interface PythonServer {
  readonly pid: number;
  readonly listening: Promise<unknown>;
  stop(): Promise<void>;
}

interface ServerOptions {
  readonly args: string[];
  /** The one that `args` name. */
  readonly port: number;
  readonly cwd: string;
  /** Beside those of the environment. */
  readonly env?: Record<string, string>;
}

export function freePort(): number {
  using listener = Deno.listen({ hostname: HOST, port: 0 });
  return listener.addr.port;
}

export function startPythonServer(
  environment: Environment,
  program: string,
  { args, port, cwd, env }: ServerOptions,
): PythonServer {
  const child = new Deno.Command(pythonProgram(environment, program), {
    args,
    cwd,
    env: { ...environment.env, ...env },
    clearEnv: true,
    stdin: "null",
    stdout: "null",
    stderr: "piped",
  }).spawn();
  const log = new Response(child.stderr).text();
  const listening = pollUntil(`${program} to listen`, async () => {
    if (!isAlive(child.pid)) throw new Error(`${program} ended:\n${await log}`);
    return await Deno.connect({ hostname: HOST, port }).then((socket) => (socket.close(), true), () => false);
  });
  async function stop(): Promise<void> {
    // Asked politely, it takes seconds over its kernels and documents, and nothing here is worth keeping.
    const pids = family([child.pid]).filter(isAlive);
    for (const pid of pids) Deno.kill(pid, "SIGKILL");
    await child.status;
    await pollUntil(`${program} to end`, () => !pids.some(isAlive));
  }
  return { pid: child.pid, listening, stop };
}
