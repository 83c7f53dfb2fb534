/**
 * Reads front matter of the plain kind that programs write, some twenty times faster than the YAML library does. It
 * gives up at anything else, and on what it reads it has to agree with the library.
 */

const KEY_LINE = /^( *)([a-z]\w{0,99}):(?: (.+))?$/i;
const ITEM_LINE = /^( *)- (.+)$/;
/** Characters that YAML forbids, or may take for white space. */
const ODD_CHARACTER = /[^\n\x20-\x7e\xa1-\u2027\u202a-\ufefe\uff00-\ufffd]/;
const BARE = /^(?!.*(?:: | #|[: ]$))[\p{L}\p{N}]/u;
const KEYWORD = /^(?:null|true|false)$/i;
const WHOLE_NUMBER = /^(?:0|[1-9]\d{0,14})$/;

/** Says whether the value at a key, or at a key within it, stays as it was typed. */
type IsText = (key: string, inner?: string) => boolean;

function scalar(typed: string, isText: boolean): unknown {
  if (/^"(?:[^"\\]|\\["\\nt])*"$/.test(typed)) return JSON.parse(typed);
  if (/^'[^']*'$/.test(typed)) return typed.slice(1, -1);
  if (!BARE.test(typed) || KEYWORD.test(typed)) return undefined;
  if (isText || !/^\d/.test(typed)) return typed;
  return WHOLE_NUMBER.test(typed) ? Number(typed) : undefined;
}

function inline(typed: string, isText: boolean): unknown {
  if (typed === "[]") return [];
  const items = /^\[([^[\]{}:]+)\]$/.exec(typed)?.[1].split(/, ?/).map((item) => scalar(item, isText));
  if (!items) return scalar(typed, isText);
  return items.includes(undefined) ? undefined : items;
}

/** The lines below a key: a list of values, or keys with values, all equally indented. */
function block(lines: readonly string[], key: string, isText: IsText): unknown {
  const items: unknown[] = [];
  const record: Record<string, unknown> = {};
  const isList = ITEM_LINE.test(lines[0]);
  const margin = /^ */.exec(lines[0])![0];
  for (const line of lines) {
    const [, indent, first, second] = (isList ? ITEM_LINE : KEY_LINE).exec(line) ?? [];
    if (indent !== margin || !(isList || (second && isNew(record, first)))) return undefined;
    const value = isList ? scalar(first, isText(key)) : record[first] = inline(second, isText(key, first));
    if (value === undefined) return undefined;
    items.push(value);
  }
  return isList ? items : record;
}

const isNew = (record: object, key: string): boolean => !(key in record) && !KEYWORD.test(key);

/** `yaml` ends with a line end. Undefined if it is not plain. */
export function readPlainYaml(yaml: string, isText: IsText): Record<string, unknown> | undefined {
  const lines = yaml.split("\n");
  if (lines.pop() !== "" || lines.length === 0 || ODD_CHARACTER.test(yaml)) return undefined;
  const record: Record<string, unknown> = {};
  for (let at = 0; at < lines.length;) {
    const [, indent, key, typed] = KEY_LINE.exec(lines[at++]) ?? [];
    if (indent !== "" || !isNew(record, key)) return undefined;
    const start = at;
    if (!typed) { while (/^[ -]/.test(lines[at] ?? "")) at++; }
    record[key] = typed ? inline(typed, isText(key)) : at > start ? block(lines.slice(start, at), key, isText) : null;
    if (record[key] === undefined) return undefined;
  }
  return record;
}
