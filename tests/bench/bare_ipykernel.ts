import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Environment } from "./environment.ts";

/** Times are in milliseconds, and taken inside Python so that they leave out the client's own start. */
export interface BareKernel extends AsyncDisposable {
  readonly firstResult: number;
  roundTrip(): Promise<number>;
}

export async function startBareKernel({ python, env }: Environment, ...flags: string[]): Promise<BareKernel> {
  const child = spawn(python, [join(import.meta.dirname!, "bare_ipykernel.py"), ...flags], { env, cwd: env.HOME });
  const closed = once(child, "close");
  let log = "";
  child.stderr.on("data", (chunk) => log += chunk);
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  async function nextTime(): Promise<number> {
    const { value, done } = await lines.next();
    if (done) throw new Error(`ipykernel failed:\n${log}`);
    return Number(value);
  }
  return {
    firstResult: await nextTime(),
    roundTrip() {
      child.stdin.write("\n");
      return nextTime();
    },
    async [Symbol.asyncDispose]() {
      child.stdin.end();
      await closed;
    },
  };
}
