/** Parquet's values as text, with every digit that the file holds. */
import type { ParquetParsers, SchemaElement, SchemaTree } from "hyparquet";

const DIGITS = { MILLIS: 3, MICROS: 6, NANOS: 9 };
const DAY_MS = 86_400_000;

/** `count` is in units of which a second has 10 to the power of `digits`. */
function timestamp(count: bigint, digits: number): string {
  const unit = 10n ** BigInt(digits);
  const fraction = (count % unit + unit) % unit;
  const seconds = new Date(Number((count - fraction) / unit) * 1000).toJSON()?.replace("T", " ").slice(0, -5);
  if (!seconds) return String(count);
  return fraction === 0n ? seconds : `${seconds}.${String(fraction).padStart(digits, "0").replace(/(000)+$/, "")}`;
}

/** A `Date` would drop what is finer than a millisecond. */
export const PARSERS: Partial<ParquetParsers> = {
  timestampFromMilliseconds: (count) => timestamp(count, DIGITS.MILLIS),
  timestampFromMicroseconds: (count) => timestamp(count, DIGITS.MICROS),
  timestampFromNanoseconds: (count) => timestamp(count, DIGITS.NANOS),
  dateFromDays: (days) => new Date(days * DAY_MS).toJSON()?.split("T")[0] ?? String(days),
};

function isDecimal({ converted_type, logical_type }: SchemaElement): boolean {
  return converted_type === "DECIMAL" || logical_type?.type === "DECIMAL";
}

function decimal(stored: Uint8Array | number | bigint, scale: number): string {
  const whole = stored instanceof Uint8Array
    ? BigInt.asIntN(stored.length * 8, BigInt(`0x0${stored.toHex()}`))
    : BigInt(stored);
  const digits = String(whole < 0n ? -whole : whole).padStart(scale + 1, "0");
  return `${whole < 0n ? "-" : ""}${scale > 0 ? `${digits.slice(0, -scale)}.${digits.slice(-scale)}` : digits}`;
}

/** The fewest digits that give the same 32-bit number, so that 0.1 is not 0.10000000149011612. */
function float32(value: number): string {
  const tries = Array.from({ length: 9 }, (_, at) => Number(value.toPrecision(at + 1)));
  return String(tries.find((short) => Math.fround(short) === value) ?? value);
}

/** Older writers do not mark their strings as such. */
function bytesAsText(bytes: Uint8Array): string {
  const text = new TextDecoder().decode(bytes);
  return /[\0\ufffd]/.test(text) ? `0x${bytes.toHex()}` : text;
}

function asText(value: unknown, isNested = false): string {
  if (value === null || value === undefined) return "null";
  if (value instanceof Uint8Array) return asText(bytesAsText(value), isNested);
  if (typeof value === "string") return isNested ? JSON.stringify(value) : value;
  if (typeof value !== "object") return String(value);
  if (Symbol.iterator in value) return `[${Array.from(value as unknown[], (one) => asText(one, true)).join(", ")}]`;
  return `{${Object.entries(value).map(([key, one]) => `${key}: ${asText(one, true)}`).join(", ")}}`;
}

function typeOf({ element }: SchemaTree): string {
  const { type = "struct", converted_type, logical_type: logical, precision, scale = 0 } = element;
  if (isDecimal(element)) return `decimal(${precision}, ${scale})`;
  if (logical?.type === "INTEGER") return `${logical.isSigned ? "" : "u"}int${logical.bitWidth}`;
  if (logical?.type === "TIMESTAMP" && logical.isAdjustedToUTC) return "timestamp, UTC";
  const name = logical?.type ?? converted_type ?? type;
  return ({ UTF8: "string", BYTE_ARRAY: "binary", INT96: "timestamp" } as Record<string, string>)[name] ??
    name.toLowerCase();
}

/** Call it before reading. It takes the mark off a decimal column, which the reader would round to a double. */
export function prepareColumn(column: SchemaTree): { name: string; type: string; format(value: unknown): string } {
  const { element } = column;
  const facts = { name: element.name, type: typeOf(column) };
  const { logical_type: logical } = element;
  if (isDecimal(element)) {
    element.converted_type = undefined;
    const scale = logical?.type === "DECIMAL" ? logical.scale : element.scale ?? 0;
    return { ...facts, format: (value) => decimal(value as Uint8Array, scale) };
  }
  if (logical?.type === "TIME") {
    return { ...facts, format: (value) => timestamp(BigInt(value as bigint), DIGITS[logical.unit]).split(" ").at(-1)! };
  }
  return { ...facts, format: (value) => element.type === "FLOAT" ? float32(value as number) : asText(value) };
}
