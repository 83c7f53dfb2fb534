/** How two contents of a text file differ, found without reading all of a large one. */
import { commonBytes } from "../files/same_bytes.ts";
import { decode } from "../common/bytes.ts";
import { commonEnds, makePatch, type TextPatch } from "../common/notebook/text_patch.ts";

/** A stretch of change longer than this is searched for a part that stayed the same. */
const LONG_STRETCH = 4_000;
const ANCHOR_LENGTH = 400;
/** More than the context that a patch takes. */
const MARGIN_BYTES = 1_500;

/** `offset` counts bytes. */
type Place = Pick<TextPatch, "at" | "line"> & { readonly offset: number };

const START: Place = { offset: 0, at: 0, line: 1 };
const latestPlaces = new WeakMap<Uint8Array, Place>();

function lineEndsIn(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** Counts from the start, or from the file's last change if that is nearer, as the next one usually is. */
function placeIn(bytes: Uint8Array, offset: number): Place {
  const latest = latestPlaces.get(bytes) ?? START;
  const from = latest.offset < 2 * offset ? latest : START;
  const between = decode(bytes.subarray(Math.min(from.offset, offset), Math.max(from.offset, offset)));
  const sign = Math.sign(offset - from.offset);
  return { offset, at: from.at + sign * between.length, line: from.line + sign * lineEndsIn(between) };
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

/** Compares as text only the stretch that differs, since a large canvas mostly does not. */
export function patchesOf(before: Uint8Array = new Uint8Array(), after: Uint8Array = new Uint8Array()): TextPatch[] {
  const { prefix, suffix } = commonBytes(before, after);
  const characterStart = (at: number): number => at > 0 && before[at] >> 6 === 0b10 ? characterStart(at - 1) : at;
  const start = characterStart(Math.max(0, prefix - MARGIN_BYTES));
  const kept = before.length - characterStart(before.length - Math.max(0, suffix - MARGIN_BYTES));
  const stretchOf = (bytes: Uint8Array): string => decode(bytes.subarray(start, bytes.length - kept));
  const place = placeIn(before, start);
  latestPlaces.set(after, place);
  return patchesBetween(stretchOf(before), stretchOf(after), place.at, place.line);
}
