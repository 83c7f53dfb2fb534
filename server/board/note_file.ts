/** A note's file: YAML front matter, then Markdown. */
import { Failure } from "../common/failure.ts";
import { versionOf } from "../files/version.ts";
import { stringOf } from "../common/notebook/format.ts";
import { isRecord } from "../common/is_record.ts";
import { encode } from "../common/bytes.ts";
import { oneLine } from "../common/outputs/clip.ts";
import { NOTE_COLORS } from "../common/board/choices.ts";
import { NOTES } from "./folder.ts";
import { readFrontMatter, setInFrontMatter, SOURCE_TEXT_KEYS, writeFrontMatter } from "./front_matter.ts";
import { lineEndOf, textOf, withLf } from "./text.ts";
import type { Note, NoteSource } from "../common/board/types.ts";

export type NewNote = Omit<Note, "path" | "version">;
export type NoteChanges = Partial<Pick<Note, "title" | "body" | "tags" | "color" | "source">>;

/** `\s` takes in a byte order mark. */
const PARTS = /^(\s*---[ \t]*(?:\r\n?|\n))([^]*?[\r\n])((?:---|\.\.\.)[ \t]*(?:\r\n?|\n|$))/;
const SOURCE_NUMBER_KEYS = ["seq", "occurrence", "startLine", "endLine", "index", "output"];
const TITLE_IN_NAME = 40;

function split(bytes: Uint8Array): { opening: string; yaml: string; closing: string; body: string } {
  const text = textOf(bytes);
  const [head, opening, yaml, closing] = PARTS.exec(text) ?? [];
  if (head !== undefined) return { opening, yaml, closing, body: text.slice(head.length) };
  throw new Failure("invalid_file", 'It has no front matter. Begin it with the lines "---", "id: ANY-ID" and "---".');
}

const asText = (value: unknown): string => typeof value === "string" ? value : "";

/** People write one tag, or several with commas between, without the brackets of a list. */
function asList(value: unknown): string[] {
  return tidyList(Array.isArray(value) ? value.map(asText) : asText(value).split(/[,，]/));
}

export function tidyList(items: readonly string[]): string[] {
  return [...new Set(items.map((item) => item.trim()).filter(Boolean))];
}

/** In UTC, so that times sort as text whichever zone they were written in. */
function asTime(value: unknown): string {
  const typed = asText(value);
  const time = /^\d{4}-\d\d-\d\d[T ]\d/.test(typed) && !/T.{12}Z$/.test(typed) ? Date.parse(typed) : NaN;
  return Number.isNaN(time) ? typed : new Date(time).toISOString();
}

function asSource(value: unknown): NoteSource | undefined {
  if (!isRecord(value)) return undefined;
  const known = Object.entries(value).flatMap(([key, item]) => {
    if (SOURCE_NUMBER_KEYS.includes(key)) return /^\d+$/.test(stringOf(item)) ? [[key, Number(item)]] : [];
    return !SOURCE_TEXT_KEYS.includes(key) || typeof item === "string" ? [[key, item]] : [];
  });
  // An alias can make a value hold itself, which no reply could carry.
  return JSON.parse(JSON.stringify(Object.fromEntries(known)));
}

/** Null for a file that is something else, or that is empty because it is about to be written. */
export function parseNote(bytes: Uint8Array, path: string): Note | null {
  if (bytes.length === 0) return null;
  const { yaml, body } = split(bytes);
  const data = readFrontMatter(withLf(yaml));
  const [id, type] = [asText(data.id), stringOf(data.type ?? "note")];
  if (type.toLowerCase() !== "note") {
    if (!id) return null;
    const named = JSON.stringify(oneLine(type, 40));
    throw new Failure("invalid_file", `Its type is ${named}. Make that "note", or move the file out of this folder.`);
  }
  if (!id) throw new Failure("invalid_file", 'Its front matter has no id. Add a line "id: ANY-ID".');
  const color = asText(data.color).toLowerCase().replace("grey", "gray");
  return {
    id,
    path,
    title: asText(data.title),
    body: withLf(body),
    tags: asList(data.tags),
    color: NOTE_COLORS.find((known) => known === color) ?? NOTE_COLORS[0],
    created: asTime(data.created),
    source: asSource(data.source),
    derivedFrom: asList(data.derivedFrom),
    version: versionOf(bytes),
  };
}

/** Only letters and digits of the title get into the name. */
export function keyForNote({ id, title, created }: NewNote): string {
  const words = [...title.normalize().replace(/[^\p{L}\p{M}\p{N}]+/gu, "-")].slice(0, TITLE_IN_NAME).join("");
  return `${NOTES}/${created.slice(0, 10)}-${words.replace(/^-|-$/g, "") || "note"}-${id}.md`;
}

export function writeNote({ id, title, color, tags, created, source, derivedFrom, body }: NewNote): Uint8Array {
  const head = writeFrontMatter({ type: "note", id, title, color, tags, created, source, derivedFrom });
  return encode(`---\n${head}---\n${withLf(body)}`);
}

/** What does not change keeps its bytes, and what does takes the file's line ends. */
export function rewriteNote(bytes: Uint8Array, note: Note, { body: newBody, ...fields }: NoteChanges): Uint8Array {
  let { opening, yaml, closing, body } = split(bytes);
  const lineEnd = lineEndOf(opening);
  for (const [key, value] of Object.entries(fields)) {
    if (value === undefined || JSON.stringify(value) === JSON.stringify(note[key as keyof Note])) continue;
    yaml = setInFrontMatter(withLf(yaml), key, value).replaceAll("\n", lineEnd);
  }
  if (newBody !== undefined && withLf(newBody) !== note.body) {
    body = withLf(newBody).replaceAll("\n", lineEnd);
    if (!closing.endsWith(lineEnd)) closing = closing.trimEnd() + lineEnd;
  }
  return encode(opening + yaml + closing + body);
}
