/** Reads the line that starts a cell: `# %% Title [markdown] key="value"`. */
import { isRecord, recordOf } from "../common/is_record.ts";
import type { CellType, Metadata } from "../common/notebook/format.ts";

export interface Marker {
  readonly type: CellType;
  readonly metadata: Metadata;
}

const PYTHON_CONSTANTS: Record<string, string> = { True: "true", False: "false", None: "null" };

/** JSON, or a Python literal that has the same shape. */
function valueOf(text: string): unknown {
  const json = text.replace(
    /"(?:[^"\\]|\\.)*"|'((?:[^'\\]|\\.)*)'|True|False|None/g,
    (token, quoted?: string) =>
      quoted === undefined
        ? PYTHON_CONSTANTS[token] ?? token
        : `"${quoted.replace(/\\.|"/g, (part) => part === '"' ? '\\"' : part === "\\'" ? "'" : part)}"`,
  );
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

/** Undefined unless all of the text is `key=value` and bare keys. A value ends at the first space where it is whole. */
function keysAndValues(text: string): Metadata | undefined {
  const entries: [string, unknown][] = [];
  for (let rest = text; rest !== "";) {
    const [start, key, equals] = /^([\w.@/-]+)(?:(\s*=\s*)|\s+|$)/.exec(rest) ?? [];
    if (start === undefined) return undefined;
    rest = rest.slice(start.length);
    const end = equals
      ? [...rest.matchAll(/\s+|$/g)].find(({ index }) => valueOf(rest.slice(0, index)) !== undefined)
      : null;
    if (end === undefined) return undefined;
    entries.push([key, end && valueOf(rest.slice(0, end.index))]);
    if (end) rest = rest.slice(end.index).trimStart();
  }
  return Object.fromEntries(entries);
}

/** `text` is what follows the two percent signs. What cannot be read as options stays in the title. */
export function readMarker(text: string): Marker {
  const at = text.search(/\{|(?<!\S)[\w.@/-]+\s*=/);
  const written = at < 0 ? "" : text.slice(at).trim();
  const options = written.startsWith("{") ? valueOf(written) : keysAndValues(written);
  const { cell_type: stated, ...metadata } = recordOf(options);
  const head = at >= 0 && isRecord(options) ? text.slice(0, at) : text;
  const [label = "", kind = stated] = /\[(markdown|md|raw)\]/.exec(head) ?? [];
  const [, depth, title] = /^(%*)\s*(.*?)\s*$/s.exec(head.replace(label, ""))!;
  if (depth) metadata.cell_depth = depth.length;
  if (title) metadata.title = title;
  // Any other shape would make the notebook invalid.
  if ("tags" in metadata) metadata.tags = [...new Set([metadata.tags ?? []].flat().map(String))];
  return { type: kind === "raw" ? "raw" : kind === "markdown" || kind === "md" ? "markdown" : "code", metadata };
}
