import type { FailureCode } from "../../common/failure.ts";
import type { Grant } from "../../clients/grant.ts";
import type { ServiceSettings } from "../http/settings.ts";
import { LineReader, LineWriter } from "../../system/lines.ts";
import { isSameSecret } from "../../system/secrets.ts";

/** What a client says once both sides have proved themselves. */
export type Hello =
  | { readonly role: "mcp"; readonly pid: number; readonly grant: Grant; readonly afterHostLoss: boolean }
  | { readonly role: "serve"; readonly pid: number; readonly settings: ServiceSettings; readonly path?: string }
  | { readonly role: "alias"; readonly name: string }
  | { readonly role: "status" | "stop" }
  /** A later build asks for the kernels to be put to sleep, if nobody uses them and nothing would be lost. */
  | { readonly role: "give way" };

export interface Listening {
  readonly url: string;
  readonly port: number;
  /** Opens the panel once, without the token. */
  readonly link: string;
}

/** What the host tells `notebench serve`. Anything that the command says back asks it to stop listening. */
export interface ServeMessage {
  readonly listening?: Listening;
  readonly failure?: { readonly code: FailureCode; readonly message: string };
  readonly log?: string;
  readonly stopped?: true;
}

/** A connection between a client and the host. */
export class Channel {
  readonly lines: LineReader;
  readonly writer: LineWriter;
  readonly #connection: Deno.TcpConn;

  constructor(connection: Deno.TcpConn) {
    connection.setNoDelay(true);
    this.#connection = connection;
    // Until the other side has proved itself, it gets room for a secret and no more.
    this.lines = new LineReader(connection, 100);
    this.writer = new LineWriter(connection);
  }

  /** Reads the other side's proof, and says whether it came in time and was right. */
  async expectSecret(secret: string, timeoutMs: number): Promise<boolean> {
    const timer = setTimeout(() => this.close(), timeoutMs);
    const line = await this.lines.next().catch(() => undefined) ?? "";
    clearTimeout(timer);
    const isRight = isSameSecret(line, secret);
    if (isRight) this.lines.limit = Infinity;
    return isRight;
  }

  send(message: unknown): Promise<void> {
    return this.writer.write(JSON.stringify(message));
  }

  async receive<T>(): Promise<T | undefined> {
    const line = await this.lines.next();
    return line === undefined ? undefined : JSON.parse(line);
  }

  close(): void {
    try {
      this.#connection.close();
    } catch {
      // It was closed already.
    }
  }
}
