/** The folders that the page may open. It names them by key, and so can name no other. */
import { createHash } from "node:crypto";
import { realpathSync } from "node:fs";
import { basename, resolve } from "node:path";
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

/** The configured root, and then DSH's workspaces. */
export function listRoots(ctx: Context, { root }: Settings): Root[] {
  const workspaces = ctx.get("workspaceRegistry")?.list() ?? [];
  const all = [...root ? [rootAt(root)] : [], ...workspaces.map(({ path, title }) => rootAt(path, title))];
  return [...new Map(all.map((one) => [one.key, one])).values()];
}
