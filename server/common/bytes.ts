const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const strictDecoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const encoder = new TextEncoder();

/** Throws a TypeError unless the bytes are UTF-8. The strict decoder is eight times slower, so it only settles doubts. */
export function decode(bytes: Uint8Array): string {
  const text = decoder.decode(bytes);
  return text.includes("\ufffd") ? strictDecoder.decode(bytes) : text;
}

export const encode = (text: string): Uint8Array => encoder.encode(text);

/** Bytes, or a way to write them straight to their place, which spares a copy of a large value. */
export type Part = Uint8Array | { readonly length: number; writeTo(place: Uint8Array): void };

export function concat(parts: readonly Part[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    if ("writeTo" in part) part.writeTo(whole.subarray(at));
    else whole.set(part, at);
    at += part.length;
  }
  return whole;
}

export function sameBytes(a: Uint8Array, b: Uint8Array): boolean {
  if (a === b) return true;
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}
