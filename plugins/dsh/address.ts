/** Reads where a call's path points, for the page, before the server has said. */
import { NAMED_PATH } from "../../server/common/named_path.ts";

/** As in `lab://a.ipynb`, if the call names a server. */
export function fullPath({ path, server }: { readonly path?: unknown; readonly server?: unknown }): string | undefined {
  if (typeof path !== "string") return undefined;
  return server && !path.startsWith(`${server}://`) ? `${server}://${path}` : path;
}

export function isOnServer(path: string | undefined): boolean {
  return NAMED_PATH.test(path ?? "");
}
