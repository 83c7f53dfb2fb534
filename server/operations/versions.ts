/** A notebook beside its other versions: `notebook_history`'s `against`, and `manage_notebook`'s `merge`. */
import { basename, dirname } from "node:path";
import { DiskFiles } from "../backends/disk/disk_files.ts";
import { type Call, notebookAt } from "../clients/call.ts";
import { Failure } from "../common/failure.ts";
import { clipWithNote, fairShare, fitEnds, keepEnds } from "../common/outputs/budget.ts";
import { countOf } from "../common/quantities.ts";
import { diffNotebooks, type NotebookDiff, type VersionDiff } from "../common/versions/diff.ts";
import { diffLines, diffSummary, whatDiffers } from "../common/versions/diff_text.ts";
import type { Conflict } from "../common/versions/merge.ts";
import { diffWithCommit } from "../git/compare.ts";
import { Git } from "../git/git.ts";
import { describeResolution, resolveFile } from "../git/resolve.ts";
import { isNotebookName } from "../live/files.ts";
import type { LiveNotebook } from "../live/live_notebook.ts";
import { filesOf } from "../live/source.ts";
import type { Reply } from "./replies/reply.ts";

/** The characters of figures that one answer carries. A page asks again after each change. */
const FIGURE_BUDGET = 20_000_000;
/** What a cell takes of a reply: its heading, and the least of its diff that is worth showing. */
const HEADING_SIZE = 150, LEAST_SHARE = 250;

export interface Compared extends NotebookDiff {
  readonly against: string;
  /** The revision has no such file. */
  readonly isNew?: boolean;
}

export interface Merged {
  readonly isMerged: boolean;
  readonly conflicts: readonly (Conflict & { readonly cellId?: string })[];
  readonly summary: string;
}

function gitFor({ source, path }: LiveNotebook, { client }: Call): Git | undefined {
  return source.files instanceof DiskFiles ? new Git(dirname(path), client.grant.env) : undefined;
}

async function savedState(notebook: LiveNotebook): ReturnType<LiveNotebook["sync"]["read"]> {
  await notebook.saver.flush();
  return await notebook.sync.read();
}

async function diffAgainst(call: Call, path: string, against: string): Promise<Omit<Compared, "against">> {
  const notebook = notebookAt(call, path);
  if (isNotebookName(against)) {
    return await diffNotebooks(await savedState(notebookAt(call, against)), await savedState(notebook));
  }
  call.client.requireWrite("read git's revisions, which hold text that was removed");
  const git = gitFor(notebook, call);
  if (!git) {
    throw new Failure("invalid_arguments", "git reaches only the files in the root. Compare with another notebook.", {
      forPerson: {
        en: "git cannot reach this notebook. Name another notebook.",
        zh: "git 无法访问此笔记本，请指定另一个笔记本。",
      },
    });
  }
  return await diffWithCommit(git, await git.commit(against), basename(notebook.path), () => savedState(notebook));
}

export async function compareVersions(call: Call, path: string, against: string): Promise<Compared> {
  const diff = await diffAgainst(call, path, against);
  let room = FIGURE_BUDGET;
  const withinBudget = (cell: VersionDiff): VersionDiff =>
    cell.figures && (room < 0 || (room -= JSON.stringify(cell.figures).length) < 0)
      ? { ...cell, figures: undefined }
      : cell;
  return { ...diff, against, cells: diff.cells.map(withinBudget) };
}

export function presentCompared(reply: Reply, compared: Compared, path: string): void {
  const { against, isNew, cells: all } = compared;
  reply.add(`${path}${isNew ? " (new)" : ""} against ${against}: ${diffSummary(compared)}.`);
  const metadata = compared.metadata && clipWithNote(compared.metadata, 1_000, () => "`notebench diff` shows all");
  if (metadata) reply.add(`@@ notebook metadata @@\n${metadata}`);
  const texts = all.map(diffLines);
  const { head, tail } = fitEnds(texts.map(({ length }) => HEADING_SIZE + Math.min(length, LEAST_SHARE)), reply.room);
  const shown = keepEnds([...all.keys()], { head, tail });
  const share = fairShare(shown.map((at) => texts[at].length), reply.room - HEADING_SIZE * shown.length);
  const cells = shown.map((at) => {
    const { index, cellId, cellType: type } = all[at];
    const diff = clipWithNote(texts[at], share, () => "`notebench diff` shows all");
    return { index, cellId, type, parts: whatDiffers(all[at]), diff };
  });
  const moreCells = all.length - cells.length;
  for (const [at, { index, cellId, type, parts, diff }] of cells.entries()) {
    if (at === head && moreCells > 0) reply.add(`\n[… ${countOf(moreCells, "cell")} omitted …]`);
    reply.addSource(`\n[${index}] ${type} id=${cellId} ${parts}${diff && `\n${diff}`}`);
  }
  reply.json = { against, isNew, metadata, cells, moreCells };
}

export async function mergeFile(notebook: LiveNotebook, call: Call): Promise<Merged> {
  const { sync, source, path } = notebook;
  const resolution = await sync.exclusively(() => resolveFile(filesOf(source), path, gitFor(notebook, call)));
  const { cells } = await sync.read();
  const nameCell = (index: number): string => `[${index}] id=${cells[index]?.id}`;
  return {
    isMerged: resolution.isMerged,
    conflicts: resolution.conflicts.map((conflict) => ({ ...conflict, cellId: cells[conflict.index ?? -1]?.id })),
    summary: describeResolution(call.client.show(path), resolution, nameCell),
  };
}
