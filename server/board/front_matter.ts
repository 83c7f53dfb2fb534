/** Reads a note's YAML, and changes one key of it without touching the others. Line ends are `\n` here. */
import type { Document, ErrorCode, Node, Pair, YAMLMap } from "yaml";
import { Failure } from "../common/failure.ts";
import { isRecord } from "../common/is_record.ts";
import { YAML } from "./libraries.ts";
import { refuseConflictMarkers } from "./text.ts";

/** Each value goes on one line, and is quoted if any version of YAML would take it for something other than text. */
const STYLE = {
  compat: "yaml-1.1",
  lineWidth: 0,
  blockQuote: false,
  doubleQuotedAsJSON: true,
  singleQuote: false,
  flowCollectionPadding: false,
  aliasDuplicateObjects: false,
} as const;

/** For the commonest slips in typing, where the library's words do not say what to do. */
const ADVICE: Partial<Record<ErrorCode, string>> = {
  BLOCK_AS_IMPLICIT_KEY: 'Put a value that has ": " in quotes.',
  MULTILINE_IMPLICIT_KEY: "Put a plain colon and a plain space after its key.",
  MISSING_CHAR: "Close its quotes and brackets, and put a plain colon and space after its key.",
};

const TEXT_KEYS = ["id", "title", "color", "tags", "created", "derivedFrom"];
export const SOURCE_TEXT_KEYS = [
  "label",
  "text",
  "sessionId",
  "path",
  "url",
  "notebook",
  "cellId",
  "rev",
  "shown",
  "kind",
  "like",
  "among",
  "written",
];

/** Makes `0012`, `1e10` and `true` the text that was typed. */
function keepAsTyped(node: unknown): void {
  if (YAML.isSeq(node)) node.items.forEach(keepAsTyped);
  else if (YAML.isScalar(node) && node.value !== null && node.source !== undefined) node.value = node.source;
}

function parse(yaml: string): Document<YAMLMap, false> {
  const document = YAML.parseDocument<YAMLMap, false>(yaml, { ...STYLE, logLevel: "error" });
  const [error] = document.errors;
  if (error) {
    // The file's first line is the `---` before the YAML.
    refuseConflictMarkers(yaml, 2);
    const reason = error.message.replace(/ at line \d+[^]*/, "");
    const line = (error.linePos?.[0].line ?? 0) + 1;
    const advice = ADVICE[error.code] ?? "Mend that line.";
    throw new Failure("invalid_file", `Its front matter is not valid YAML at line ${line}: ${reason}. ${advice}`);
  }
  if (!YAML.isMap(document.contents)) throw new Failure("invalid_file", "Its front matter has no keys. Give it an id.");
  for (const key of TEXT_KEYS) keepAsTyped(document.get(key, true));
  for (const key of SOURCE_TEXT_KEYS) keepAsTyped(document.getIn(["source", key], true));
  return document;
}

export function readFrontMatter(yaml: string): Record<string, unknown> {
  try {
    return parse(yaml).toJS();
  } catch (error) {
    if (error instanceof Failure) throw error;
    // An alias leads nowhere, or is used so often that it would fill the memory.
    throw new Failure("invalid_file", `Its front matter cannot be read: ${(error as Error).message}. Mend the file.`);
  }
}

export function writeFrontMatter(values: Record<string, unknown>): string {
  return new YAML.Document(values, STYLE).toString(STYLE);
}

/** A node for the value that has the old one's comments and manner. A record's keys are set among those there are. */
function successor(document: Document<YAMLMap, false>, old: unknown, value: unknown): Node {
  if (YAML.isMap(old) && isRecord(value)) {
    for (const [key, item] of Object.entries(value)) {
      if (item === undefined) old.delete(key);
      else old.set(key, successor(document, old.get(key, true), item));
    }
    return old;
  }
  const node = document.createNode(value) as Node;
  if (YAML.isSeq(node) && YAML.isSeq(old)) {
    const kept = new Map(old.items.filter(YAML.isScalar).map((item) => [item.value, item]));
    node.items = node.items.map((item) => YAML.isScalar(item) && kept.get(item.value) || item);
  }
  if (YAML.isCollection(node)) node.flow = YAML.isCollection(old) && old.items.length > 0 && old.flow;
  return YAML.isNode(old) ? Object.assign(node, { comment: old.comment, commentBefore: old.commentBefore }) : node;
}

export function setInFrontMatter(yaml: string, key: string, value: unknown): string {
  const document = parse(yaml);
  YAML.visit(document.get(key, true) as Node ?? null, {
    Node(_, { anchor }): void {
      if (!anchor) return;
      const advice = "Change it in the file, or take the anchor out.";
      throw new Failure(
        "invalid_file",
        `Its "${key}" has the anchor &${anchor}, which other keys may share. ${advice}`,
      );
    },
  });
  const { items, flow, range } = document.contents;
  const pair = items.find((item) => YAML.isScalar(item.key) && item.key.value === key) as
    | Pair<Node, Node | null>
    | undefined;
  const node = successor(document, pair?.value, value);
  if (flow) {
    document.set(key, node);
    return document.toString(STYLE);
  }
  const alone = new YAML.Document(Object.assign(new YAML.YAMLMap(), { items: [new YAML.Pair(key, node)] }), STYLE);
  const margin = " ".repeat(range![0] - yaml.lastIndexOf("\n", range![0]) - 1);
  const text = alone.toString({ ...STYLE, verifyAliasOrder: false }).replace(/\n(?=.)/g, `\n${margin}`);
  if (!pair) return yaml + margin + text;
  const end = yaml.indexOf("\n", (pair.value ?? pair.key).range![2] - 1) + 1;
  return yaml.slice(0, pair.key.range![0]) + text + yaml.slice(end);
}
