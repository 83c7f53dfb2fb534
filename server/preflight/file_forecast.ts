/** Follows the paths that cells name, to tell which of those that they read no code above them may have made. */
import { posix } from "node:path";
import type { CellNeeds } from "./cell_needs.ts";
import { spell, UNKNOWN } from "./path_parts.ts";

/** An address, a pattern, a network share, a device, or data that is given in place of a path. */
const NO_PLAIN_PATH = /^[a-z][\w+.-]+:|^[\\/]{2}|^\/(?:dev|proc)\/|^~[^/]|[\0\n*?[{<$]|^$/i;

export class FileForecast {
  readonly #variables = new Map<string, string>();
  readonly #written = new Set<string>();
  readonly #passed = new Set<string>();

  /** Takes the next cell, and gives the files that it reads. */
  follow({ binds, paths }: CellNeeds): string[] {
    const assigned = new Set(paths.flatMap((use) => use.kind === "assigned" ? use.name : []));
    for (const name of binds) if (!assigned.has(name)) this.#variables.delete(name);
    const read = [];
    for (const use of paths) {
      const path = spell(use.parts, this.#variables);
      if (use.kind === "assigned") this.#variables.set(use.name, path);
      else if (use.kind === "written") this.#written.add(normalised(path));
      else if (use.kind === "passed") this.#passed.add(path);
      else if (!NO_PLAIN_PATH.test(path)) read.push(path);
    }
    return read;
  }

  /** Hears code that runs, but whose paths are not followed. */
  mention(text: string): void {
    this.#passed.add(text);
  }

  forgetVariables(): void {
    this.#variables.clear();
  }

  /** Whether code so far has had the file's name or its folder among its arguments. */
  isMentioned(given: string): boolean {
    const path = normalised(given);
    const name = posix.basename(path);
    return this.#passed.values().some((text) => text.includes(name) || path.startsWith(`${normalised(text)}/`));
  }

  mayBeMade(given: string): boolean {
    const path = normalised(given);
    // A writer may add an extension, or make a folder of files.
    const matches = (written: string): boolean =>
      written.split(UNKNOWN).every((piece) => path.includes(piece.replace(/^\/|\/$/g, "")));
    return this.isMentioned(path) || this.#written.values().some(matches);
  }
}

function normalised(path: string): string {
  return posix.normalize(path.replaceAll("\\", "/")).replace(/\/$/, "");
}
