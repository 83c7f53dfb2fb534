import type { Grant } from "../workspace/grant.ts";
import { LineReader, LineWriter } from "./lines.ts";

/** What a client says once both sides have proved themselves. */
export type Hello =
  | { readonly role: "mcp"; readonly pid: number; readonly grant: Grant; readonly afterHostLoss: boolean }
  | { readonly role: "status" | "stop" };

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
    let difference = line.length ^ secret.length;
    for (let at = 0; at < secret.length; at++) difference |= line.charCodeAt(at) ^ secret.charCodeAt(at);
    if (difference === 0) this.lines.limit = Infinity;
    return difference === 0;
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
