import { isAbsolute, relative, resolve, sep } from "node:path";
import { Failure } from "../common/failure.ts";
import { canonicalPath } from "../files/canonical.ts";
import { requireNotebookName } from "./files.ts";

/** Whether a key is a folder's own, or lies below it. */
export function isWithin(folder: string, key: string): boolean {
  // The keys of other sources are not paths on this machine.
  if (!isAbsolute(folder) || !isAbsolute(key)) return key === folder || key.startsWith(`${folder}/`);
  const inner = relative(folder, key);
  return inner !== ".." && !inner.startsWith(`..${sep}`) && !isAbsolute(inner);
}

/** The folder that a client is confined to. */
export class Root {
  readonly path: string;

  constructor(path: string) {
    this.path = canonicalPath(resolve(path));
  }

  contains(canonical: string): boolean {
    return isWithin(this.path, canonical);
  }

  /** The canonical form of a path, absolute or relative to the root, that must lie inside it. */
  resolve(path: string): string {
    if (path.includes("\0")) throw new Failure("invalid_arguments", "A path cannot hold a NUL character. Remove it.");
    const canonical = canonicalPath(resolve(this.path, path));
    if (this.contains(canonical)) return canonical;
    throw new Failure(
      "outside_root",
      `${JSON.stringify(path)} leads outside the root, ${this.path}. Give a path inside it, or change --root.`,
    );
  }

  resolveNotebook(path: string): string {
    return requireNotebookName(path, this.resolve(path));
  }

  /** How replies name a path: from the root, with forward slashes. */
  show(canonical: string): string {
    return relative(this.path, canonical).replaceAll(sep, "/") || ".";
  }
}
