import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import { json } from "node:stream/consumers";
import type { Server } from "./server.ts";

const SESSION_HEADER = "mcp-session-id";
const METHOD_NOT_FOUND = -32601;
const TOO_OLD = "host_unavailable: The notebench that is running is older than this plugin. Nothing was done. " +
  "Ask the user to update the notebench on their PATH, and to restart DSH.";
const OPENING = {
  protocolVersion: "2025-11-25",
  capabilities: {},
  clientInfo: { name: "DeepSeek Harness", version: "1" },
};

/** An MCP session with a server of our own, which answers in plain JSON and sends nothing unasked. */
export class McpSession {
  readonly #server: Server;
  #id?: Promise<string>;
  #sent = 0;

  constructor(server: Server) {
    this.#server = server;
  }

  async request<Result>(method: string, params: object = {}, signal?: AbortSignal): Promise<Result> {
    const id = this.#id ??= this.#open();
    let response = await this.#post(method, params, await id, signal);
    if (response.statusCode === 404) {
      // The session had expired, so nothing was done.
      response.resume();
      if (this.#id === id) this.#id = undefined;
      response = await this.#post(method, params, await (this.#id ??= this.#open()), signal);
    }
    const { result, error } = await json(response) as { result: Result; error?: { code: number; message: string } };
    if (error?.code === METHOD_NOT_FOUND) throw new Error(TOO_OLD);
    if (error) throw new Error(error.message);
    return result;
  }

  async #open(): Promise<string> {
    try {
      const response = (await this.#post("initialize", OPENING)).resume();
      const id = response.headers[SESSION_HEADER];
      if (typeof id !== "string") throw new Error(`notebench opened no session (status ${response.statusCode}).`);
      return id;
    } catch (error) {
      this.#id = undefined;
      throw error;
    }
  }

  async #post(method: string, params: object, session?: string, signal?: AbortSignal): Promise<IncomingMessage> {
    const headers = {
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      ...session && { [SESSION_HEADER]: session },
    };
    const request = this.#server.request("/mcp", { method: "POST", headers, signal });
    // `once` stops listening at the response, and a later error, which the response also gets, would end DSH.
    request.on("error", () => {}).end(JSON.stringify({ jsonrpc: "2.0", id: ++this.#sent, method, params }));
    try {
      return (await once(request, "response"))[0];
    } catch (cause) {
      signal?.throwIfAborted();
      throw new Error(
        "host_unavailable: notebench ended during the call, which is not repeated. Variables may be gone. " +
          "Call open_notebook to see what was saved.",
        { cause },
      );
    }
  }
}
