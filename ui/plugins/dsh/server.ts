import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { type ClientRequest, request, type RequestOptions } from "node:http";
import { createInterface } from "node:readline";
import { stripVTControlCharacters } from "node:util";
import { environmentWith, findCommand } from "./command.ts";

const START_PATIENCE_MS = 20_000;
/** A little longer than the server itself waits for its outputs to be saved. */
const STOP_PATIENCE_MS = 6_000;
const KEPT_COMPLAINT_LENGTH = 1_000;

export interface Launch {
  readonly root: string;
  readonly readOnly: boolean;
  readonly python?: string;
  readonly binary?: string;
}

/** One `notebench serve --embedded`: the user's host, listening for one root with one permission. */
export class Server {
  readonly launch: Launch;
  /** Rejects with a message for the user. */
  readonly ready: Promise<void>;
  readonly ended: Promise<void>;
  readonly #token = randomBytes(32).toString("base64url");
  readonly #ending = Promise.withResolvers<void>();
  #child?: ChildProcessWithoutNullStreams;
  #port?: string;

  constructor(launch: Launch) {
    this.launch = launch;
    this.ended = this.#ending.promise;
    this.ready = this.#start().catch((error) => {
      this.#child?.kill("SIGKILL");
      this.#ending.resolve();
      throw new Error(`notebench could not start: ${error.message}`);
    });
  }

  /** Not `fetch`, which gives up on a reply after five minutes, unpacks bodies, and may be sent through a proxy. */
  request(path: string, { headers, ...options }: RequestOptions): ClientRequest {
    const authorized = { ...headers, authorization: `Bearer ${this.#token}` };
    return request({ ...options, host: "127.0.0.1", port: this.#port, path, headers: authorized, agent: false });
  }

  /** The end of its input is what tells it to release its kernels, so they also go if DSH is killed. */
  async stop(): Promise<void> {
    this.#child?.stdin.end();
    const timer = setTimeout(() => this.#child?.kill("SIGKILL"), STOP_PATIENCE_MS);
    await this.ended;
    clearTimeout(timer);
  }

  async #start(): Promise<void> {
    const { root, readOnly, python, binary } = this.launch;
    const [program, ...args] = findCommand(binary);
    args.push("serve", "--embedded", "--port=0", `--root=${root}`);
    if (python) args.push(`--python=${python}`);
    if (readOnly) args.push("--read-only");
    const child = this.#child = spawn(program, args, { env: environmentWith(this.#token), windowsHide: true });
    await once(child, "spawn").catch((error) => {
      throw new Error(`cannot run "${program}" (${error.message}).`);
    });
    const { promise: listening, resolve, reject } = Promise.withResolvers<string>();
    let complaint = "";
    child.stderr.setEncoding("utf8").on("data", (text) => complaint = (complaint + text).slice(-KEPT_COMPLAINT_LENGTH));
    // An unheard error would end DSH, and these say only that the process has gone.
    child.stdin.on("error", () => {});
    child.on("error", () => {});
    child.on("exit", () => this.#ending.resolve());
    child.on("close", (status, signal) => {
      const said = stripVTControlCharacters(complaint).replaceAll(this.#token, "…").replace(/^notebench: /, "").trim();
      reject(new Error(said || `"${program}" ended with ${signal ?? `status ${status}`}.`));
    });
    createInterface(child.stdout).on("line", (line) => {
      const port = /^http:\/\/127\.0\.0\.1:(\d+)\//.exec(line)?.[1];
      if (port) resolve(port);
    });
    const timer = setTimeout(() => reject(new Error(`"${program}" did not answer in time.`)), START_PATIENCE_MS);
    this.#port = await listening.finally(() => clearTimeout(timer));
  }
}
