import { dirname, join } from "node:path";
import { ifExists } from "../files/stat.ts";
import { runtimeFolder } from "../home.ts";
import { SIDECAR_SOURCES } from "./sidecar_sources.ts";

let version: string | undefined;

/**
 * Puts the sidecar's sources on disk and gives their folder. It is named by their content, so that Python's compiled
 * files stay valid. Each file is looked for at every start, because cleaners of /tmp delete old files one by one.
 */
export async function unpackSidecar(): Promise<string> {
  version ??= await hashSources();
  const folder = join(runtimeFolder(), `kernel-${version}`);
  for (const [name, text] of Object.entries(SIDECAR_SOURCES)) {
    const path = join(folder, name);
    if (isPresent(path)) continue;
    Deno.mkdirSync(dirname(path), { recursive: true });
    const draft = `${path}.${Deno.pid}`;
    Deno.writeTextFileSync(draft, text);
    Deno.renameSync(draft, path);
  }
  return folder;
}

/** Hashing this much in JavaScript, before it is compiled, would add 4 ms to the first start. */
async function hashSources(): Promise<string> {
  const hash = await crypto.subtle.digest("SHA-1", new TextEncoder().encode(JSON.stringify(SIDECAR_SOURCES)));
  return new DataView(hash).getBigUint64(0).toString(16);
}

/** An empty file is what a power cut leaves of one that was only just written. */
function isPresent(path: string): boolean {
  return (ifExists(() => Deno.statSync(path))?.size ?? 0) > 0;
}
