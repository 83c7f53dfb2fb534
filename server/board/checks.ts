/** What a caller's input has to be before it goes into a board's file. */
import * as z from "zod";
import { Failure } from "../common/failure.ts";
import { recordOf } from "../common/is_record.ts";
import { encode } from "../common/bytes.ts";
import type { Json } from "./item_list.ts";
import type { NoteSource } from "../common/board/types.ts";

const LIMITS = { title: 500, body: 1_000_000, tags: 2_000, source: 200_000, item: 1_000_000 };
const MAX_DEPTH = 20;
const NAME_BYTES = 200;

const text = z.string().optional();
const whole = (least: number): z.ZodOptional<z.ZodNumber> => z.number().int().min(least).optional();

/** Each schema is built when it is first used, which most calls never come to. */
const sourceSchema = z.lazy(() =>
  z.looseObject({
    label: text,
    text,
    sessionId: text,
    seq: z.union([z.number().int().min(0), z.string().regex(/^\d{1,15}$/).transform(Number)]).optional(),
    path: text,
    startLine: whole(1),
    endLine: whole(1),
    url: z.url({ protocol: /^https?$/, error: "expected an http or https address" }).optional(),
    notebook: text,
    cellId: text,
    rev: text,
    output: whole(0),
  }).refine(({ startLine = 1, endLine = startLine }) => startLine <= endLine, "endLine is before startLine")
);

const coordinate = z.number().min(-1e9).max(1e9).transform(Math.round);
const extent = z.number().min(1).max(1e7).transform(Math.round);
const color = z.string().regex(/^(?:[1-6]|#[\da-f]{3,8})$/i, 'expected "1" to "6", or a hex colour');
const side = z.enum(["top", "right", "bottom", "left"]);
const end = z.enum(["none", "arrow"]);

const ITEM_SCHEMAS = {
  node: z.lazy(() =>
    z.looseObject({
      type: z.enum(["text", "file", "link", "group"]),
      x: coordinate,
      y: coordinate,
      width: extent,
      height: extent,
      color,
      text,
      file: text,
      url: text,
      label: text,
      noteboard: z.looseObject({}),
    }).partial()
  ),
  edge: z.lazy(() =>
    z.looseObject({
      fromNode: text,
      toNode: text,
      fromSide: side,
      toSide: side,
      fromEnd: end,
      toEnd: end,
      color,
      label: text,
    }).partial()
  ),
};

function depthOf(value: unknown, depth = 0): number {
  if (depth > MAX_DEPTH || typeof value !== "object" || value === null) return depth;
  return Object.values(value).reduce((most: number, item) => Math.max(most, depthOf(item, depth + 1)), depth);
}

function checked<Schema extends z.ZodType>(
  name: string,
  schema: Schema,
  value: unknown,
  limit: number,
): z.output<Schema> {
  if (depthOf(value) > MAX_DEPTH) {
    throw new Failure("too_large", `${name} is nested over ${MAX_DEPTH} deep. Flatten it.`);
  }
  checkLength(name, JSON.stringify(value), limit);
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const [{ path, message }] = error.issues;
  throw new Failure("invalid_arguments", `${[name, ...path].join(".")}: ${message}. Mend that and send it again.`);
}

function checkLength(name: string, text: string | undefined, limit: number): void {
  if (text === undefined || text.length <= limit) return;
  throw new Failure("too_large", `${name} has ${text.length} characters, and the limit is ${limit}. Shorten it.`, {
    forPerson: {
      en: `That is over the limit of ${limit} characters. Shorten it.`,
      zh: `内容超过 ${limit} 个字符的上限，请缩短。`,
    },
  });
}

export function checkText({ title, body, tags }: { title?: string; body?: string; tags?: readonly string[] }): void {
  checkLength("title", title, LIMITS.title);
  checkLength("body", body, LIMITS.body);
  checkLength("tags", tags?.join(""), LIMITS.tags);
}

export function checkSource(source: unknown): NoteSource | undefined {
  const given = Object.entries(recordOf(source)).filter(([, value]) => value !== null);
  return given.length > 0 ? checked("source", sourceSchema, Object.fromEntries(given), LIMITS.source) : undefined;
}

/** Checks the keys that are given, and rounds positions and sizes to the whole numbers that the format wants. */
export function checkItem(kind: keyof typeof ITEM_SCHEMAS, id: string, values: Json): Json {
  return { ...values, ...checked(`${kind} ${JSON.stringify(id)}`, ITEM_SCHEMAS[kind], values, LIMITS.item) };
}

/** The name has to be that of a file on every system that the folder may be cloned to. */
export function checkNewCanvasName(name: string, taken: Iterable<string>): void {
  const isUnfit = /[\p{Cc}\p{Cs}/\\:*?"<>|]|^[. ]|[. ]$|^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/iu.test(name);
  if (!name || isUnfit || encode(name).length > NAME_BYTES) {
    throw new Failure(
      "invalid_arguments",
      `A canvas cannot be named ${JSON.stringify(name.slice(0, NAME_BYTES))}. Choose a short name that suits a file: ` +
        'without / \\ : * ? " < > |, and with no dot or space at either end.',
    );
  }
  const plain = (text: string): string => text.normalize().toLowerCase();
  const twin = [...taken].find((other) => plain(other) === plain(name));
  if (twin) throw new Failure("already_exists", `There is a canvas ${JSON.stringify(twin)}. Choose another name.`);
}
