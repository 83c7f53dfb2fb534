/** Writes files so that a reader, or a crash, finds them wholly old or wholly new. */
import { basename, dirname, join } from "node:path";
import { delay } from "../common/delay.ts";
import { Failure } from "../common/failure.ts";
import { digest } from "../common/notebook/digest.ts";
import { type Chunks, writeChunks } from "./blocks.ts";
import { enter, settleAbandoned } from "./ledger.ts";
import { exists, hasSignature, ifExists, removeIfExists } from "./stat.ts";

const LOCK_PATIENCE_MS = 20_000;
const CLOSE_DELAY_MS = 2;

export interface LockedFile {
  readonly path: string;
  readonly file: Deno.FsFile;
  readonly info: Deno.FileInfo;
}

/**
 * Runs `work` while other notebench processes, and any program that uses `flock`, are kept from the file. The lock is
 * on the file itself, so it needs no agreed place and leaves nothing behind.
 */
export async function withLock<T>(
  path: string,
  work: (locked: LockedFile) => T | Promise<T>,
  options: Deno.OpenOptions = {},
): Promise<T> {
  const deadline = Date.now() + LOCK_PATIENCE_MS;
  while (Date.now() < deadline) {
    const file = Deno.openSync(path, { read: true, write: true, ...options });
    try {
      const info = file.tryLockSync(true) && file.statSync();
      // The last holder may have put another file at this path since it was opened.
      if (info && hasSignature(path, info)) return await work({ path, file, info });
    } finally {
      release(file);
    }
    await delay(1 + Math.random() * 4);
  }
  throw new Failure("locked", `Another program holds a lock on "${basename(path)}". Try again when it has finished.`);
}

/** Whether a writer holds the file's lock at this instant. */
export function isLocked(path: string): boolean {
  const file = Deno.openSync(path);
  try {
    return !file.tryLockSync(false);
  } finally {
    file.close();
  }
}

/** Locked files that have been replaced, and so no longer have a name. */
const replacedFiles = new WeakSet<Deno.FsFile>();

/** Closing a replaced file frees its blocks, which can take longer than the save did. That can wait for the reply. */
function release(file: Deno.FsFile): void {
  if (replacedFiles.has(file)) setTimeout(() => file.close(), CLOSE_DELAY_MS);
  else file.close();
}

/** As `swapLocked`, and the change then outlasts a power cut. */
export async function replaceLocked(...args: Parameters<typeof swapLocked>): Promise<boolean> {
  const isReplaced = await swapLocked(...args);
  if (isReplaced) await syncFolder(dirname(args[0].path));
  return isReplaced;
}

/**
 * Puts new content in place of a locked file, with its mode and owner. Does nothing and gives false if `precondition`,
 * which runs beside the write, turns out false, or if a program that takes no lock touched the file meanwhile.
 * Syncing the folder is left to the caller.
 */
export async function swapLocked(
  { path, file, info }: LockedFile,
  chunks: Chunks,
  precondition: Promise<boolean> = Promise.resolve(true),
): Promise<boolean> {
  const temporary = temporaryFor(path);
  enter({ path });
  const [written, allowed] = await Promise.allSettled([writeTemporary(temporary, chunks, info), precondition]);
  try {
    if (written.status === "rejected") throw written.reason;
    if (allowed.status === "rejected") throw allowed.reason;
    if (!allowed.value || !hasSignature(path, info)) return false;
    Deno.renameSync(temporary, path);
    replacedFiles.add(file);
  } finally {
    if (!replacedFiles.has(file)) removeIfExists(temporary);
  }
  return true;
}

/** One name for each file: the lock makes that safe, and the next save clears up after one that was killed. */
export function temporaryFor(path: string): string {
  return join(dirname(path), `.notebench-${digest(basename(path))}.tmp`);
}

/** Removes the temporary files, and the empty ones that claim a path, of processes that were killed as they wrote. */
export function clearUpAfterKills(): Promise<void> {
  return settleAbandoned(async ({ path, isClaimed }) => {
    const temporary = temporaryFor(path);
    const isOnlyClaimed = (): boolean => isClaimed === true && isEmpty(path);
    if (!exists(temporary) && !isOnlyClaimed()) return;
    if (!exists(path)) return removeIfExists(temporary);
    // A process that is alive may be using the same name.
    await withLock(path, () => {
      removeIfExists(temporary);
      if (isOnlyClaimed()) removeIfExists(path);
    });
  });
}

async function writeTemporary(path: string, chunks: Chunks, like: Deno.FileInfo): Promise<void> {
  const create = (): Deno.FsFile => Deno.openSync(path, { write: true, createNew: true, mode: 0o600 });
  let file: Deno.FsFile;
  try {
    file = create();
  } catch (error) {
    if (!(error instanceof Deno.errors.AlreadyExists)) throw error;
    Deno.removeSync(path);
    file = create();
  }
  try {
    await writeChunks(file, chunks);
    if (Deno.build.os !== "windows") copyAccess(path, file.statSync(), like);
    await file.sync();
  } finally {
    file.close();
  }
}

function copyAccess(path: string, own: Deno.FileInfo, { uid, gid, mode }: Deno.FileInfo): void {
  const attempt = (change: () => void): void => {
    try {
      change();
    } catch {
      // Only root may give a file away, and some file systems have no owners or modes.
    }
  };
  if (own.gid !== gid) attempt(() => Deno.chownSync(path, null, gid));
  if (own.uid !== uid) attempt(() => Deno.chownSync(path, uid, null));
  if (own.mode !== mode) attempt(() => Deno.chmodSync(path, mode! & 0o7777));
}

export async function syncFolder(path: string): Promise<void> {
  let folder: Deno.FsFile | undefined;
  try {
    folder = Deno.openSync(path);
    await folder.sync();
  } catch {
    // Windows and some network file systems cannot sync a folder; the rename itself has happened.
  } finally {
    folder?.close();
  }
}

/**
 * Takes a path that must be free, making its folders, and has `fill` put the real file there. Claiming it with an empty
 * file is the one way to rule out overwriting that every file system supports. Gives false if the path was taken.
 */
export async function claimPath(path: string, fill: () => Promise<unknown>, mode = 0o666): Promise<boolean> {
  Deno.mkdirSync(dirname(path), { recursive: true });
  if (exists(path)) return false;
  let isOurs = false;
  enter({ path, isClaimed: true });
  try {
    Deno.openSync(path, { write: true, createNew: true, mode }).close();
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
export function createFile(path: string, chunks: Chunks, mode?: number): Promise<boolean> {
  // Whoever wrote to the empty file first, taking it for a new one, has the better right to it.
  const fill = (): Promise<unknown> =>
    withLock(path, (locked) => locked.info.size === 0 && replaceLocked(locked, chunks));
  return claimPath(path, fill, mode);
}

export async function createOrReplaceFile(path: string, chunks: Chunks, mode?: number): Promise<void> {
  if (await createFile(path, chunks, mode)) return;
  while (!await withLock(path, (locked) => replaceLocked(locked, chunks)));
}
