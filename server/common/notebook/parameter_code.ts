/** Parameters' values, and how each language writes them. A value is never code. */
import { Failure } from "../failure.ts";

/** A number by its digits, since JavaScript's own would round a long integer and take 1.0 for 1. */
export class Numeral {
  /** A decimal literal, or `inf`, `-inf` or `nan`. */
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }

  get isFinite(): boolean {
    return /\d/.test(this.text);
  }
}

export type Value = string | boolean | null | Numeral | Value[] | Map<string, Value>;
export type Parameters = ReadonlyMap<string, Value>;

/** What a language lacks here, it cannot be given. */
interface Syntax {
  readonly comment?: string;
  readonly constants?: readonly [yes: string, no: string, nothing: string];
  readonly assign?: (name: string, value: string) => string;
  readonly text?: (text: string) => string;
  readonly number?: (text: string) => string;
  readonly notFinite?: (text: string) => string;
  readonly list?: (items: string[]) => string;
  readonly map?: (entries: [key: string, value: string][]) => string;
}

const pairs = (entries: string[][], between: string): string => entries.map((pair) => pair.join(between)).join(", ");
const capitalised = (text: string): string => text.replace("inf", "Inf").replace("nan", "NaN");

const SYNTAXES: Record<string, Syntax> = {
  python: {
    constants: ["True", "False", "None"],
    notFinite: (text) => `float('${text}')`,
    list: (items) => `[${items.join(", ")}]`,
    map: (entries) => `{${pairs(entries, ": ")}}`,
  },
  r: {
    constants: ["TRUE", "FALSE", "NULL"],
    // No name in R begins with an underscore.
    assign: (name, value) => `${name.replace(/^_+/, "")} = ${value}`,
    notFinite: capitalised,
    list: (items) => `list(${items.join(", ")})`,
    map: (entries) => `list(${pairs(entries, " = ")})`,
  },
  julia: {
    constants: ["true", "false", "nothing"],
    text: (text) => JSON.stringify(text).replaceAll("$", "\\$"),
    notFinite: capitalised,
    list: (items) => `[${items.join(", ")}]`,
    map: (entries) => `Dict(${pairs(entries, " => ")})`,
  },
  scala: {
    comment: "//",
    constants: ["true", "false", "None"],
    assign: (name, value) => `val ${name} = ${value}`,
    number: (text) => /^-?\d+$/.test(text) && (Number(text) | 0) !== Number(text) ? `${text}L` : text,
    list: (items) => `Seq(${items.join(", ")})`,
    map: (entries) => `Map(${pairs(entries, " -> ")})`,
  },
  bash: {
    constants: ["true", "false", ""],
    assign: (name, value) => `${name}=${value}`,
    text: (text) => `'${text.replaceAll("'", `'"'"'`)}'`,
    list: (items) => `(${items.join(" ")})`,
  },
};

function literal(value: Value, syntax: Syntax): string | undefined {
  const { text = JSON.stringify, number = String, notFinite, constants, list, map } = syntax;
  if (typeof value === "string") return text(value);
  if (value instanceof Numeral) return value.isFinite ? number(value.text) : notFinite?.(value.text);
  if (value === null || typeof value === "boolean") return constants?.[[true, false, null].indexOf(value)];
  const items = [...value.values()].map((item) => literal(item, syntax));
  if (!items.every((item) => item !== undefined)) return undefined;
  return Array.isArray(value) ? list?.(items) : map?.([...value.keys()].map((key, at) => [text(key), items[at]]));
}

export function assignments(parameters: Parameters, language: string): string {
  const syntax = Object.hasOwn(SYNTAXES, language) ? SYNTAXES[language] : {};
  const { comment = "#", assign = (name, value) => `${name} = ${value}` } = syntax;
  const lines = [...parameters].map(([name, value]) => {
    const code = literal(value, syntax);
    if (code !== undefined) return assign(name, code);
    throw new Failure(
      "invalid_arguments",
      `${literal(value, SYNTAXES.python)} is Python, and the notebook is in ${language}. ` +
        `Give ${name} a number or a string.`,
    );
  });
  return [`${comment} Parameters`, ...lines].join("\n");
}

/** For the notebook's metadata. JSON has no infinity, so that is given by its name. */
export function asJson(value: Value): unknown {
  if (value instanceof Numeral) {
    return value.isFinite ? JSON.rawJSON(value.text.replace(/(?<!\d)\./, "0.")) : value.text;
  }
  if (Array.isArray(value)) return value.map(asJson);
  return value instanceof Map ? Object.fromEntries([...value].map(([key, item]) => [key, asJson(item)])) : value;
}
