import { Failure } from "../common/failure.ts";
import { decode } from "../common/bytes.ts";

export const BOM = "\uFEFF";

/** With its byte order mark, if it has one. A guess at another encoding would be written back wrong. */
export function textOf(bytes: Uint8Array): string {
  try {
    return decode(bytes);
  } catch {
    throw new Failure("invalid_file", "It is not UTF-8 text. Save it as UTF-8.");
  }
}

/** For text that cannot be parsed, since a parser's own message would not name this cause. */
export function refuseConflictMarkers(text: string, firstLine = 1): void {
  const at = text.search(/^<{7}(?: |$)/m);
  if (at < 0) return;
  const line = firstLine + withLf(text.slice(0, at)).split("\n").length - 1;
  throw new Failure("invalid_file", `It has git conflict markers, the first on line ${line}. Resolve the merge.`);
}

export function withLf(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

export function lineEndOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? "\n";
}

/** Eight random hex digits that are not taken. */
export function newId(isTaken: (id: string) => boolean): string {
  const id = crypto.randomUUID().slice(0, 8);
  return isTaken(id) ? newId(isTaken) : id;
}
