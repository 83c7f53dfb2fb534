/**
 * Changes that a reading of the source gets wrong. Each has `cells`, perhaps `files`, and what is then done: an `edit`
 * by position (a null deletes), a `write` of files, `scratch` code, or a `rerun` of a cell. `ran` is what a stale run is
 * then to run, `stale` the names that a cell gives beforehand, and `caveats` what is left unknown afterwards.
 */
import { DATABASES } from "./databases.ts";
import { FILES } from "./files.ts";
import { LIBRARIES } from "./libraries.ts";
import { MODULES } from "./modules.ts";
import { NAMES } from "./names.ts";
import { SETTINGS } from "./settings.ts";
import { VALUES } from "./values.ts";

export const KINDS = { ...MODULES, ...FILES, ...DATABASES, ...VALUES, ...NAMES, ...SETTINGS, ...LIBRARIES };
