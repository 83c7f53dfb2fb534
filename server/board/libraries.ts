/**
 * What a board's files are read with. A static import would be moved to the top of the bundle, where every start would
 * pay for it, and the bundler does not wait for a top-level `await` in a module that two others import.
 */
import type * as Library from "./yaml_library.ts";

/** There once {@link loadLibraries} has finished. */
export let YAML: typeof Library;

export async function loadLibraries(): Promise<void> {
  YAML ??= await import("./yaml_library.ts");
}
