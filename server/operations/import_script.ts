/** Makes a notebook from a percent-format script, for the command and for the tool. */
import { basename, extname } from "node:path";
import { loadLibraries, YAML } from "../board/libraries.ts";
import { concat, decode } from "../common/bytes.ts";
import { Failure } from "../common/failure.ts";
import type { CellChange } from "../common/notebook/changes.ts";
import { newNotebookBytes, parseNotebook } from "../common/notebook/parse.ts";
import { countOf } from "../common/quantities.ts";
import { readScript } from "../export/read_script.ts";
import { type Files, isNotebookName } from "../live/files.ts";

const SCRIPT_LIMIT = 50_000_000;

export interface Imported {
  readonly cells: number;
  readonly hasMarkers: boolean;
}

export function notebookNameFor(script: string): string {
  return `${script.slice(0, script.length - extname(script).length)}.ipynb`;
}

async function scriptText(files: Files, key: string): Promise<string> {
  const name = JSON.stringify(basename(key));
  if (isNotebookName(key)) throw new Failure("invalid_arguments", `${name} is a notebook already. Name a script.`);
  const facts = await files.stat(key);
  if (facts?.kind !== "file") throw new Failure("not_found", `There is no script ${name} there. Check the path.`);
  if (facts.size > SCRIPT_LIMIT) throw new Failure("too_large", `${name} is over the limit of 50 MB. Split it.`);
  const bytes = await files.read(key);
  try {
    if (!bytes.includes(0)) return decode(bytes);
  } catch {
    // Told below, in the same words as for UTF-16.
  }
  throw new Failure("invalid_arguments", `${name} is not UTF-8 text. Save it as UTF-8.`);
}

/** Never overwrites. `otherName` is how the caller would choose another name for the notebook. */
export async function importScript(
  script: { files: Files; key: string },
  target: { files: Files; key: string },
  otherName: string,
): Promise<Imported> {
  const [text] = await Promise.all([scriptText(script.files, script.key), loadLibraries()]);
  const { metadata, cells, hasMarkers } = readScript(text, extname(script.key), (header) => {
    const document = YAML.parseDocument(header);
    if (document.errors.length > 0) throw document.errors[0];
    return document.toJS();
  });
  const empty = parseNotebook(newNotebookBytes());
  const made = cells.map(({ type, source, metadata }) => empty.newCell(type, source, metadata));
  const inserts = made.toReversed().map((cell): CellChange => ({ kind: "insert", cell, after: null }));
  const bytes = concat(empty.apply([{ kind: "metadata", values: metadata }, ...inserts]).chunks());
  if (await target.files.create(target.key, bytes, { copyOf: script.key })) return { cells: cells.length, hasMarkers };
  throw new Failure(
    "already_exists",
    `${JSON.stringify(basename(target.key))} exists and was left alone. Choose another name with ${otherName}.`,
  );
}

export function describeImported(path: string, { cells, hasMarkers }: Imported): string {
  return `Made ${path}, with ${countOf(cells, "cell")}.${
    hasMarkers ? "" : ' The script has no "# %%" lines to split it at.'
  }`;
}
