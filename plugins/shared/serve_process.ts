import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { stripVTControlCharacters } from "node:util";

const START_PATIENCE_MS = 20_000;
/** A little longer than the server itself waits for its outputs to be saved. */
const STOP_PATIENCE_MS = 6_000;
const KEPT_COMPLAINT_LENGTH = 1_000;

type Environment = Record<string, string | undefined>;

export interface Address {
  readonly port: number;
  readonly token: string;
}

/** One `notebench serve` that a plugin has started, with an option that makes it end with its input. */
export class ServeProcess {
  /** Rejects with a message for the user. */
  readonly ready: Promise<Address>;
  readonly ended: Promise<void>;
  readonly #ending = Promise.withResolvers<void>();
  #child?: ChildProcessWithoutNullStreams;

  /** `command` gives the whole command line, or throws what keeps it from doing so. */
  constructor(command: () => string[], env: Environment) {
    this.ended = this.#ending.promise;
    this.ready = this.#start(command, { ...env, DENO_NO_UPDATE_CHECK: "1" }).catch((error) => {
      this.#child?.kill("SIGKILL");
      this.#ending.resolve();
      throw new Error(`notebench could not start: ${error.message}`);
    });
  }

  /** The end of its input is what tells it to stop, so it also goes if the plugin's application is killed. */
  async stop(): Promise<void> {
    this.#child?.stdin.end();
    const timer = setTimeout(() => this.#child?.kill("SIGKILL"), STOP_PATIENCE_MS);
    await this.ended;
    clearTimeout(timer);
  }

  async #start(command: () => string[], env: Environment): Promise<Address> {
    const [program, ...args] = command();
    const child = this.#child = spawn(program, args, { env, windowsHide: true });
    await once(child, "spawn").catch((error) => {
      throw new Error(`cannot run "${program}" (${error.message}).`);
    });
    const { promise: listening, resolve, reject } = Promise.withResolvers<Address>();
    let complaint = "";
    child.stderr.setEncoding("utf8").on("data", (text) => complaint = (complaint + text).slice(-KEPT_COMPLAINT_LENGTH));
    // An unheard error would end the application, and these say only that the process has gone.
    child.stdin.on("error", () => {});
    child.on("error", () => {});
    child.on("exit", () => this.#ending.resolve());
    child.on("close", (status, signal) => {
      let said = stripVTControlCharacters(complaint).replace(/^notebench: /, "").trim();
      if (env.NOTEBENCH_TOKEN) said = said.replaceAll(env.NOTEBENCH_TOKEN, "…");
      reject(new Error(said || `"${program}" ended with ${signal ?? `status ${status}`}.`));
    });
    createInterface(child.stdout).on("line", (line) => {
      const port = /^http:\/\/127\.0\.0\.1:(\d+)\//.exec(line)?.[1];
      if (port) resolve({ port: Number(port), token: new URL(line).searchParams.get("token") ?? "" });
    });
    const timer = setTimeout(() => reject(new Error(`"${program}" did not answer in time.`)), START_PATIENCE_MS);
    return await listening.finally(() => clearTimeout(timer));
  }
}
