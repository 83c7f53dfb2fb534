import type { Context } from "hono";
import { getMimeType } from "hono/utils/mime";
import { readAsset } from "../../system/assets.ts";
import { refuse } from "./guards.ts";

const PAGE_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data: blob:",
  "media-src data: blob:",
  "font-src 'self' data:",
  "connect-src 'self'",
  "frame-src 'self'",
  "frame-ancestors 'self'",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

/** The bundler names shared and lazy chunks by their content. */
const NAMED_BY_CONTENT = /-[A-Z\d]{8}\.js$/;

/** One of the panel's own files. They hold no secret, and sandboxed frames, which have no origin, load some of them. */
export async function serveAsset(c: Context, name: string): Promise<Response> {
  const packed = await readAsset(`ui/${name}`);
  if (!packed) return refuse(c, 404, "not_found", "There is no such file. From source, run `deno task build` first.");
  const headers = new Headers({
    "content-type": getMimeType(name) ?? "application/octet-stream",
    "cache-control": NAMED_BY_CONTENT.test(name) ? "max-age=31536000, immutable" : "no-cache",
    "access-control-allow-origin": "*",
    vary: "accept-encoding",
  });
  const tag = `W/"${new DataView(await crypto.subtle.digest("SHA-1", packed)).getBigUint64(0).toString(36)}"`;
  headers.set("etag", tag);
  if (name.endsWith(".html")) {
    headers.set("content-security-policy", name.startsWith("frame") ? "sandbox allow-scripts" : PAGE_POLICY);
  }
  if (c.req.header("if-none-match") === tag) return new Response(null, { status: 304, headers });
  if (/\bbr\b/.test(c.req.header("accept-encoding") ?? "")) {
    headers.set("content-encoding", "br");
    return new Response(packed, { headers });
  }
  return new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("brotli")), { headers });
}
