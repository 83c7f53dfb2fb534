/** How a tool describes and checks its arguments. The DSH plugin does the same for the tools that only it has. */
import * as z from "zod";
import { Failure } from "./failure.ts";
import { isRecord } from "./is_record.ts";

type PlainSchema = { type: "object"; properties: Record<string, Record<string, unknown>>; required?: string[] };

/** Some model providers refuse a whole request over these keywords, and arguments are checked here anyway. */
const DROPPED_KEYWORDS = new Set(["$schema", "additionalProperties", "maximum"]);

export function plainSchema(input: z.ZodObject): PlainSchema {
  const kept = (key: string, value: unknown): unknown => DROPPED_KEYWORDS.has(key) ? undefined : value;
  return JSON.parse(JSON.stringify(z.toJSONSchema(input), kept));
}

/** Some clients send null for every optional field that a model leaves out. */
export function withoutNulls(value: unknown, depth = 0): unknown {
  if (depth > 2) return value;
  if (Array.isArray(value)) return value.map((item) => withoutNulls(item, depth + 1));
  if (!isRecord(value)) return value;
  const given = Object.entries(value).filter(([, item]) => item !== null);
  return Object.fromEntries(given.map(([key, item]) => [key, withoutNulls(item, depth + 1)]));
}

export function parseArguments<Input extends z.ZodObject>(
  { name, input }: { name: string; input: Input },
  args: unknown,
): z.output<Input> {
  const { data, error } = input.safeParse(args);
  if (!error) return data;
  const problems = error.issues.slice(0, 5).map(({ path, message }) => `${path.join(".") || name}: ${message}`);
  throw new Failure("invalid_arguments", `${problems.join("; ")}. It takes ${Object.keys(input.shape).join(", ")}.`);
}
