/** Compares the outputs that a cell has stored with those of a fresh run. */
import { isJsonMime, joinText, type MimeBundle, type Output } from "../common/notebook/format.ts";
import { isRecord } from "../common/is_record.ts";
import { makePatch } from "../common/notebook/text_patch.ts";
import { showPatch } from "../common/outputs/diff.ts";
import { bundleOf, figureOf, jsonOf, SVG, WIDGET } from "../common/outputs/mime.ts";
import { terminalText } from "../common/outputs/terminal_text.ts";
import { maskSecrets } from "../common/secrets/mask.ts";
import { type Mask, withoutRandomNames, withoutUuids } from "./noise.ts";
import { pictureFingerprint } from "./picture.ts";

const PLAIN = "text/plain";
const STDERR = "[stderr]\n";
const MAX_DIFF_LENGTH = 4_000;
/** Of a longer stretch in which two texts differ, only the start is aligned. */
const MAX_ALIGNED_LENGTH = 200_000;
const EMPTY_MARKUP = /^\s*(?:<style\b[^<]*<\/style>\s*)?(?:<(div|pre)\b[^<>]*><\/\1>\s*)?$/;
/** nbclient tells an Output widget what it has captured, which then appears in its text. No page is there to do so. */
const CAPTURED = /(?<=\bOutput\()(?:layout=.*)?outputs=[^]*/;

/** An output as it is compared: printed text, or a value in all its representations. */
type Part = string | MimeBundle;

/** A unified diff, or nothing if the outputs say the same. */
export async function compareOutputs(
  stored: readonly Output[],
  fresh: readonly Output[],
  mask: Mask,
): Promise<string | undefined> {
  const sides = [partsOf(stored), partsOf(fresh)];
  if (sides[0].length === sides[1].length && sides[0].every((part, at) => isSame(part, sides[1][at]))) return undefined;
  const texts = sides.map((): string[] => []);
  for (let at = 0; at < Math.max(...sides.map(({ length }) => length)); at++) {
    const pair = await textsOf(sides[0][at], sides[1][at], mask);
    pair.forEach((text, side) => text !== undefined && texts[side].push(text));
  }
  const unmasked = texts.map((parts) => parts.join("\n"));
  if (unmasked[0] === unmasked[1]) return undefined;
  // A diff cuts and folds its texts, after which a secret could not be recognised.
  const [before, after] = await Promise.all(unmasked.map(maskSecrets));
  if (before === after) return "[they differ only in a secret]";
  const patch = makePatch(before, after);
  const show = (length: number): Promise<string> =>
    showPatch({ ...patch, before: folded(patch.before.slice(0, length)), after: folded(patch.after.slice(0, length)) });
  const whole = Math.max(patch.before.length, patch.after.length) <= MAX_ALIGNED_LENGTH && await show(Infinity);
  if (whole && whole.length <= MAX_DIFF_LENGTH) return whole;
  const start = (await show(MAX_DIFF_LENGTH / 2)).toWellFormed();
  return `${start}\n[… the rest is omitted; run the cell to see all of its output …]`;
}

function isSame(first: Part, second: Part): boolean {
  return first === second || (typeof first === "object" && JSON.stringify(first) === JSON.stringify(second));
}

/** Breaks long lines, or the clipping of a diff could hide what changed in them. */
function folded(text: string): string {
  return text.replace(/^.{201}.*/gm, (line) => line.replace(/.{200}(?=.)/guy, "$&\n"));
}

/** Databricks saves hints for its own editor as outputs, and a frame for printed text even where there is none. */
function showsNothing(output: Output): boolean {
  const isBlank = ([mime, value]: [string, unknown]): boolean =>
    mime.startsWith("application/vnd.databricks.") ||
    (mime === PLAIN && !joinText(value).trim()) ||
    (mime === "text/html" && EMPTY_MARKUP.test(joinText(value)));
  return output.output_type === "display_data" && Object.entries(bundleOf(output)).every(isBlank);
}

/** Joins the chunks of streams. Standard error goes last, since how it interleaves with the rest is up to chance. */
function partsOf(outputs: readonly Output[]): Part[] {
  const parts: Part[] = [];
  let [printed, errors] = ["", ""];
  const endPrinted = (): void => {
    if (printed) parts.push(printed);
    printed = "";
  };
  for (const output of outputs) {
    if (showsNothing(output)) continue;
    if (output.output_type !== "stream") {
      endPrinted();
      // A traceback is full of paths and execution counts, and its layout is IPython's own.
      parts.push(output.output_type === "error" ? `[error] ${output.ename}: ${output.evalue}` : bundleOf(output));
    } else if (output.name === "stderr") errors += joinText(output.text);
    else printed += joinText(output.text);
  }
  endPrinted();
  return terminalText(errors).trim() ? [...parts, STDERR + errors] : parts;
}

/** The text that stands for each of two parts. For two values, it is the plainest representation that differs. */
async function textsOf(stored: Part | undefined, fresh: Part | undefined, mask: Mask): Promise<(string | undefined)[]> {
  if (typeof stored === "object" && typeof fresh === "object") {
    const types = comparedTypes(stored, fresh);
    let first: string[] | undefined;
    for (const mime of types) {
      const texts = await Promise.all([stored, fresh].map((bundle) => representation(bundle, mime, mask)));
      const told = mime === PLAIN && WIDGET in stored && !CAPTURED.test(texts[1]) ? texts[0].search(CAPTURED) : -1;
      if (told >= 0) texts[0] = texts[0].slice(0, told) + texts[1].slice(told);
      if (texts[0] !== texts[1]) return texts;
      first ??= texts;
    }
    if (first) return first;
  }
  return await Promise.all([stored, fresh].map(async (part) => {
    if (typeof part !== "object") {
      return part && (await mask(terminalText(part), part.startsWith(STDERR))).replace(/\n$/, "");
    }
    return await representation(part, PLAIN in part ? PLAIN : Object.keys(part)[0] ?? PLAIN, mask);
  }));
}

/** Those that both have, as editors add types of their own and libraries add them by version. A figure must stay. */
function comparedTypes(stored: MimeBundle, fresh: MimeBundle): string[] {
  const shared = Object.keys(stored).filter((mime) => mime in fresh && mime !== WIDGET);
  const figures = [stored, fresh].flatMap((bundle) => figureOf(bundle)?.mime ?? []);
  const types = figures.some((mime) => shared.includes(mime)) ? shared : [...shared, ...figures];
  return types.sort((a, b) => Number(b === PLAIN) - Number(a === PLAIN));
}

async function representation(bundle: MimeBundle, mime: string, mask: Mask): Promise<string> {
  if (!(mime in bundle)) return `[no ${mime}]`;
  if (isJsonMime(mime)) return `[${mime}]\n${await mask(sortedJson(jsonOf(bundle[mime])))}`;
  const text = joinText(bundle[mime]);
  if (mime === PLAIN) return await mask(terminalText(text));
  if (mime.startsWith("image/") && mime !== SVG) return `[${mime} ${await pictureFingerprint(mime, text)}]`;
  return `[${mime}]\n${await mask(mime.endsWith("/javascript") ? withoutUuids(text) : withoutRandomNames(text))}`;
}

/** The round trip spells numbers that are fresh from a kernel as those read from a file. */
function sortedJson(value: unknown): string {
  const sorted = (_key: string, item: unknown): unknown =>
    isRecord(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => a < b ? -1 : 1)) : item;
  return JSON.stringify(JSON.parse(JSON.stringify(value ?? null), sorted), null, 1);
}
