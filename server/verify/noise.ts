/** Masks what changes from run to run and says nothing of a result. Each rule is narrow, so that values stay. */
import { delay } from "../common/delay.ts";
import { BAR_TIMES } from "../common/outputs/likeness.ts";
import { withSetsSorted } from "./sets.ts";

type Rule = readonly [pattern: RegExp, replacement: string];

const NUMBER = String.raw`\d+(?:\.\d+)?(?:e[-+]?\d+)?`;
const UNIT = String.raw`(?:[nuµμm]?s|secs?|(?:milli|micro)?seconds?|mins?|minutes?|h)\b`;
const DURATION = String.raw`(?:(?:${NUMBER} ?${UNIT} ?){1,3}|\d+:\d\d:\d\d(?:\.\d+)?)`;

const ALWAYS: readonly Rule[] = [
  // In `<Thing at 0x7f…>`, and in NumPy's `Generator(PCG64) at 0x7F…`.
  [/0x(?<=(?:<|&lt;)[^\n]{1,300}(?: at |@ ?)0x)[\da-f]{6,16}(?=[^<>\n]{0,300}(?:>|&gt;))/gi, "0x…"],
  [/\) at 0x[\da-f]{9,16}\b/gi, ") at 0x…"],
  [/(<\w*Mock [^<>\n]{0,200}id=)'\d+'/g, "$1…"],
  [/(<\w*(?:Thread|Timer)\([^<>\n]{1,200}, (?:started|stopped)(?: daemon)? )\d+(?=\)>)/g, "$1…"],
  // The names that kernels give a cell's code.
  [/(?<![^\s"'(])[^\s"'(]{0,300}ipykernel_\d+[/\\]\d+\.py|<ipython-input-\d+-[\da-f]+>|\bCell In ?\[\d+\]/g, "<cell>"],
  [/\((?:\d+\.py|<cell>)(?=, line \d+\)$)/gm, "(<cell>"],
  // Where help such as `f?` says that a thing is defined.
  [/^(File: +)(?:.*<cell>|.*[/\\](?:(?:site|dist)-packages|python3\.\d+)[/\\])/gm, "$1…"],
  // The names that Python's tempfile makes up.
  [/(?<=[/\\](?:tmp|T|Temp)[/\\]{1,2}tmp)[a-z\d_]{8}(?![a-z\d_])/g, "…"],
  // %time and %timeit.
  [/^(CPU times:) (?:user|total:) .*$/gm, "$1 …"],
  [new RegExp(`^(Wall time:) ${DURATION}$`, "gm"), "$1 …"],
  [/^\d.{0,60} per loop \(mean (?:±|\+-) std\. dev\. of .{0,60}\)$/gm, "… per loop"],
  [/(<TimeitResult : )\d[^<>\n]{0,150}>/g, "$1…>"],
  [/^\d+ loops?, best of \d+: .{0,30} per loop$/gm, "… per loop"],
  [
    /^(?:The slowest run took [\d.]+ times longer than the fastest\..*|(?:Compiler|Parser) (?:time)? *: [\d.]+ s)\n/gm,
    "",
  ],
  // tqdm's times and rate, and its bar, which is as wide as they leave room for.
  [BAR_TIMES, "[…"],
  [/%\|[ #\d\u2588-\u258f]*\|(?= \S+\/\S+ \[…)/g, "%|…|"],
  // Keras, unittest and pytest.
  [/\b\d+s (?:- )?\d+[mu]?s\/step\b/g, "…/step"],
  [/\b(Ran \d+ tests? in|\d+ (?:passed|failed|skipped|warnings?) in) \d+\.\d+s\b/g, "$1 …"],
];

/** Where a warning was raised depends on where its library is installed. */
const WARNING_PLACE: Rule = [/^\S.{0,500}?:\d+: (\w*Warning: )/gm, "$1"];

/** The time at the start of a log's line. Elsewhere than on standard error, a log may be the data. */
const LOG_TIME: Rule = [
  /^(\[?)\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(?:[.,]\d+)?(?=.{0,60}\b(?:DEBUG|INFO|WARNING|ERROR|CRITICAL)\b)/gm,
  "$1…",
];

/** Between a label and its value, in text, CSV, HTML or LaTeX. */
const GAP = String.raw`(?:[\s,&}]|</?t[hd]>){1,60}`;
const SUMMARY_DATE = String.raw`\w{3}, \w{2,3},? \w{2,3},? \d{4}|\d{4}-\d\d-\d\d \d\d:\d\d`;

/** When a statsmodels summary was made. A date that is not in the head of such a table is a value. */
const SUMMARY_TIME = new RegExp(
  String.raw`((?:Dep(?:\.|endent) Variable:|Summary of Regression Results)[^]{0,1200}?Date:${GAP})(?:${SUMMARY_DATE})` +
    String.raw`(?:([^]{0,300}?Time:${GAP})\d\d:\d\d:\d\d)?`,
  "g",
);

/** Code that reads no clock can only have computed such a duration, which makes it a value. */
const IN_TIMED_CELL: readonly Rule[] = [
  [new RegExp(String.raw`\b((?:took|elapsed)[a-z :=]{0,20})${DURATION}`, "gi"), "$1… "],
  [
    new RegExp(String.raw`\b((?:(?:run)?time|duration|in)(?: taken| spent)?[ :=]{1,4})${DURATION}`, "gi"),
    "$1… ",
  ],
  [new RegExp(String.raw`\b((?:took|elapsed(?: time)?|time taken)[ :=]{1,4})\d+\.\d+(?:e-\d+)?`, "gi"), "$1… "],
  [new RegExp(String.raw`(?<![\d.])${NUMBER} ?${UNIT}(?= elapsed)`, "gi"), "…"],
];

/** Masking this much takes some milliseconds, after which the host's other work gets a turn. */
const SLICE_LENGTH = 200_000;

export type Mask = (text: string, isStderr?: boolean) => Promise<string>;

/** For the outputs of a cell, which `timedSources` may have found to tell the time. */
export function noiseMask(isTimed: boolean): Mask {
  const rules = [...ALWAYS, WARNING_PLACE, ...isTimed ? IN_TIMED_CELL : []];
  return async (whole, isStderr) => {
    const text = whole.replace(SUMMARY_TIME, "$1…$2");
    let masked = "";
    for (let start = 0; start < text.length;) {
      if (start > 0) await delay();
      // No rule reaches over a line end.
      const end = text.indexOf("\n", start + SLICE_LENGTH) + 1 || text.length;
      let slice = text.slice(start, end);
      for (const [pattern, replacement] of isStderr ? [...rules, LOG_TIME] : rules) {
        if (slice.length > 2 * SLICE_LENGTH) await delay();
        slice = slice.replace(pattern, replacement);
      }
      masked += withSetsSorted(slice);
      start = end;
    }
    return masked;
  };
}

const RANDOM_ID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{8}[\da-f]*/g;

/**
 * Masks the random ids of elements in HTML or SVG, wherever they are referred to, and the date of a drawing. Pins store
 * a fingerprint of what this gives, so a change here would mark them as changed.
 */
export function withoutRandomIds(markup: string): string {
  const ids = new Set([...markup.matchAll(/\sid=["']([^"']*)/g)].flatMap(([, id]) => id.match(RANDOM_ID) ?? []));
  return markup.replace(RANDOM_ID, (found, at) => ids.has(found) && !isShown(markup, at) ? "…" : found)
    .replace(/(?<=id="|#)T_[\da-f]{5}/g, "T_…")
    .replace(/<dc:date>[^<]*/g, "<dc:date>");
}

/** Versions 1 and 4, which no two runs share. The others are worked out from a name, and so are values. */
const RANDOM_UUID =
  /(?<![\da-f])[\da-f]{8}([-_]?)[\da-f]{4}\1[14][\da-f]{3}\1[89ab][\da-f]{3}\1[\da-f]{12}(?![\da-f])/g;

/** Masks the names that a script makes up for its elements and callbacks. */
export function withoutUuids(script: string): string {
  return script.replace(RANDOM_UUID, "…");
}

/** The same for a page. A UUID that is shown, or is only ever a value in a script's JSON, is data, and stays. */
export function withoutRandomNames(page: string): string {
  const isJsonValue = (at: number): boolean =>
    /(?:["'] ?:|["'],|: ?\[)\s*["']$/.test(page.slice(Math.max(0, at - 20), at));
  const names = new Set(
    [...page.matchAll(/<script\b[^]*?(?:<\/script>|$)/gi)].flatMap(({ 0: script, index: start }) =>
      [...script.matchAll(RANDOM_UUID)].filter(({ index }) => !isJsonValue(start + index)).map(([uuid]) => uuid)
    ),
  );
  const isMap = page.includes("L.map(");
  // Ids go second, since they would take only the ends of a UUID that is written with underscores.
  return withoutRandomIds(
    page.replace(RANDOM_UUID, (uuid, _, at) => names.has(uuid) && !isShown(page, at) ? "…" : uuid),
  )
    // folium's variables, such as `map_` and 32 random digits.
    .replace(/(?<=[a-z]_)[\da-f]{32}\b/g, (digits, at, rest) => isMap && !isShown(rest, at) ? "…" : digits);
}

/** Whether that place is in an element's text, as when a row's id is made from the value in it. */
function isShown(markup: string, at: number): boolean {
  return /<(?!script|style)[a-z][^<>]*>[^<>]*$/i.test(markup.slice(Math.max(0, at - 300), at));
}
