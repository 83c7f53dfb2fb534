/**
 * Writes over a file that cannot be replaced, such as a bind mount. Its old and new content go into a journal first, so
 * that a write that fails or is killed half way can be recognised and taken back.
 */
import { join } from "node:path";
import { concat, decode, encode, sameBytes } from "../common/bytes.ts";
import { digestOfPath } from "../common/notebook/digest.ts";
import { dataPath, makePrivateFolder, runtimeFolder } from "../system/home.ts";
import { type Chunks, fill, syncFile, syncFolder, writeChunks } from "./blocks.ts";
import { attempt, namesIn } from "./lenient.ts";
import { commonBytes } from "./same_bytes.ts";
import { removeIfExists } from "./stat.ts";

interface Journal {
  readonly path: string;
  readonly before: Uint8Array;
  readonly after: Uint8Array;
}

let folders: string[] | undefined;

/** The file's own folder may be read-only. So may the home folder of a container's user, hence the second. */
function journalFolders(): string[] {
  return folders ??= [dataPath("saves"), ...attempt(() => [join(runtimeFolder(), "saves")]) ?? []];
}

const journalName = (path: string): string => digestOfPath(path, 20);

/** The journal of a write to this file that is under way or was cut short. */
export function findJournal(path: string): string | undefined {
  const name = journalName(path);
  return journalFolders().map((folder) => join(folder, name)).find((journal) => attempt(() => Deno.lstatSync(journal)));
}

/** The files that have a journal. One that was never complete is left to the next write of its file. */
export function journaledPaths(): string[] {
  return journalFolders().flatMap((folder) =>
    namesIn(folder).flatMap((name) => attempt(() => readJournal(join(folder, name)).path) ?? [])
  );
}

async function writeJournal({ path, before, after }: Journal): Promise<string> {
  const header = encode(`${JSON.stringify({ path, before: before.length, after: after.length })}\n`);
  let failure: unknown;
  for (const folder of journalFolders()) {
    const journal = join(folder, journalName(path));
    try {
      makePrivateFolder(folder);
      using file = Deno.openSync(journal, { write: true, create: true, truncate: true, mode: 0o600 });
      await writeChunks(file, [header, before, after]);
      await syncFile(file);
      await syncFolder(folder);
      return journal;
    } catch (error) {
      attempt(() => Deno.removeSync(journal));
      failure ??= error;
    }
  }
  throw failure;
}

/** One that was cut short has no content, since the file was not touched under it. */
function readJournal(journal: string): Journal {
  const bytes = Deno.readFileSync(journal);
  const start = bytes.indexOf(0x0a) + 1;
  const { path, before, after } = JSON.parse(decode(bytes.subarray(0, start)));
  const content = bytes.subarray(bytes.length === start + before + after ? start : bytes.length);
  return { path, before: content.subarray(0, before), after: content.subarray(before) };
}

function readAll(file: Deno.FsFile): Promise<Uint8Array> {
  file.seekSync(0, Deno.SeekMode.Start);
  return fill(file, new Uint8Array(file.statSync().size));
}

/** Writes what differs, and yields to nothing on the way, so that the file is a mixture for as short a time as can be. */
async function overwrite(file: Deno.FsFile, now: Uint8Array, wanted: Uint8Array): Promise<void> {
  const { prefix, suffix } = commonBytes(now, wanted);
  const end = wanted.length - (now.length === wanted.length ? suffix : 0);
  file.seekSync(prefix, Deno.SeekMode.Start);
  for (let at = prefix; at < end;) at += file.writeSync(wanted.subarray(at, end));
  if (wanted.length < now.length) file.truncateSync(wanted.length);
  await syncFile(file);
}

/** Whether this is part old and part new. Anything else is whole, or was written by another program since. */
function isTorn(now: Uint8Array, { before, after }: Journal): boolean {
  if (now.length < Math.min(before.length, after.length) || sameBytes(now, before) || sameBytes(now, after)) {
    return false;
  }
  // A power cut can leave zeros where a file was growing.
  const isGap = (byte: number, at: number): boolean => byte === 0 && at >= before.length && at < after.length;
  return now.every((byte, at) => byte === before[at] || byte === after[at] || isGap(byte, at));
}

/** Puts the old content back if a write left the file torn. The caller holds the file's lock. */
export async function settleJournal(journal: string, file: Deno.FsFile): Promise<void> {
  let written: Journal | undefined;
  try {
    written = readJournal(journal);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
  }
  const now = await readAll(file);
  if (written && isTorn(now, written)) await overwrite(file, now, written.before);
  file.seekSync(0, Deno.SeekMode.Start);
  removeIfExists(journal);
}

/** The caller holds the file's lock. Gives false, having written nothing, if `mayWrite` does at the last moment. */
export async function writeInPlace(
  path: string,
  file: Deno.FsFile,
  chunks: Chunks,
  mayWrite: () => boolean,
): Promise<boolean> {
  const [before, after] = [await readAll(file), concat(chunks)];
  const journal = await writeJournal({ path, before, after });
  const isAllowed = mayWrite();
  try {
    if (isAllowed) await overwrite(file, before, after);
  } catch (error) {
    await settleJournal(journal, file);
    throw error;
  }
  removeIfExists(journal);
  return isAllowed;
}

export function isMountPoint(path: string): boolean {
  const escaped = path.replace(
    /[ \t\n\\]/g,
    (character) => `\\${character.charCodeAt(0).toString(8).padStart(3, "0")}`,
  );
  const mounts = attempt(() => Deno.readTextFileSync("/proc/self/mountinfo")) ?? "";
  return mounts.split("\n").some((line) => line.split(" ")[4] === escaped);
}
