/** Python hashes strings differently in each process, so a set that holds one prints in a different order. */

/** As `repr` writes one: double quotes only around a single one. */
const STRING = String.raw`b?(?:'(?:[^'\\\n]|\\.){0,2000}'|"(?=[^"\n]{0,2000}')(?:[^"\\\n]|\\.){0,2000}")`;
/** Strings are matched whole, so that the braces and commas in them count for nothing. */
const TOKEN = new RegExp(String.raw`${STRING}|<[\w.]+: [^<>\n]{1,80}>|[{}()[\]:\n]|, `, "y");
const WORD = /[\w.+-]+/y;
const CLOSING: Readonly<Record<string, string>> = { "{": "}", "(": ")" };
/** pandas writes a set's strings without quotes, as a whole cell of a table. */
const IN_TABLE = /\{(?<=(?: {2}|<td>)\{)([^{}()[\]:'"\n]{1,500})\}(?= {2}|<\/td>|$)/gm;
const MOST_DEPTH = 20;

interface Read {
  readonly text: string;
  readonly end: number;
}

function tokenAt(text: string, at: number): string | undefined {
  TOKEN.lastIndex = WORD.lastIndex = at;
  return (TOKEN.exec(text) ?? WORD.exec(text))?.[0];
}

/** Reads a bracket that holds only what a set can. If it is a set with a string in it, the items come back sorted. */
function readBracket(text: string, start: number, depth: number): Read | undefined {
  const opening = text[start];
  const items = [""];
  for (let at = start + 1; depth < MOST_DEPTH;) {
    const token = opening === "(" && /[,=]/.test(text[at]) && text[at + 1] !== " " ? text[at] : tokenAt(text, at);
    if (token === CLOSING[opening]) {
      if (opening === "{" && items.some((item) => /['"<]/.test(item))) items.sort();
      return { text: opening + items.join(", ") + token, end: at + 1 };
    }
    if (token === undefined || /^[[\]}):\n]/.test(token)) return undefined;
    const read = Object.hasOwn(CLOSING, token)
      ? readBracket(text, at, depth + 1)
      : { text: token, end: at + token.length };
    if (!read) return undefined;
    if (token === ", ") items.push("");
    else items[items.length - 1] += read.text;
    at = read.end;
  }
}

/** Dicts, lists, tuples and sets of numbers keep their order. */
export function withSetsSorted(text: string): string {
  let [sorted, done] = ["", 0];
  for (const { index } of text.matchAll(/\{/g)) {
    const set = index >= done ? readBracket(text, index, 0) : undefined;
    if (set) [sorted, done] = [sorted + text.slice(done, index) + set.text, set.end];
  }
  return (sorted + text.slice(done))
    .replace(IN_TABLE, (set, items) => /\p{L}/u.test(items) ? `{${items.split(", ").sort().join(", ")}}` : set);
}
