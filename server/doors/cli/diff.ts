/** `notebench diff [REVISION] [NB...]` and `notebench diff A.ipynb B.ipynb`. */
import { basename, dirname, join, relative, resolve } from "node:path";
import { parseFile } from "../../backends/notebook_bytes.ts";
import { Failure } from "../../common/failure.ts";
import type { Notebook } from "../../common/notebook/notebook.ts";
import { diffNotebooks } from "../../common/versions/diff.ts";
import { isEmptyDiff } from "../../common/versions/diff_text.ts";
import { exists } from "../../files/stat.ts";
import { diffWithCommit } from "../../git/compare.ts";
import { Git } from "../../git/git.ts";
import { isNotebookName } from "../../live/files.ts";
import { locateNotebook } from "./local_notebook.ts";
import { chosenRoot, type SharedOptions } from "./options.ts";
import { printable, printDiff } from "./print_diff.ts";

interface Target {
  readonly git: Git;
  /** From git's folder. */
  readonly name: string;
  readonly path: string;
  readonly shown: string;
}

async function read(path: string): Promise<Notebook> {
  return parseFile(path, await Deno.readFile(path));
}

/** The tracked notebooks that git cannot tell to be unchanged: all the repository's, or those in a root that was given. */
async function touchedNotebooks(revision: string, root?: string): Promise<Target[]> {
  const folder = root ?? await new Git(".").line("rev-parse", "--show-toplevel");
  const git = new Git(folder);
  const listing = [
    "diff-index",
    "--name-only",
    "--relative",
    "-z",
    await git.commit(revision),
    "--",
    ":(icase)*.ipynb",
  ];
  return [...new Set(await git.fields(listing))]
    .map((name) => ({ git, name, path: join(folder, name), shown: relative(".", resolve(folder, name)) }))
    // What a link leads to is compared under its own name.
    .filter(({ path }) => !exists(path) || !Deno.lstatSync(path).isSymlink);
}

export async function diffCommand(given: readonly string[], options: SharedOptions): Promise<number> {
  const locate = (name: string): string => locateNotebook(name, options, "diff").path;
  if (given.length === 2 && given.every(isNotebookName)) {
    const [before, after] = await Promise.all(given.map(locate).map(read));
    printDiff(`${given[1]} against ${given[0]}`, await diffNotebooks(before, after));
    return 0;
  }
  const [revision, ...names] = given.length === 0 || isNotebookName(given[0]) ? ["HEAD", ...given] : given;
  const targets = names.length === 0 ? await touchedNotebooks(revision, chosenRoot(options)) : names.map((shown) => {
    const path = locate(shown);
    return { git: new Git(dirname(path)), name: basename(path), path, shown };
  });
  const commits = new Map<Git, string>();
  let [status, printed] = [0, 0];
  for (const { git, name, path, shown } of targets) {
    if (!commits.has(git)) commits.set(git, await git.commit(revision));
    try {
      const isThere = exists(path);
      const diff = await diffWithCommit(
        git,
        commits.get(git)!,
        name,
        async () => isThere ? await read(path) : undefined,
      );
      if (names.length === 0 && isThere && !diff.isNew && isEmptyDiff(diff)) continue;
      printDiff(`${shown}${diff.isNew ? " (new)" : isThere ? "" : " (deleted)"} against ${revision}`, diff);
      printed++;
    } catch (error) {
      // One broken notebook does not hide the changes in the others.
      if (!(error instanceof Failure)) throw error;
      console.error(printable(`notebench: ${error}`));
      status = 1;
    }
  }
  if (printed === 0 && status === 0) console.log(`No notebook differs from ${revision}.`);
  return status;
}
