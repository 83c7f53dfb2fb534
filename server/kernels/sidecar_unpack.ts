import { dirname, join } from "node:path";
import { runtimeFolder } from "../home.ts";
import { digest } from "../notebook/digest.ts";
import { SIDECAR_SOURCES } from "./sidecar_sources.ts";

let version: string | undefined;

/**
 * Puts the sidecar's sources on disk and gives their folder. It is named by their content, so that Python's compiled
 * files stay valid. Each file is looked for at every start, because cleaners of /tmp delete old files one by one.
 */
export function unpackSidecar(): string {
  version ??= digest(JSON.stringify(SIDECAR_SOURCES));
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

/** An empty file is what a power cut leaves of one that was only just written. */
function isPresent(path: string): boolean {
  try {
    return Deno.statSync(path).size > 0;
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return false;
    throw error;
  }
}
