/** `notebench git`: installing the drivers, and the drivers themselves, which git calls. */
import { chunksToSave, parseFile } from "../../backends/notebook_bytes.ts";
import { concat, encode } from "../../common/bytes.ts";
import { Failure } from "../../common/failure.ts";
import { readCellSource } from "../../common/notebook/read_cell.ts";
import { diffNotebooks } from "../../common/versions/diff.ts";
import { mergeNotebooks } from "../../common/versions/merge.ts";
import { strippedFile } from "../../common/versions/strip.ts";
import { diffStripped } from "../../git/compare.ts";
import { Git } from "../../git/git.ts";
import { Drivers } from "../../git/install.ts";
import { describeMerge, parseVersions } from "../../git/resolve.ts";
import { selfCommand } from "../../system/self.ts";
import { chosenRoot, type SharedOptions, usage } from "./options.ts";
import { printable, printDiff, writeOut } from "./print_diff.ts";

type Options = SharedOptions & { readonly strip?: boolean };

/** What git gives a diff driver for a side that has no file, on every system. */
const NO_FILE = "/dev/null";

async function install(options: Options): Promise<number> {
  const drivers = await Drivers.of(chosenRoot(options) ?? ".");
  // Installing again, as after moving the program, must not let outputs into commits.
  const strips = options.strip || drivers.strips;
  await drivers.install(selfCommand(), strips);
  console.log(`In ${drivers.top}, git now diffs and merges notebooks by cell.`);
  if (strips) {
    console.log("Outputs stay in your files, and out of commits.");
    console.log("When git rewrites a notebook, as in a checkout, pull or stash, its outputs are gone.");
    console.log("Notebooks that were committed with outputs count as changed until you add and commit them.");
  }
  console.log("`notebench git uninstall` undoes this.");
  return 0;
}

async function uninstall(options: Options): Promise<number> {
  const drivers = await Drivers.of(chosenRoot(options) ?? ".");
  await drivers.uninstall();
  console.log(`In ${drivers.top}, git no longer uses notebench.`);
  return 0;
}

/** Gives undefined, having said why, where a side is no notebook. git's way with text is then the best there is. */
function unlessBroken<T>(parse: () => T): T | undefined {
  try {
    return parse();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    console.error(printable(`notebench: ${error.message.split(". ")[0]}. It is taken as text.`));
  }
}

/** The arguments are those of GIT_EXTERNAL_DIFF. A file in conflict comes with its path alone. */
async function diffDriver([path, oldFile, , , newFile, , , newPath = path]: string[], strips = false): Promise<number> {
  if (oldFile === undefined) {
    writeOut(encode(printable(`${path} is in conflict.\n`)));
    return 0;
  }
  const sides = unlessBroken(() =>
    [oldFile, newFile].map((file) => file === NO_FILE ? undefined : parseFile(path, Deno.readFileSync(file)))
  );
  if (!sides) {
    writeOut((await new Git(".").attempt(["diff", "--no-index", "--no-ext-diff", "--", oldFile, newFile])).stdout);
    return 0;
  }
  const [before, after] = sides;
  // git hands over the working file itself, not what its filter makes of it.
  const isUnfiltered = strips && (newFile === newPath || oldFile === path);
  const name = newPath === path ? path : `${path} → ${newPath}`;
  printDiff(
    name + (before ? after ? "" : " (deleted)" : " (new)") + (isUnfiltered ? ", outputs aside" : ""),
    await (isUnfiltered ? diffStripped(path, before, after) : diffNotebooks(before, after)),
  );
  return 0;
}

/** Leaves the result in our file, which is a temporary one of git's. */
async function mergeDriver([base, ours, theirs, path = ours]: string[]): Promise<number> {
  const versions = unlessBroken(() => parseVersions(path, [base, ours, theirs].map((file) => Deno.readFileSync(file))));
  if (!versions) {
    const labels = ["-L", "ours", "-L", "base", "-L", "theirs"];
    return (await new Git(".").attempt(["merge-file", ...labels, "--", ours, base, theirs])).success ? 0 : 1;
  }
  const merged = mergeNotebooks(versions);
  Deno.writeFileSync(ours, concat(chunksToSave(merged.notebook)));
  for (const line of describeMerge(merged)) console.error(printable(`${path}: ${line}`));
  return merged.conflicts.length > 0 ? 1 : 0;
}

/** Reads into one growing buffer, where a stream would make an object for each of the pipe's small pieces. */
function readInput(): Uint8Array {
  let [bytes, length] = [new Uint8Array(1 << 20), 0];
  for (let count; (count = Deno.stdin.readSync(bytes.subarray(length))) !== null;) {
    length += count;
    if (length === bytes.length) bytes = new Uint8Array(bytes.buffer.transfer(4 * length));
  }
  return bytes.subarray(0, length);
}

function strip(path = "standard input"): number {
  const bytes = readInput();
  if (bytes.length > 0) writeOut(strippedFile(parseFile(path, bytes, undefined, readCellSource)));
  return 0;
}

export function gitCommand([action, ...rest]: string[], options: Options): number | Promise<number> {
  if (action === "install" && rest.length === 0) return install(options);
  if (action === "uninstall" && rest.length === 0) return uninstall(options);
  if (action === "diff-driver" && [1, 7, 9].includes(rest.length)) return diffDriver(rest, options.strip);
  if (action === "merge-driver" && [3, 4].includes(rest.length)) return mergeDriver(rest);
  if (action === "strip" && rest.length <= 1) return strip(rest[0]);
  throw usage("`notebench git` takes install or uninstall, and no path.");
}
