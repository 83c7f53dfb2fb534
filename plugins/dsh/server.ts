import { randomBytes } from "node:crypto";
import { type ClientRequest, request, type RequestOptions } from "node:http";
import { findCommand } from "../shared/command.ts";
import { ServeProcess } from "../shared/serve_process.ts";
import { carriedCommand, environmentWith } from "./command.ts";

export interface Launch {
  readonly root: string;
  readonly readOnly: boolean;
  readonly python?: string;
  readonly binary?: string;
}

function commandFor({ root, readOnly, python, binary }: Launch): string[] {
  const command = [...findCommand(binary, carriedCommand), "serve", "--embedded", "--port=0", `--root=${root}`];
  // By default the board's tools wait until there is a board, but DSH's list is the same for every workspace.
  command.push("--tools=notebook,board");
  if (python) command.push(`--python=${python}`);
  if (readOnly) command.push("--read-only");
  return command;
}

/** One `notebench serve --embedded`: the user's host, listening for one root with one permission. */
export class Server {
  readonly launch: Launch;
  /** Rejects with a message for the user. */
  readonly ready: Promise<void>;
  readonly ended: Promise<void>;
  readonly #token = randomBytes(32).toString("base64url");
  readonly #process: ServeProcess;
  #port?: number;

  constructor(launch: Launch) {
    this.launch = launch;
    this.#process = new ServeProcess(() => commandFor(launch), environmentWith(this.#token));
    this.ended = this.#process.ended;
    this.ready = this.#process.ready.then(({ port }) => void (this.#port = port));
  }

  /** Not `fetch`, which gives up on a reply after five minutes, unpacks bodies, and may be sent through a proxy. */
  request(path: string, { headers, ...options }: RequestOptions): ClientRequest {
    const authorized = { ...headers, authorization: `Bearer ${this.#token}` };
    return request({ ...options, host: "127.0.0.1", port: this.#port, path, headers: authorized, agent: false });
  }

  /** It releases its kernels as it goes. */
  stop(): Promise<void> {
    return this.#process.stop();
  }
}
