/** Merges by cell a notebook's file that git left in conflict. */
import { basename } from "node:path";
import { chunksToSave, parseFile } from "../backends/notebook_bytes.ts";
import { concat, decode, encode } from "../common/bytes.ts";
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

const lenient = new TextDecoder("utf-8", { ignoreBOM: true });
const linesOf = (bytes?: Uint8Array): string[] => lenient.decode(bytes).split(/\r?\n/).filter(Boolean);
const haveSameLines = (a?: Uint8Array, b?: Uint8Array): boolean => linesOf(a).join("\n") === linesOf(b).join("\n");

/** git may store a file with other line ends than it checks out. */
function asCheckedOut(stages: Stages, file: Uint8Array): Stages {
  if (file[file.indexOf(0x0a) - 1] !== 0x0d) return stages;
  return stages.map((stage) => stage && encode(decode(stage).replace(/\r?\n/g, "\r\n")));
}

/** Where git has no copy with these markers, only a line that no version has can tell. */
function isEditedSinceMarked(file: Uint8Array, stages: Stages, left?: Uint8Array): boolean {
  const lines = linesOf(file);
  const closing = lines.find((line) => line.startsWith(">>>>>>>"));
  if (closing && linesOf(left).includes(closing)) return !haveSameLines(file, left);
  const known = new Set(stages.flatMap(linesOf));
  return lines.some((line) => !known.has(line) && !splitAtMarkers(line));
}

/** For when git has no copies of its own, or somebody has edited the file since. */
function versionsIn(key: string, stages: Stages, sides: NonNullable<ReturnType<typeof splitAtMarkers>>): Versions {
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

function deletedByOneSide(name: string): Failure {
  const advice = "Keep it with `git add`, or delete it with `git rm`.";
  return new Failure("invalid_arguments", `One side deleted ${JSON.stringify(name)}, and one changed it. ${advice}`, {
    forPerson: {
      en: "One side deleted this file, and one changed it.",
      zh: "一方删除了此文件，另一方修改了它。",
      quote: advice,
    },
  });
}

/** `git` works in the file's folder, and is missing for a file on a server. Nothing is staged: that is the user's step. */
export async function resolveFile(files: Files, key: string, git?: Git): Promise<Resolution> {
  requireNotebookFile(key, await files.stat(key));
  const name = basename(key);
  const [bytes, stages = [], left] = await Promise.all([files.read(key), git?.unmerged(name), git?.asLeft(name)]);
  const hasBoth = stages[1] && stages[2];
  const sides = splitAtMarkers(lenient.decode(bytes));
  let versions: Versions;
  if (sides) {
    // Throws unless the file is UTF-8, where the lenient reading above would have changed its text.
    decode(bytes);
    versions = hasBoth && !isEditedSinceMarked(bytes, stages, left)
      ? parseVersions(key, asCheckedOut(stages, bytes))
      : versionsIn(key, stages, sides);
  } else {
    if (stages[0] && !hasBoth) throw deletedByOneSide(name);
    const conflicts = parseFile(key, bytes).cells
      .flatMap(({ source }, index) => showsConflict(source) ? { index, reason: "it still shows both texts" } : []);
    // Where git takes notebooks for binary files, or a driver fails, it leaves ours in place and marks nothing.
    const isUnmarked = hasBoth && haveSameLines(left ?? bytes, stages[1]);
    if (!isUnmarked || conflicts.length > 0) return { isMerged: false, conflicts, cleared: [] };
    versions = parseVersions(key, asCheckedOut(stages, bytes).with(1, bytes));
  }
  const { notebook, ...report } = mergeNotebooks(versions);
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
