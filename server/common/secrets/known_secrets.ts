/** The secrets whose values this process has been told, and where a text shows them. They are never written down. */
import { secretsInVariable } from "./names.ts";
import { isCutAt, isCutBefore, looksGenerated, type Span } from "./span.ts";

/** The least of a secret that is recognised where it was cut short, and the least that is anywhere. */
const [LEAST_AT_CUT, LEAST_FRAGMENT] = [4, 12];
const LONGEST = 20_000;
const MOST = 1_000;
const FILTER_BITS = 18;
/** Defaults and placeholders, which say nothing secret and are all over ordinary output. */
const COMMON =
  /^(?:pass(?:word)?|secret|token|admin(?:istrator)?|root|user(?:name)?|guest|test(?:ing)?|data(?:base)?|default|example|dummy|empty|changeme|postgres(?:ql)?|mysql|redis|ollama|python3?|jupyter|notebook|localhost|true|false|none|null|hello|10*|0+)$/i;
const AFTER_LABEL = String.raw`(?:(?:pass(?:word|wd|phrase)?|\bpwd?|\bpin|secret|api_?key|_token)\b["']?` +
  String.raw`(?: is:? | ?[:=] ?)["']?|://[^\s:/@]{0,100}:)`;

/** One way in which a secret may be written. */
interface Spelling {
  readonly text: string;
  readonly name: string;
}

class KnownSecrets {
  readonly #names = new Map<string, string>();
  /** Those that ordinary text could hold by chance, each with the places in which it counts. */
  readonly #ordinary: (Spelling & { readonly pattern: RegExp })[] = [];
  /** Where each run of four characters lies in the others. One pass then finds them all, whole or in part. */
  readonly #places = new Map<number, { spelling: Spelling; offset: number }[]>();
  #filter?: Uint8Array;
  readonly #environments = new WeakSet<object>();

  get size(): number {
    return this.#names.size;
  }

  add(value: string, name: string): void {
    const text = value.trim().slice(0, LONGEST);
    if (text === "" || this.#names.has(text) || this.#names.size >= MOST) return;
    this.#names.set(text, name);
    if (isDistinctive(text)) { for (const spelt of spellingsOf(text)) this.#index({ text: spelt, name }); }
    else this.#ordinary.push({ text, name, pattern: patternForOrdinary(text) });
  }

  addEnvironment(environment: Readonly<Record<string, unknown>>): void {
    if (this.#environments.has(environment)) return;
    this.#environments.add(environment);
    for (const [name, value] of Object.entries(environment)) {
      for (const secret of secretsInVariable(name, String(value))) this.add(secret, name.slice(0, 80));
    }
  }

  /** The name of the secret that is exactly this, however short or common. */
  nameOf(value: string): string | undefined {
    return this.#names.get(value.trim());
  }

  /** With `isUnfinished`, more text may follow, so its end counts as a cut. */
  find(text: string, isUnfinished: boolean): Span[] {
    const spans = this.#filter ? this.#findDistinctive(text, this.#filter, isUnfinished) : [];
    for (const { text: secret, name, pattern } of this.#ordinary) {
      if (!text.includes(secret)) continue;
      for (const { index } of text.matchAll(pattern)) spans.push({ start: index, end: index + secret.length, name });
    }
    return spans;
  }

  #index(spelling: Spelling): void {
    this.#filter ??= new Uint8Array(2 ** FILTER_BITS);
    for (let at = 0, run = 0; at < spelling.text.length; at++) {
      run = shifted(run, spelling.text.charCodeAt(at));
      if (at < LEAST_AT_CUT - 1) continue;
      this.#filter[slotOf(run)] = 1;
      const places = this.#places.get(run) ?? [];
      places.push({ spelling, offset: at + 1 - LEAST_AT_CUT });
      this.#places.set(run, places);
    }
  }

  #findDistinctive(text: string, filter: Uint8Array, isUnfinished: boolean): Span[] {
    const spans: Span[] = [];
    for (let at = 0, run = 0; at < text.length; at++) {
      run = shifted(run, text.charCodeAt(at));
      if (filter[slotOf(run)] === 0) continue;
      const start = at + 1 - LEAST_AT_CUT;
      for (const { spelling: { text: secret, name }, offset } of this.#places.get(run) ?? []) {
        // A match that began earlier has been judged.
        if (offset > 0 && text[start - 1] === secret[offset - 1]) continue;
        let length = 0;
        while (offset + length < secret.length && text[start + length] === secret[offset + length]) length++;
        const end = start + length;
        const isOpen = isUnfinished && offset === 0 && end === text.length;
        const isCut = (offset === 0 && isCutAt(text, end)) ||
          (offset + length === secret.length && isCutBefore(text, start));
        if (length < (isOpen || isCut ? LEAST_AT_CUT : Math.min(secret.length, LEAST_FRAGMENT))) continue;
        const part = text.slice(start, end);
        const counts = length === secret.length || isOpen ||
          (isCut
            ? !isWordOrNumber(part) || length >= LEAST_FRAGMENT
            : looksGenerated(part) || length > secret.length * 0.7);
        if (counts) spans.push({ start, end, name });
      }
    }
    return spans;
  }
}

/** A host serves one user, so what is secret in one notebook is secret in all. */
export const knownSecrets = new KnownSecrets();

function shifted(run: number, code: number): number {
  return (run << 7 | code & 0x7f) & 0xfffffff;
}

function slotOf(run: number): number {
  return Math.imul(run, 0x9e3779b1) >>> 32 - FILTER_BITS;
}

function isWordOrNumber(text: string): boolean {
  return /^(?:\p{Lu}?\p{Ll}+|\p{Lu}+|[\d.]+)$/u.test(text);
}

function isDistinctive(text: string): boolean {
  return text.length >= (isWordOrNumber(text) ? 14 : 7) && !COMMON.test(text);
}

/** The likelier a text is to turn up by chance, the more its surroundings have to say that it is the secret. */
function patternForOrdinary(text: string): RegExp {
  const isRare = text.length >= (/^\p{L}+$/u.test(text) ? 8 : 6) && !COMMON.test(text);
  const secret = RegExp.escape(text);
  const wordEnd = String.raw`(?![\p{L}\d_]|\.\d)`;
  if (isRare) return new RegExp(String.raw`(?<![\p{L}\d_]|\d\.)${secret}${wordEnd}`, "gu");
  const isAlone = text.length >= 4 && !COMMON.test(text) ? `|(?<=^["']?${secret})(?=["']?$)` : "";
  return new RegExp(`${secret}(?:(?<=${AFTER_LABEL}${secret})${wordEnd}${isAlone})`, "gimu");
}

/** As it is, and as a repr, JSON, HTML and a URL write it. */
function spellingsOf(text: string): Set<string> {
  const json = JSON.stringify(text).slice(1, -1);
  const repr = json.replaceAll('\\"', '"');
  const html = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  const url = encodeURIComponent(text.toWellFormed());
  return new Set([
    text,
    json,
    json.replace(/[\x80-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
    repr,
    repr.replaceAll("'", "\\'"),
    html,
    html.replaceAll('"', "&quot;").replaceAll("'", "&#x27;"),
    url,
    url.replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`),
  ]);
}
