/** The addresses by which later versions of DSH name files. */
import type { Target } from "./page.ts";
import type { Root } from "./routes.ts";

const ADDRESS = /^dsh-resource:\/\/file\/(?:session\/([^/]+)|absolute)\/([^?#]*)/;
const ABSOLUTE = /^(?:\/|[a-z]:\/)/i;

/** Unlike decodeURIComponent, this does not throw at a stray percent sign. */
const decoded = (text: string): string =>
  new URLSearchParams(`text=${text.replace(/[+&]/g, encodeURIComponent)}`).get("text")!;
const withSlashes = (path: string): string => /^[a-z]:\\/i.test(path) ? path.replaceAll("\\", "/") : path;

export function fileNameOf(address: string): string {
  return decoded(ADDRESS.exec(address)?.[2] ?? address).split("/").at(-1)!;
}

/** The root that holds the file, its conversation's own before any other, and the path from there. */
export function locate(
  address: string,
  roots: readonly Root[],
  folderOf: (sessionId: string) => string | undefined,
): Target | undefined {
  const [, sessionId, tail] = ADDRESS.exec(address) ?? [];
  if (tail === undefined) return;
  const folder = sessionId ? folderOf(decoded(sessionId)) : "";
  const given = decoded(tail);
  const path = ABSOLUTE.test(given) ? given : `${withSlashes(folder ?? "?")}/${given}`;
  for (const root of roots.toSorted((a, b) => Number(b.path === folder) - Number(a.path === folder))) {
    const prefix = withSlashes(root.path).replace(/\/?$/, "/");
    if (path.startsWith(prefix)) return { rootKey: root.key, path: path.slice(prefix.length) };
  }
}
