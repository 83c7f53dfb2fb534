/** Compares a notebook with what git has of it. */
import { parseFile } from "../backends/notebook_bytes.ts";
import type { Notebook } from "../common/notebook/notebook.ts";
import { diffNotebooks, type NotebookDiff } from "../common/versions/diff.ts";
import { strippedFile } from "../common/versions/strip.ts";
import { type Git, STRIP_FILTERS } from "./git.ts";

export interface RevisionDiff extends NotebookDiff {
  /** The revision has no such file. */
  readonly isNew: boolean;
}

/** Where commits hold no outputs, every output of the working file would count as a change. */
export function diffStripped(name: string, before?: Notebook, after?: Notebook): Promise<NotebookDiff> {
  const [old, now] = [before, after].map((notebook) => {
    if (!notebook) return undefined;
    // The cells keep their handles, by which a caller finds them.
    return parseFile(name, strippedFile(notebook), notebook);
  });
  return diffNotebooks(old, now);
}

/** `name` is from git's folder. `read` gives the notebook as it is now, and is called while git works. */
export async function diffWithCommit(
  git: Git,
  commit: string,
  name: string,
  read: () => Promise<Notebook | undefined>,
): Promise<RevisionDiff> {
  const [stored, [filter], now] = await Promise.all([git.stored(commit, name), git.filtersOf([name]), read()]);
  const old = stored && parseFile(`${name} in ${commit.slice(0, 7)}`, stored);
  const isStripped = filter !== undefined && STRIP_FILTERS.includes(filter);
  return { ...await (isStripped ? diffStripped(name, old, now) : diffNotebooks(old, now)), isNew: !stored };
}
