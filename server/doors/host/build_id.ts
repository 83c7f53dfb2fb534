/** Tells builds apart, which the version number does not: it stays the same from one release to the next commit. */
import { join } from "node:path";

/** The build defines this. */
declare const BUILT_ID: string | undefined;

const SOURCES = ["main.ts", "deno.json", "deno.lock", "server", "kernel", "ui"];
const NOT_SOURCE = /^\.|^__pycache__$|_test\.ts$/;

/** Follows the content, so that a plugin and a command that were built from the same source share a host. */
function hashSources(): string {
  const project = join(import.meta.dirname!, "..", "..", "..");
  const hash = process.getBuiltinModule("node:crypto").createHash("sha1");
  const add = (name: string): void => {
    const path = join(project, name);
    if (Deno.statSync(path).isFile) return void hash.update(name).update(Deno.readFileSync(path));
    const names = Array.from(Deno.readDirSync(path), (entry) => entry.name).filter((one) => !NOT_SOURCE.test(one));
    for (const inner of names.sort()) add(`${name}/${inner}`);
  };
  SOURCES.forEach(add);
  return hash.digest("hex").slice(0, 8);
}

export const BUILD_ID: string = typeof BUILT_ID === "undefined" ? hashSources() : BUILT_ID;
