/** How two contents of a text file differ. */
import { decode } from "../common/bytes.ts";
import { commonEnds, makePatch, type TextPatch } from "../common/notebook/text_patch.ts";

/** A stretch of change longer than this is searched for a part that stayed the same. */
const LONG_STRETCH = 4_000;
const ANCHOR_LENGTH = 400;

function lineEndsIn(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** Two nodes that lie far apart in a large canvas make two small patches, and not one with all that is between. */
function patchesBetween(before: string, after: string, at = 0, line = 1): TextPatch[] {
  if (before === after) return [];
  const { prefix, suffix } = commonEnds(before, after);
  if (before.length - suffix - prefix > LONG_STRETCH) {
    const cut = before.indexOf("\n", (prefix + before.length - suffix) >> 1) + 1;
    const twin = cut > prefix && cut + ANCHOR_LENGTH < before.length - suffix
      ? after.indexOf(before.slice(cut, cut + ANCHOR_LENGTH), prefix)
      : -1;
    if (twin >= 0) {
      const head = after.slice(0, twin);
      return [
        ...patchesBetween(before.slice(0, cut), head, at, line),
        ...patchesBetween(before.slice(cut), after.slice(twin), at + twin, line + lineEndsIn(head)),
      ];
    }
  }
  const patch = makePatch(before, after);
  return [{ ...patch, at: at + patch.at, line: line + patch.line - 1 }];
}

export function patchesOf(before: Uint8Array = new Uint8Array(), after: Uint8Array = new Uint8Array()): TextPatch[] {
  return patchesBetween(decode(before), decode(after));
}
