import { followSuccessors } from "../../common/notebook/successors.ts";
import type { Commit } from "../notebook_sync.ts";

/**
 * A source without its blank lines and lines of comment, since a person who adds one has not changed what runs. In a
 * long string or under a cell magic, such lines may be data.
 */
export function effectiveCode(source: string): string {
  if (/"""|'''|`|<<|^\s*%%/.test(source)) return source;
  return source.split("\n").filter((line) => !/^\s*(#( .*)?)?$/.test(line)).join("\n");
}

/** The cells that one run has sent to the kernel. Its outputs come from all of them, not only from their own cell. */
export class ExecutedCode {
  /** The ids of those that another program has removed or given other code, after which the run does not go on. */
  readonly replacedIds = new Set<string>();
  readonly #sources = new Map<string, string>();

  add(cellId: string, source: string): void {
    this.#sources.set(cellId, source);
  }

  follow(successors: Commit["successors"]): void {
    followSuccessors(this.#sources, successors);
  }

  /** The ids of those whose code the commit has taken away. */
  lostIn({ deltas }: Commit): string[] {
    return deltas.filter(({ id, before, after, fields }) => {
      if (!before || !this.#sources.has(id)) return false;
      if (after?.type !== "code") return before.type === "code";
      return fields.includes("source") && effectiveCode(after.source) !== effectiveCode(this.#sources.get(id)!);
    }).map(({ id }) => id);
  }
}
