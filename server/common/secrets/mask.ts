/** Puts a note such as `[masked: OPENAI_API_KEY]` in the place of each secret. */
import { isRecord } from "../is_record.ts";
import type {} from "../notebook/exact_json.ts";
import { findKeys, loadRulesFor } from "./key_formats.ts";
import { knownSecrets } from "./known_secrets.ts";
import type { Span } from "./span.ts";

export function maskFor(name: string): string {
  return `[masked: ${name}]`;
}

/** In order, and with those that overlap made one. A known secret gives its name before a format does. */
function spansIn(text: string, isUnfinished: boolean): Span[] {
  const found = [...knownSecrets.find(text, isUnfinished), ...findKeys(text, isUnfinished)];
  const spans: Span[] = [];
  for (const span of found.sort((a, b) => a.start - b.start || b.end - a.end)) {
    const last = spans.at(-1);
    if (!last || span.start >= last.end) spans.push(span);
    else if (span.end > last.end) spans[spans.length - 1] = { ...last, end: span.end };
  }
  return spans;
}

interface Search {
  readonly text: string;
  readonly isUnfinished: boolean;
  readonly knownCount: number;
  readonly spans: readonly Span[];
}

const LONG_TEXT = 100_000;
/** A run's output is searched for the warning, and straight afterwards for the reply. */
let lastLongSearch: WeakRef<Search> | undefined;

/** As {@link spansIn}, with all the rules. */
async function search(text: string, isUnfinished: boolean): Promise<readonly Span[]> {
  const last = lastLongSearch?.deref();
  if (last?.text === text && last.isUnfinished === isUnfinished && last.knownCount === knownSecrets.size) {
    return last.spans;
  }
  await loadRulesFor(text);
  const spans = spansIn(text, isUnfinished);
  if (text.length > LONG_TEXT) {
    lastLongSearch = new WeakRef({ text, isUnfinished, knownCount: knownSecrets.size, spans });
  }
  return spans;
}

function maskParts(parts: readonly string[], whole: string, spans: readonly Span[]): string[] {
  let [next, partEnd] = [0, 0];
  return parts.map(({ length }) => {
    let [masked, at] = ["", partEnd];
    partEnd += length;
    for (; next < spans.length && spans[next].start < partEnd; next++) {
      const { start, end, name } = spans[next];
      if (start >= at) masked += whole.slice(at, start) + maskFor(name);
      at = end;
      if (end > partEnd) break;
    }
    return masked + whole.slice(at, partEnd);
  });
}

/** For a place that cannot wait. It goes without secretlint's rules unless they are loaded. */
export function maskSecretsNow(text: string): string {
  return maskParts([text], text, spansIn(text, false))[0];
}

export async function maskSecrets(text: string): Promise<string> {
  return maskParts([text], text, await search(text, false))[0];
}

/** Masks the chunks of one stream, in which a secret may lie across several and may not have ended yet. */
export async function maskStream(chunks: readonly string[]): Promise<string[]> {
  const whole = chunks.join("");
  return maskParts(chunks, whole, await search(whole, true));
}

/** A copy of some JSON with its strings masked, other than those under the keys given. */
export async function maskJson<Json>(json: Json, spared: (key: string) => boolean = () => false): Promise<Json> {
  const visit = async (value: unknown): Promise<unknown> => {
    if (typeof value === "string") return await maskSecrets(value);
    if (Array.isArray(value)) return await Array.fromAsync(value, visit);
    if (!isRecord(value) || JSON.isRawJSON(value)) return value;
    return Object.fromEntries(
      await Array.fromAsync(
        Object.entries(value),
        async ([key, item]) => [await maskSecrets(key), spared(key) ? item : await visit(item)],
      ),
    );
  };
  return await visit(json) as Json;
}

/** The secrets in a text, each under a mask that is its alone, for whoever must put them back. */
export async function secretsByMask(text: string): Promise<Record<string, string>> {
  const masks = new Map<string, string>();
  for (const { start, end, name } of await search(text, false)) {
    const secret = text.slice(start, end);
    if (!masks.has(secret)) masks.set(secret, maskFor(`${name} ${masks.size + 1}`));
  }
  return Object.fromEntries([...masks].map(([secret, mask]) => [mask, secret]));
}

/** The names of the secrets in a text. */
export async function secretsIn(text: string, isUnfinished = false): Promise<string[]> {
  return [...new Set((await search(text, isUnfinished)).map(({ name }) => name))];
}
