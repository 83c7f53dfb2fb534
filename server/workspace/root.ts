import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { Failure } from "../failure.ts";
import { exists, ifExists } from "../files/stat.ts";

/**
 * The one name of a path, with symlinks, letter case and mapped drives resolved by the system. Its last parts need not
 * exist yet.
 */
export function canonicalPath(path: string): string {
  const real = ifExists(() => Deno.realPathSync(path));
  if (real !== undefined) return real;
  if (dirname(path) === path) return path;
  const folder = canonicalPath(dirname(path));
  // A link that leads nowhere yet would still take a new file to its target.
  if (exists(path)) return canonicalPath(resolve(folder, Deno.readLinkSync(path)));
  return join(folder, basename(path));
}

/** The folder that a client is confined to. */
export class Root {
  readonly path: string;

  constructor(path: string) {
    this.path = canonicalPath(resolve(path));
  }

  contains(canonical: string): boolean {
    // The key of a notebook on a server is no path, and would be taken from the working folder.
    if (!isAbsolute(canonical)) return false;
    const inner = relative(this.path, canonical);
    return inner !== ".." && !inner.startsWith(`..${sep}`) && !isAbsolute(inner);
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
    const canonical = this.resolve(path);
    if (/\.ipynb$/i.test(path)) return canonical;
    throw new Failure(
      "invalid_arguments",
      `${JSON.stringify(path)} is not a notebook's path, which ends in .ipynb. list_notebooks shows those there are.`,
    );
  }

  /** How replies name a path: from the root, with forward slashes. */
  show(canonical: string): string {
    return relative(this.path, canonical).replaceAll(sep, "/") || ".";
  }
}
