import type { ServerResponse } from "node:http";
import { Refusal } from "./guard.ts";

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { "content-type": "application/json", "cache-control": "no-store" });
  response.end(JSON.stringify(body));
}

/** In the form of the host's own errors. What is no refusal is put down to the host. */
export function sendError(response: ServerResponse, error: unknown): void {
  const { status, code } = error instanceof Refusal ? error : { status: 503, code: "host_unavailable" };
  sendJson(response, status, { error: { code, message: (error as Error).message } });
}
