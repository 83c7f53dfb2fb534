/** Merges by cell a notebook's file that git left in conflict. */
import { basename } from "node:path";
import { chunksToSave, parseFile } from "../backends/notebook_bytes.ts";
import { concat, decode, encode, sameBytes } from "../common/bytes.ts";
import { Failure } from "../common/failure.ts";
import { countOf } from "../common/quantities.ts";
import { showsConflict, splitAtMarkers } from "../common/versions/markers.ts";
import { mergeNotebooks, type MergeReport, type Versions } from "../common/versions/merge.ts";
import { beingSaved, type Files, requireNotebookFile } from "../live/files.ts";
import type { Git } from "./git.ts";

export interface Resolution extends MergeReport {
  /** If not, the file was a notebook already and is as it was. Its conflicts are those that its cells still show. */
  readonly isMerged: boolean;
}

type Stages = readonly (Uint8Array | undefined)[];

export function parseVersions(key: string, [base, ours, theirs]: Stages): Versions {
  return {
    base: base?.length ? parseFile(key, base) : undefined,
    ours: parseFile(key, ours!),
    theirs: parseFile(key, theirs!),
  };
}

/** git's own copies are exact. The sides in the file are for when it has none, or somebody has typed there since. */
function versionsOf(key: string, stages: Stages, sides: NonNullable<ReturnType<typeof splitAtMarkers>>): Versions {
  if (stages[1] && stages[2]) {
    const texts = stages.map((stage) => stage && decode(stage));
    const linesOf = (text = ""): string[] => text.split(/\r?\n/);
    const known = new Set(texts.flatMap(linesOf));
    if ([sides.ours, sides.theirs].flatMap(linesOf).every((line) => !line || known.has(line))) {
      // git may store a file with other line ends than it checks out.
      const asCheckedOut = (text?: string) => text === undefined ? undefined : encode(text.replace(/\r?\n/g, "\r\n"));
      return parseVersions(key, sides.ours.includes("\r\n") ? texts.map(asCheckedOut) : stages);
    }
  }
  try {
    const base = stages[0] ?? (sides.base === undefined ? undefined : encode(sides.base));
    return parseVersions(key, [base, encode(sides.ours), encode(sides.theirs)]);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const advice = stages[1]
      ? "It was edited after git marked it. Mend that edit, or drop it with `git checkout --merge` on the file."
      : "Redo the merge in git, so that git has both sides, and merge again before `git add`.";
    const reason = "the sides between its conflict markers are not notebooks. The file was left as it is.";
    throw new Failure("invalid_notebook", `Cannot merge ${JSON.stringify(basename(key))}: ${reason} ${advice}`, {
      forPerson: {
        en: "The two sides cannot be read from this file. It was left as it is.",
        zh: "无法从此文件中读出双方的版本，文件保持原样。",
        quote: advice,
      },
    });
  }
}

/** `git` works in the file's folder, and is missing for a file on a server. Nothing is staged: that is the user's step. */
export async function resolveFile(files: Files, key: string, git?: Git): Promise<Resolution> {
  requireNotebookFile(key, await files.stat(key));
  const [bytes, stages = []] = await Promise.all([files.read(key), git?.unmerged(basename(key))]);
  const sides = splitAtMarkers(new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes));
  // Where git takes notebooks for binary files, it leaves ours in place and marks nothing.
  const isOursUnmarked = stages[1] && stages[2] && sameBytes(bytes, stages[1]);
  if (!sides && !isOursUnmarked) {
    const conflicts = parseFile(key, bytes).cells
      .flatMap(({ source }, index) => showsConflict(source) ? { index, reason: "it still shows both texts" } : []);
    return { isMerged: false, conflicts, cleared: [] };
  }
  // Throws unless the file is UTF-8, where the lenient reading above would have changed its text.
  if (sides) decode(bytes);
  const { notebook, ...report } = mergeNotebooks(sides ? versionsOf(key, stages, sides) : parseVersions(key, stages));
  if (!await files.replace(key, bytes, concat(chunksToSave(notebook)))) throw beingSaved();
  return { isMerged: true, ...report };
}

/** The lines that tell of a merge's cells. `nameCell` is given an index. */
export function describeMerge(
  { conflicts, cleared }: MergeReport,
  nameCell = (at: number) => `cell [${at}]`,
): string[] {
  const lines = conflicts.map(({ index, reason }) =>
    `Conflict in ${index === undefined ? "the notebook's metadata" : nameCell(index)}: ${reason}.`
  );
  if (cleared.length === 0) return lines;
  return [...lines, `Outputs were cleared where both sides' edits were joined: ${cleared.map(nameCell).join(", ")}.`];
}

export function describeResolution(path: string, resolution: Resolution, nameCell?: (at: number) => string): string {
  const { isMerged, conflicts: { length } } = resolution;
  const state = length > 0 ? `, with ${countOf(length, "conflict")} left` : "";
  if (!isMerged && length === 0) return `${path} has no conflicts, and was left as it is.`;
  return [
    isMerged ? `Merged ${path} by cell${state}.` : `${path} is merged already${state}.`,
    ...describeMerge(resolution, nameCell),
    length > 0 ? "Edit those, and then `git add` the file." : "`git add` the file to mark it as resolved.",
  ].join("\n");
}
