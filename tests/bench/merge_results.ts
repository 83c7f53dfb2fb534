/** Merges generated pairs of branches with notebench and with nbdime, and counts how the results compare. */
import * as fc from "fast-check";
import { join } from "node:path";
import { concat, encode } from "../../server/common/bytes.ts";
import { parseNotebook } from "../../server/common/notebook/parse.ts";
import { mergeNotebooks } from "../../server/common/versions/merge.ts";
import { branchings, versionsOf } from "../support/branches.ts";
import { type Environment, runToEnd } from "./environment.ts";
import { gitPeer } from "./git_peers.ts";
import { savedCells } from "./notebooks.ts";
import { table } from "./report.ts";

const CASES = { seed: 20, numRuns: 300 };

/** One process for all, with the defaults of `nbmerge`. */
const NBDIME = `
import json, logging, sys, nbformat
from nbdime.merging import merge_notebooks
from nbdime.nbmergeapp import _build_arg_parser
logging.disable()
args = _build_arg_parser().parse_args(["base", "ours", "theirs"])
conflicts = []
for case in range(int(sys.argv[1])):
    try:
        merged, decisions = merge_notebooks(*(nbformat.read(f"{case}-{side}.ipynb", 4) for side in range(3)), args)
        json.dump(merged, open(f"{case}-nbdime.ipynb", "w"))
        conflicts.append(any(decision.conflict for decision in decisions))
    except Exception:
        conflicts.append(None)
print(json.dumps(conflicts))
`;

const MEASURES = [
  "Merged with no conflict",
  "Reported a conflict",
  "Failed with an error",
  "Lost a line that a side wrote",
  "Reported no conflict, yet kept a line that a side removed, or one twice",
  "Reported no conflict, yet left an output under another source",
];

function measuresOf(path: string, hasConflict: boolean | null, versions: { lines: string[] }[][]): boolean[] {
  if (hasConflict === null) return [false, false, true];
  const cells = savedCells(path);
  const lines = cells.flatMap(({ source }) => source.split("\n"));
  const [old, ...sides] = versions.map((cells) => new Set(cells.flatMap(({ lines }) => lines)));
  const merged = new Set(lines);
  return [
    !hasConflict,
    hasConflict,
    false,
    sides.some((side) => !side.difference(old).isSubsetOf(merged)),
    !hasConflict && (merged.size < lines.length || sides.some((side) => !old.difference(side).isDisjointFrom(merged))),
    !hasConflict &&
    cells.some(({ source, output }) => output && !output.startsWith(`${source.replaceAll("\n", ";")} by `)),
  ];
}

export async function mergeResultsTable(environment: Environment): Promise<string> {
  const root = environment.newFolder();
  const cases = (await fc.sample(branchings, CASES)).map((branching, at) => {
    const { cells, files } = versionsOf(branching);
    files.forEach((text: string, side: number) => Deno.writeTextFileSync(join(root, `${at}-${side}.ipynb`), text));
    const [base, ours, theirs] = files.map((text: string) => parseNotebook(encode(text)));
    const { notebook, conflicts } = mergeNotebooks({ base, ours, theirs });
    const path = join(root, `${at}-notebench.ipynb`);
    Deno.writeFileSync(path, concat(notebook.chunks()));
    return { cells, path, own: measuresOf(path, conflicts.length > 0, cells) };
  });
  const conflicts = JSON.parse(
    await runToEnd(environment, [await gitPeer("python"), "-c", NBDIME, `${cases.length}`], root),
  );
  const results = cases.map(({ cells, path, own }, at) => {
    const peerPath = join(root, `${at}-nbdime.ipynb`);
    const [sources, peerSources] = [path, peerPath].map((one) =>
      savedCells(one).map(({ source }) => source).join("\0")
    );
    return { own, peer: measuresOf(peerPath, conflicts[at], cells), isSame: sources === peerSources };
  });
  const bothClean = results.filter(({ own, peer }) => own[0] && peer[0]);
  const counts = MEASURES.map((title, at) => [
    title,
    ...(["own", "peer"] as const).map((side) => String(results.filter((result) => result[side][at]).length)),
  ]);
  return `${table([`Of ${cases.length} merges`, "notebench", "nbdime"], counts)}\n\nNeither reported a conflict in ` +
    `${bothClean.length}, and ${bothClean.filter(({ isSame }) => isSame).length} of those have the same sources.`;
}
