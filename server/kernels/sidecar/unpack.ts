import { join } from "node:path";
import { digestOfLong } from "../../common/notebook/digest.ts";
import { writeWhole } from "../../files/lenient.ts";
import { ifExists } from "../../files/stat.ts";
import { runtimeFolder } from "../../system/home.ts";
import { SIDECAR_SOURCES } from "./sources.ts";

type Sources = typeof SIDECAR_SOURCES;

const versions = new Map<Sources, string>();

/**
 * Puts Python sources on disk and gives their folder. It is named by their content, so that Python's compiled
 * files stay valid. Each file is looked for at every start, because cleaners of /tmp delete old files one by one.
 */
export async function unpackSidecar(sources: Sources = SIDECAR_SOURCES): Promise<string> {
  if (!versions.has(sources)) versions.set(sources, await digestOfLong(JSON.stringify(sources)));
  return writeMissing(sources);
}

/** Puts back what a cleaner has taken since, because a kernel that has run for days still imports from there. */
export function restoreSidecars(): void {
  for (const sources of versions.keys()) writeMissing(sources);
}

function writeMissing(sources: Sources): string {
  const folder = join(runtimeFolder(), `kernel-${versions.get(sources)}`);
  for (const [name, text] of Object.entries(sources)) {
    const path = join(folder, name);
    if (!isPresent(path)) writeWhole(path, text);
  }
  return folder;
}

/** An empty file is what a power cut leaves of one that was only just written. */
function isPresent(path: string): boolean {
  return (ifExists(() => Deno.statSync(path))?.size ?? 0) > 0;
}
