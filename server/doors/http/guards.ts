/** What a request has to pass before any route sees it. */
import type { Context, MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { isLoopback } from "../../common/loopback.ts";
import { REQUEST_LIMIT } from "../../common/request_limit.ts";
import { isSameSecret } from "../../system/secrets.ts";
import type { ServiceSettings } from "./settings.ts";

export function refuse(c: Context, status: ContentfulStatusCode, code: string, message: string): Response {
  return c.json({ error: { code, message } }, status);
}

function parseUrl(text: string): URL | undefined {
  return URL.canParse(text) ? new URL(text) : undefined;
}

/**
 * A web page can point its own name at this address, but cannot make the browser send another name as Host. An address
 * is no such name. Ports are not compared, so that tunnels and port mappings work.
 */
export function requireKnownHost({ hostname: bound, publicUrl }: ServiceSettings): MiddlewareHandler {
  const names = new Set([bound.toLowerCase(), publicUrl && new URL(publicUrl).hostname]);
  return async (c, next) => {
    const header = c.req.header("host") ?? new URL(c.req.url).host;
    const name = /^(\[[\da-f:.]+\]|[\w.-]+)(:\d+)?$/i.exec(header)?.[1].toLowerCase() ?? "";
    const isAddress = /^(\[.*\]|\d+(\.\d+){3})$/.test(name);
    if (isLoopback(name) || names.has(name) || (isAddress && !isLoopback(bound))) return await next();
    return refuse(c, 403, "forbidden", "That Host is not known here. Name it to notebench serve with --public-url.");
  };
}

export function requireOwnOrigin({ publicUrl, tls }: ServiceSettings): MiddlewareHandler {
  const publicOrigin = publicUrl && new URL(publicUrl).origin;
  return async (c, next) => {
    const origin = c.req.header("origin");
    const own = parseUrl(`${tls ? "https" : "http"}://${c.req.header("host") ?? new URL(c.req.url).host}`)?.origin;
    if (origin === undefined || origin === own || origin === publicOrigin) return await next();
    return refuse(c, 403, "forbidden", "Pages of another origin cannot call this server.");
  };
}

export function requireToken({ token }: ServiceSettings): MiddlewareHandler {
  return async (c, next) => {
    const given = /^Bearer +(\S+)$/i.exec(c.req.header("authorization") ?? "")?.[1] ?? "";
    if (isSameSecret(given, token)) return await next();
    c.header("WWW-Authenticate", 'Bearer realm="notebench"');
    return refuse(c, 401, "unauthorized", "Send the token that notebench serve printed, as `Authorization: Bearer`.");
  };
}

/** A page of another origin cannot send this type without asking first, and is never told yes. */
export const requireJson: MiddlewareHandler = async (c, next) => {
  if (c.req.method !== "POST" || /^application\/json\s*(;|$)/i.test(c.req.header("content-type") ?? "")) {
    return await next();
  }
  return refuse(c, 415, "invalid_arguments", "Send the body as application/json.");
};

export function limitBody(maxSize: number = REQUEST_LIMIT): MiddlewareHandler {
  const message = `The request is over the limit of ${maxSize / 1e6} MB. Send it in smaller parts.`;
  return bodyLimit({ maxSize, onError: (c) => refuse(c, 413, "too_large", message) });
}
