import { basename, dirname, join, resolve } from "node:path";
import { ifExists } from "./stat.ts";

/**
 * The one name of a path, with symlinks, letter case and mapped drives resolved by the system. Its last parts need not
 * exist yet.
 */
export function canonicalPath(path: string): string {
  const real = ifExists(() => Deno.realPathSync(path));
  if (real !== undefined) return real;
  if (dirname(path) === path) return path;
  const folder = canonicalPath(dirname(path));
  // A link that leads nowhere yet would still take a new file to its target. Anything else was made just now.
  const isLink = ifExists(() => Deno.lstatSync(path))?.isSymlink;
  return isLink ? canonicalPath(resolve(folder, Deno.readLinkSync(path))) : join(folder, basename(path));
}
