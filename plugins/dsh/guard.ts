/** DSH lets anyone reach a plugin's routes, and ours run code. */
import type { IncomingMessage } from "node:http";
import type { Context } from "./harness.ts";

const LOOPBACK_PEER = /^((::ffff:)?127(\.\d+){3}|::1)$/i;
const LOOPBACK_HOST = /^(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?$/i;

export class Refusal extends Error {
  readonly status: number;
  readonly code: string;

  constructor(status: number, code: string, message: string) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

/** Throws a refusal. An asset holds no secret, and may also be loaded by a sandboxed frame, which has no origin. */
export function guard({ socket, headers, method }: IncomingMessage, { isAsset }: { isAsset: boolean }): void {
  const { host = "", origin } = headers;
  if (!LOOPBACK_PEER.test(socket.remoteAddress ?? "") || !LOOPBACK_HOST.test(host)) {
    throw new Refusal(403, "forbidden", "Notebooks are served only to the machine that DSH runs on, at localhost.");
  }
  const isOwnOrigin = origin === undefined || origin === `http://${host}`;
  const isOwnSite = !/^(cross|same)-site$/.test(String(headers["sec-fetch-site"]));
  if (isAsset ? !isOwnOrigin && origin !== "null" : !isOwnOrigin || !isOwnSite) {
    throw new Refusal(403, "forbidden", "Pages of another origin cannot call notebench.");
  }
  if (method === "GET" || method === "HEAD") return;
  if (method !== "POST" || isAsset) throw new Refusal(405, "invalid_arguments", `This route does not take ${method}.`);
  if (!/^application\/json\s*(;|$)/i.test(headers["content-type"] ?? "")) {
    throw new Refusal(415, "invalid_arguments", "Send the body as application/json.");
  }
}

/** Throws a refusal where DSH has a login, and the request lacks it. */
export function requireLogin(ctx: Context, request: IncomingMessage): void {
  const rejection = ctx.get("connection")?.requestRejection?.(request);
  if (rejection) throw new Refusal(rejection, "forbidden", "Sign in to DSH first, with the link that it printed.");
}
