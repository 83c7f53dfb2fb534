/** The shapes of nbformat 4. Field names keep their spelling on disk. */

/** Text as nbformat stores it: one string, or lines that keep their line ends. A stream's, in memory, is in any pieces. */
export type MultilineText = string | string[];

/**
 * Text types and base64 are {@link MultilineText}; JSON types hold any value. In output fresh from a kernel, a number
 * that JavaScript would respell is a `JSON.rawJSON` object.
 */
export type MimeBundle = Record<string, unknown>;

export type Metadata = Record<string, unknown>;

export type StreamOutput = { output_type: "stream"; name: string; text: MultilineText };
export type DisplayOutput = { output_type: "display_data"; data: MimeBundle; metadata: Metadata };
export type ResultOutput = {
  output_type: "execute_result";
  data: MimeBundle;
  metadata: Metadata;
  execution_count: number | null;
};
export type ErrorOutput = { output_type: "error"; ename: string; evalue: string; traceback: string[] };
export type Output = StreamOutput | DisplayOutput | ResultOutput | ErrorOutput;

export const CELL_TYPES = ["code", "markdown", "raw"] as const;
export type CellType = (typeof CELL_TYPES)[number];

/** What a reader needs of a cell. Fields are present even where an invalid file lacks them. */
export interface CellContent {
  /** A {@link CellType}, or whatever an invalid or newer file says. */
  readonly type: string;
  readonly source: string;
  readonly metadata: Metadata;
  readonly attachments: Record<string, MimeBundle>;
  /** Objects, but in an invalid file they may lack fields or have an unknown `output_type`. */
  readonly outputs: readonly Output[];
  readonly executionCount: number | null;
}

export interface NotebookContent {
  readonly metadata: Metadata;
  /** Lower case, from the metadata; "python" where the notebook does not say. */
  readonly language: string;
  readonly cells: readonly CellContent[];
}

/** What a notebook's metadata says of its kernel. */
export function kernelMetadata(
  { name, label, language } = { name: "python3", label: "Python 3", language: "python" },
): { kernelspec: Metadata; language_info: { name: string } } {
  return { kernelspec: { display_name: label, language, name }, language_info: { name: language } };
}

export function hasError(outputs: readonly Output[]): boolean {
  return outputs.some(({ output_type }) => output_type === "error");
}

/** As `String`, which throws for JSON such as `{"toString": 1}`. */
export function stringOf(value: unknown): string {
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

/** Joins multiline text. Anything else, which only an invalid file holds, reads as empty. */
export function joinText(text: unknown): string {
  if (!Array.isArray(text)) return typeof text === "string" ? text : "";
  return (text.some((line) => typeof line === "object") ? text.map((line) => stringOf(line ?? "")) : text).join("");
}

/** Splits after each "\n" and nowhere else, so that joining gives the text back. */
export function splitLines(text: string): string[] {
  const lines: string[] = [];
  for (let start = 0; start < text.length;) {
    const end = text.indexOf("\n", start) + 1 || text.length;
    lines.push(text.slice(start, end));
    start = end;
  }
  return lines;
}

export function isJsonMime(mime: string): boolean {
  return /^application\/(.*\+)?json$/.test(mime);
}

export function tagsOf({ metadata: { tags } }: Pick<CellContent, "metadata">): string[] {
  return Array.isArray(tags) ? tags.map(stringOf) : [];
}
