/** Reads where a call's paths point, as the server will. Both halves of the plugin use it. */
import { readPastedUrl } from "../../server/common/pasted_url.ts";
import { NAMED_PATH } from "../../server/common/named_path.ts";

type Addressed = { readonly [Name in "path" | "to" | "output" | "server"]?: unknown };

/** As in `lab://a.ipynb`, if the call names a server. */
export function fullPath(args: Addressed, name: "path" | "to" | "output" = "path"): string | undefined {
  const { [name]: path, server } = args;
  if (typeof path !== "string") return undefined;
  return server && !path.startsWith(`${server}://`) ? `${server}://${path}` : path;
}

export function isOnServer(path: string | undefined): boolean {
  return NAMED_PATH.test(path ?? "");
}

/** A pasted URL without its token or password, to be shown. */
export function publicPart(url: unknown): string {
  try {
    const [{ base }] = readPastedUrl(String(url)).readings;
    return base.origin + base.pathname;
  } catch {
    return "an address that is no URL";
  }
}
