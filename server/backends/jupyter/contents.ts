/** Jupyter's contents API, by paths on the server. Notebooks travel as plain files, so the server never reformats them. */
import { dirname } from "node:path";
import { Failure } from "../../common/failure.ts";
import {
  type CallOptions,
  encodePath,
  type JupyterConnection,
  type Query,
  Refusal,
  unlessRefused,
} from "../../kernels/remote/server/connection.ts";
import { concat, encode, sameBytes } from "../../common/bytes.ts";
import type { FileFacts } from "../../live/files.ts";

/** Up to this size, fetching a file costs no more than asking for its hash. */
const HASH_FROM = 64_000;
const TRANSFER_TIMEOUT_MS = 600_000;

export interface Model {
  readonly name: string;
  readonly type: string;
  readonly size?: number | null;
  readonly last_modified?: string;
  readonly format?: string | null;
  readonly content?: unknown;
  readonly hash?: string | null;
  readonly hash_algorithm?: string | null;
}

export function factsOfModel({ type, size, last_modified }: Model): FileFacts {
  const time = Date.parse(last_modified ?? "");
  const modified = Number.isNaN(time) ? undefined : new Date(time).toISOString();
  return { kind: type === "directory" ? "folder" : "file", size: size ?? 0, modified };
}

export class Contents {
  readonly #connection: JupyterConnection;

  constructor(connection: JupyterConnection) {
    this.#connection = connection;
  }

  stat(path: string, query?: Query): Promise<Model | undefined> {
    return unlessRefused([404], this.#call("GET", path, { query: { content: "0", ...query } }));
  }

  async list(path: string): Promise<Model[]> {
    return (await this.#call("GET", path, { query: { type: "directory" } })).content as Model[];
  }

  /** A server answers nothing else while it encodes a large file, so silence counts only for one that `isSmall`. */
  async read(path: string, { isSmall = false } = {}): Promise<Uint8Array> {
    if (!isSmall) await this.#connection.silence.requireAnswer();
    const signal = isSmall ? undefined : AbortSignal.timeout(TRANSFER_TIMEOUT_MS);
    const { content, format } = await this.#call("GET", path, { query: { type: "file" }, signal });
    if (typeof content === "string") return format === "base64" ? Uint8Array.fromBase64(content) : encode(content);
    throw new Failure("server_error", `${this.#connection.url} does not give notebooks as files. Use a local copy.`);
  }

  /** The contents API gives only whole files. A server that keeps them elsewhere than on a disk ignores the range. */
  async readRange(path: string, start: number, end: number): Promise<Uint8Array> {
    if (end <= start) return new Uint8Array();
    const { status, body } = await this.#connection.request("GET", `files/${encodePath(path)}`, {
      headers: { Range: `bytes=${start}-${end - 1}` },
      signal: AbortSignal.timeout(TRANSFER_TIMEOUT_MS),
    });
    const pieces: Uint8Array[] = [];
    let at = status === 206 ? start : 0;
    for await (const piece of body!) {
      if (at + piece.length > start) pieces.push(piece.subarray(Math.max(0, start - at), end - at));
      if ((at += piece.length) >= end) break;
    }
    return concat(pieces);
  }

  /** Whether the file has exactly this content. Times say too little: they change without it, and it without them. */
  async holds(path: string, bytes: Uint8Array): Promise<boolean> {
    const isSmall = bytes.length < HASH_FROM;
    if (!isSmall) {
      const [model, digest] = await Promise.all([
        this.stat(path, { type: "file", hash: "1" }),
        crypto.subtle.digest("SHA-256", bytes as Uint8Array<ArrayBuffer>),
      ]);
      if (model?.hash_algorithm === "sha256") return model.hash === new Uint8Array(digest).toHex();
    }
    const now = await unlessRefused([400, 404], this.read(path, { isSmall }));
    return now !== undefined && sameBytes(now, bytes);
  }

  async write(path: string, bytes: Uint8Array): Promise<void> {
    const body = { type: "file", format: "base64", content: bytes.toBase64() };
    await this.#call("PUT", path, { body, signal: AbortSignal.timeout(TRANSFER_TIMEOUT_MS) });
  }

  async makeFolder(path: string): Promise<void> {
    await this.makeFoldersFor(path);
    await this.#call("PUT", path, { body: { type: "directory" } });
  }

  async makeFoldersFor(path: string): Promise<void> {
    const folder = dirname(path);
    if (folder !== "." && !await this.stat(folder)) await this.makeFolder(folder);
  }

  /** Gives false if the new path is taken. */
  async move(from: string, to: string): Promise<boolean> {
    return await unlessRefused([409], this.#call("PATCH", from, { body: { path: to } })) !== undefined;
  }

  async remove(path: string): Promise<void> {
    await this.#call("DELETE", path);
  }

  async #call(method: string, path: string, options?: CallOptions): Promise<Model> {
    try {
      return await this.#connection.json<Model>(method, `api/contents/${encodePath(path)}`, options);
    } catch (error) {
      // The server has one status for a bad token and for a file that its own user may not touch.
      if (!(error instanceof Refusal && error.status === 403 && /^Permission denied/.test(error.reason))) throw error;
      const message = `The server may not use ${JSON.stringify(path)}. Mend its permissions there and try again.`;
      throw new Refusal("permission_denied", message, error.status, error.reason);
    }
  }
}
