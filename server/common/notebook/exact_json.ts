declare global {
  interface JSON {
    rawJSON(text: string): unknown;
    isRawJSON(value: unknown): boolean;
  }
}

/** Over-approximates `1.0`, `1e-07`, `-0` and integers past 2^53: a false match costs only time. */
const LOSSY_NUMBER = /[:,[]\s*(?:-0[,\]}\s]|-?\d+(?:\.\d*0(?!\d)|(?:\.\d+)?[eE]|\d{15}))/;

/** Parses JSON so that `JSON.stringify` writes every number as it came. */
export function parseExactJson(text: string): unknown {
  if (!LOSSY_NUMBER.test(text)) return JSON.parse(text);
  return JSON.parse(
    text,
    (_key: string, value: unknown, context?: { source: string }) =>
      typeof value === "number" && String(value) !== context!.source ? JSON.rawJSON(context!.source) : value,
  );
}
