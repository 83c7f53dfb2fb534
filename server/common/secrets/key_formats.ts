/** Finds keys by their form alone. */
import { isCutAt, looksGenerated, type Span } from "./span.ts";

/**
 * secretlint knows whole keys only. These are how keys begin, which finds one that a table has cut short or that is
 * still being printed, and those of a few services that it lacks.
 */
const PREFIXED =
  /\b(?:(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|hf_|gsk_|xai-|pplx-|r8_|xox[a-z]-|npm_|pypi-|dckr_pat_|lin_api_|ntn_|shp[a-z]{2}_|figd_|hv[sbr]\.|SG\.|ya29\.)(?<tail>[\w-]{1,2000}(?:\.[\w-]{16,2000})?)|(?:AIza(?<google>[\w-]{8,35})|A[KS]IA[A-Z\d]{16}|eyJ[\w-]{8,2000}\.eyJ[\w-]{8,20000}(?:\.[\w-]{0,2000})?)(?![\w+]))/g;
const PEM_LINES = String.raw`(?:(?:\s|\\{1,4}[rn]){1,20}[A-Za-z\d+/=]{16,10000}){1,200}`;
/** A private key of which one end is missing. */
const PEM_START = new RegExp(String.raw`-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----${PEM_LINES}`, "g");
const PEM_END = /-----END [A-Z ]{0,20}PRIVATE KEY-----(?<=^((?:[A-Za-z\d+/=]{1,76}\r?\n){1,200}-----END .{0,40}))/gm;
/** In place of secretlint's rule, which points at the label and so would leave the end of the key in sight. */
const AWS_SECRET = /(?<=secret_?access_?key["']?\s{0,3}[:=]\s{0,3}["']?)[A-Za-z\d/+]{40}(?![A-Za-z\d/+])/gi;
/** Any scheme, since SQLAlchemy's name a driver too. */
const URL_PASSWORD = /(:\/\/[^\s:/@'"<>]{0,100}:)([^\s/@'"<>]{4,200})@(?=[\w[])/g;
const PLACEHOLDER = /^[$%[{<]|^(.)\1+$|^(?:my|your)?_?(?:pass(?:word|wd)?|secret|token|pwd|postgres)$/i;

/** Every key that secretlint knows has so many letters and digits in a row, a password in an address apart. */
const LEAST_RUN = 16;
const RUN = /[A-Za-z\d]{1,2000}/y;
/** How far a key and the words that tell what it is may reach from that. */
const REACH = 300;

let secretlint: typeof import("./secretlint.ts") | undefined;

/** Loads secretlint if the text may hold a key, which most never do. */
export async function loadRulesFor(text: string): Promise<void> {
  if (!secretlint && !candidates(text).next().done) secretlint = await import("./secretlint.ts");
}

export function findKeys(text: string, isUnfinished: boolean): Span[] {
  const spans: Span[] = [];
  const add = (start: number, { length }: string, name: string): number =>
    spans.push({ start, end: start + length, name });
  for (const { 0: key, groups, index } of text.matchAll(PREFIXED)) {
    const end = index + key.length;
    const isCut = isCutAt(text, end) || (isUnfinished && end === text.length);
    if (isKey(groups!.tail, groups!.google, isCut)) add(index, key, "API key");
  }
  if (text.includes("PRIVATE KEY-----")) {
    for (const { 0: key, index } of text.matchAll(PEM_START)) add(index, key, "private key");
    for (const { 0: ending, 1: key, index } of text.matchAll(PEM_END)) {
      add(index + ending.length - key.length, key, "private key");
    }
  }
  for (const { 1: before, 2: password, index } of text.matchAll(URL_PASSWORD)) {
    if (!PLACEHOLDER.test(password)) add(index + before.length, password, "password in a URL");
  }
  for (const { start, end } of neighbourhoods(text)) {
    const part = text.slice(start, end);
    for (const { 0: key, index } of part.matchAll(AWS_SECRET)) add(start + index, key, "aws credential");
    for (const span of secretlint?.findBySecretlint(part) ?? []) {
      const key = part.slice(span.start, span.end);
      // It would take the host and the database along with the password, and those are needed to find a fault.
      if (key.search(URL_PASSWORD) < 0) add(start + span.start, key, span.name);
    }
  }
  return spans;
}

/** `sk-learn` and `hf_hub_download` begin as keys do. */
function isKey(tail: string | undefined, google: string | undefined, isCut: boolean): boolean {
  if (google !== undefined) return google.length === 35 || isCut;
  if (tail === undefined) return true;
  return tail.split(/[_.-]/).some((run) => run.length >= 24 || (run.length >= (isCut ? 6 : 14) && looksGenerated(run)));
}

function isLetterOrDigit(code: number): boolean {
  return (code >= 97 && code <= 122) || (code >= 65 && code <= 90) || (code >= 48 && code <= 57);
}

/** Where the next long run starts, or -1. Looking back from its least end skips most of a text, as no pattern does. */
function nextRun(text: string, from: number): number {
  for (let start = from; start + LEAST_RUN <= text.length;) {
    let at = start + LEAST_RUN;
    while (at > start && isLetterOrDigit(text.charCodeAt(at - 1))) at--;
    if (at === start) return start;
    start = at;
  }
  return -1;
}

function* candidates(text: string): Generator<{ start: number; end: number }> {
  for (let index, end = 0; (index = nextRun(text, end)) >= 0;) {
    RUN.lastIndex = index;
    const [run] = RUN.exec(text)!;
    end = index + run.length;
    // Numbers, hashes and names in camel case are everywhere, and no key is one without a prefix.
    const isOrdinary = !/[_-]/.test(text[index - 1] ?? "") &&
      /^(?:[\da-f]+|[A-Z]*(?:[A-Z]?[a-z]{2,}(?![a-z])){1,9}\d*)$/.test(run);
    if (!isOrdinary) yield { start: index, end };
  }
}

/** The stretches that are worth the rules' time. */
function neighbourhoods(text: string): { start: number; end: number }[] {
  const stretches: { start: number; end: number }[] = [];
  for (const { start, end } of candidates(text)) {
    const last = stretches.at(-1);
    if (last && start - REACH <= last.end) last.end = end + REACH;
    else stretches.push({ start: Math.max(0, start - REACH), end: end + REACH });
  }
  return stretches;
}
