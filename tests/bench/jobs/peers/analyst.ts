/** An agent that works through one MCP server, and knows the fewest calls for each step there. */
import type { Environment } from "../../environment.ts";
import type { ToolClient } from "../../product.ts";

/** Each step gives the text of its replies. */
export interface Analyst extends AsyncDisposable {
  /** Starts the server, and makes an empty notebook. */
  create(): Promise<string>;
  /** Appends cells and runs them. */
  add(...sources: string[]): Promise<string>;
  /** Runs every cell again, on a new kernel if the server can start one. */
  runFromTop(): Promise<string>;
  /** Catches up with edits to a module and to files. `cells` have to run again if nothing can be restored. */
  catchUp(module: string, cells: readonly number[]): Promise<string>;
  /** Kills the kernel as the system does when memory runs out, and returns once the server has noticed. */
  crash(): Promise<void>;
  /** Gets the variables back after that. */
  recover(): Promise<string>;
  /** Ends the client, and returns once the server and its kernel have ended. */
  leave(): Promise<void>;
  /** Starts the server again, reads what cells there are, and gets the variables back. */
  resume(): Promise<string>;
  /** The text that the notebook's file has, which for marimo is without outputs. */
  saved(): string;
}

export interface Server {
  readonly name: string;
  newAnalyst(environment: Environment, root: string, tally: Tally): Analyst;
}

export interface Cost {
  readonly milliseconds: number;
  readonly calls: number;
  /** The characters of the replies' text, and of the calls' arguments as JSON. */
  readonly read: number;
  readonly written: number;
}

export class Tally {
  #counts = { calls: 0, read: 0, written: 0 };

  counted(client: Pick<ToolClient, "call">): ToolClient["call"] {
    return async (name, args) => {
      const reply = await client.call(name, args);
      this.#counts.calls++;
      this.#counts.read += reply.length;
      this.#counts.written += JSON.stringify(args).length;
      return reply;
    };
  }

  async costOf(job: () => Promise<unknown>): Promise<Cost> {
    this.#counts = { calls: 0, read: 0, written: 0 };
    const start = performance.now();
    await job();
    return { milliseconds: performance.now() - start, ...this.#counts };
  }
}

export const PRINT_PID = "print('pid', __import__('os').getpid())";

/** Takes the reply to {@link PRINT_PID}. */
export function killKernel(reply: string): number {
  const pid = Number(/pid (\d+)/.exec(reply)![1]);
  Deno.kill(pid, "SIGKILL");
  return pid;
}
