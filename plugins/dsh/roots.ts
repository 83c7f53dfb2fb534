/** The folders that the page may open. It names them by key, and so can name no other. */
import { createHash } from "node:crypto";
import { realpathSync } from "node:fs";
import { basename, resolve, sep } from "node:path";
import type { Context } from "./harness.ts";
import type { Settings } from "./settings.ts";

export interface Root {
  readonly key: string;
  readonly path: string;
  readonly title: string;
}

function canonical(folder: string): string {
  try {
    return realpathSync.native(folder);
  } catch {
    // The server says what is wrong with it, when it is asked to serve it.
    return resolve(folder);
  }
}

export function rootAt(folder: string, title?: string): Root {
  const path = canonical(folder);
  return { key: createHash("sha256").update(path).digest("hex").slice(0, 16), path, title: title || basename(path) };
}

/** Adds as much of the folders above as it takes to tell the root from the others of its title. */
function distinguished(root: Root, all: readonly Root[]): Root {
  const namesakes = all.filter(({ key, title }) => title === root.title && key !== root.key);
  if (namesakes.length === 0) return root;
  const tail = ({ path }: Root, length: number): string => path.split(sep).slice(-length).join(sep);
  let length = 1;
  while (namesakes.some((other) => tail(other, length) === tail(root, length))) length++;
  const place = tail(root, length);
  return { ...root, title: length > 1 && basename(place) === root.title ? place : `${root.title} (${place})` };
}

/** The configured root, and then DSH's workspaces. */
export function listRoots(ctx: Context, { root }: Settings): Root[] {
  const workspaces = ctx.get("workspaceRegistry")?.list() ?? [];
  const all = [...root ? [rootAt(root)] : [], ...workspaces.map(({ path, title }) => rootAt(path, title))];
  const roots = [...new Map(all.map((one) => [one.key, one])).values()];
  return roots.map((one) => distinguished(one, roots));
}
