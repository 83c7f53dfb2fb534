/** Writes files so that a reader, or a crash, finds them wholly old or wholly new. */
import { basename, dirname, join } from "node:path";
import { delay } from "../common/delay.ts";
import { Failure } from "../common/failure.ts";
import { digestOfPath } from "../common/notebook/digest.ts";
import { makeFolders } from "../system/umask.ts";
import { type Access, createEmpty, takeOverAccess } from "./access.ts";
import { type Chunks, syncFile, syncFolder, writeChunks } from "./blocks.ts";
import { findJournal, isMountPoint, journaledPaths, settleJournal, writeInPlace } from "./in_place.ts";
import { enter, settleAbandoned } from "./ledger.ts";
import { attempt } from "./lenient.ts";
import { type Lock, lockFileFor, tryLock, tryLockFile } from "./lock.ts";
import { despiteScanners } from "./scanners.ts";
import { exists, hasSignature, ifExists, isRefusal, removeIfExists } from "./stat.ts";

const WINDOWS = Deno.build.os === "windows";
const LOCK_PATIENCE_MS = 20_000;
const CLOSE_DELAY_MS = 2;

const replaced = new WeakSet<Deno.FsFile>();

export interface LockedFile {
  readonly path: string;
  /** Of no use once the file has been replaced. */
  readonly file: Deno.FsFile;
  readonly info: Deno.FileInfo;
  readonly lock: Lock;
}

/**
 * Runs `work` while other notebench processes, and any program that uses `flock`, are kept from the file. What a killed
 * save left of it is mended first.
 */
export async function withLock<T>(
  path: string,
  work: (locked: LockedFile) => T | Promise<T>,
  options: Deno.OpenOptions = {},
): Promise<T> {
  const deadline = Date.now() + LOCK_PATIENCE_MS;
  while (Date.now() < deadline) {
    const file = await despiteScanners(() => Deno.openSync(path, { read: true, write: true, ...options }));
    let lock: Lock | undefined;
    try {
      // Listed before it is made, or a kill in between would leave a lock file that nobody looks for.
      if (WINDOWS) enter({ path });
      // Windows' own lock would make git or an editor fail to read the file.
      lock = WINDOWS ? tryLockFile(path) : tryLock(path, file);
      if (lock?.isLockFile) enter({ path });
      const info = lock && file.statSync();
      // The last holder may have put another file at this path since it was opened.
      if (lock && info && hasSignature(path, info)) {
        const journal = findJournal(path);
        if (!journal) return await work({ path, file, info, lock });
        await settleJournal(journal, file);
      }
    } finally {
      // Closing a file that has been replaced frees its blocks, which nobody should wait for. It may be closed already.
      if (replaced.has(file)) Deno.unrefTimer(setTimeout(() => file[Symbol.dispose](), CLOSE_DELAY_MS));
      else file[Symbol.dispose]();
      lock?.release();
    }
    await delay(1 + Math.random() * 4);
  }
  throw new Failure("locked", `Another program holds a lock on "${basename(path)}". Try again when it has finished.`);
}

/** Waits for a save in place that is under way, or takes back one that was killed. */
export async function settleSave(path: string): Promise<void> {
  if (findJournal(path)) await withLock(path, () => {});
}

/** As `swapLocked`, and the change then outlasts a power cut. */
export async function replaceLocked(...args: Parameters<typeof swapLocked>): Promise<boolean> {
  const isReplaced = await swapLocked(...args) !== undefined;
  if (isReplaced) await syncFolder(dirname(args[0].path));
  return isReplaced;
}

/**
 * Gives a locked file new content, and keeps who may use it. Gives the facts of the file as it was written. Does
 * nothing and gives undefined if `precondition`, which runs beside the write, turns out false, or if a program that
 * takes no lock touched the file meanwhile. Syncing the folder is left to the caller.
 */
export async function swapLocked(
  locked: LockedFile,
  chunks: Chunks,
  precondition: Promise<boolean> = Promise.resolve(true),
): Promise<Deno.FileInfo | undefined> {
  const { path, file, info, lock } = locked;
  const temporary = temporaryFor(path);
  const isUntouched = (): boolean => hasSignature(path, info) && lock.isHeld();
  const replace = (): Deno.FileInfo | undefined => {
    const facts = Deno.statSync(temporary);
    if (!isUntouched()) return undefined;
    Deno.renameSync(temporary, path);
    replaced.add(file);
    return facts;
  };
  enter({ path });
  const [written, allowed] = await Promise.allSettled([writeTemporary(locked, chunks), precondition]);
  try {
    if (written.status === "rejected") throw written.reason;
    if (allowed.status === "rejected") throw allowed.reason;
    if (!allowed.value) return undefined;
    // Many drives on Windows cannot replace a file that is open.
    if (lock.isLockFile) file.close();
    try {
      if (written.value) return await despiteScanners(replace);
    } catch (error) {
      // A mount point cannot be replaced, nor another user's file in a sticky folder, nor one that Windows has open.
      if (!isRefusal(error)) throw error;
    }
  } finally {
    // With the lock, the name has passed to another process.
    if (!replaced.has(file) && (!lock.isLockFile || lock.isHeld())) attempt(() => Deno.removeSync(temporary));
  }
  using reopened = lock.isLockFile ? Deno.openSync(path, { read: true, write: true }) : undefined;
  const target = reopened ?? file;
  return await writeInPlace(path, target, chunks, isUntouched) ? target.statSync() : undefined;
}

/** One name for each file: the lock makes that safe, and the next save clears up after one that was killed. */
export function temporaryFor(path: string): string {
  return join(dirname(path), `.notebench-${digestOfPath(basename(path))}.tmp`);
}

/**
 * Takes back the saves in place of processes that were killed as they wrote. Also removes their temporary files, lock
 * files, and the empty files that claim a path.
 */
export async function clearUpAfterKills(): Promise<void> {
  await Promise.allSettled(journaledPaths().map(settleSave));
  await settleAbandoned(async ({ path, isClaimed }) => {
    const leftovers = [temporaryFor(path), lockFileFor(path)];
    const isOnlyClaimed = (): boolean => isClaimed === true && isEmpty(path);
    if (!leftovers.some(exists) && !isOnlyClaimed()) return;
    if (!exists(path)) return leftovers.forEach(removeIfExists);
    // A process that is alive may be using the same name.
    await withLock(path, () => {
      removeIfExists(temporaryFor(path));
      if (isOnlyClaimed()) removeIfExists(path);
    });
  });
}

/** Gives false if no new file can stand in for this one. */
async function writeTemporary({ path, info }: LockedFile, chunks: Chunks): Promise<boolean> {
  const temporary = temporaryFor(path);
  const create = (): Deno.FsFile => Deno.openSync(temporary, { write: true, createNew: true, mode: 0o600 });
  let created: Deno.FsFile;
  try {
    created = create();
  } catch (error) {
    // Docker makes the folder round a mounted file, and makes it root's.
    if (isRefusal(error) && isMountPoint(path)) return false;
    if (!(error instanceof Deno.errors.AlreadyExists)) throw error;
    Deno.removeSync(temporary);
    created = create();
  }
  using file = created;
  if (!takeOverAccess(path, info, temporary)) return false;
  await writeChunks(file, chunks);
  await syncFile(file);
  return true;
}

/**
 * Takes a path that must be free, making its folders, and has `fill` put the real file there. Claiming it with an empty
 * file is the one way to rule out overwriting that every file system supports. Gives false if the path was taken.
 */
export async function claimPath(
  path: string,
  fill: () => Promise<unknown>,
  access?: Access,
  umask?: number,
): Promise<boolean> {
  makeFolders(dirname(path), umask);
  if (exists(path)) return false;
  let isOurs = false;
  enter({ path, isClaimed: true });
  try {
    createEmpty(path, access, umask);
    isOurs = true;
    await fill();
    return true;
  } catch (error) {
    if (!isOurs && error instanceof Deno.errors.AlreadyExists) return false;
    if (isOurs && isEmpty(path)) Deno.removeSync(path);
    throw error;
  } finally {
    enter({ path, isClaimed: false });
  }
}

function isEmpty(path: string): boolean {
  return ifExists(() => Deno.lstatSync(path))?.size === 0;
}

/** Writes a new file. Gives false, having written nothing, if the path is taken. */
export function createFile(path: string, chunks: Chunks, access?: Access, umask?: number): Promise<boolean> {
  // Whoever wrote to the empty file first, taking it for a new one, has the better right to it.
  const fill = (): Promise<unknown> =>
    withLock(path, (locked) => locked.info.size === 0 && replaceLocked(locked, chunks));
  return claimPath(path, fill, access, umask);
}

/** A file that is there keeps its own access. */
export async function createOrReplaceFile(
  path: string,
  chunks: Chunks,
  access?: Access,
  umask?: number,
): Promise<void> {
  if (await createFile(path, chunks, access, umask)) return;
  while (!await withLock(path, (locked) => replaceLocked(locked, chunks)));
}
