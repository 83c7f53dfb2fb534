/**
 * Keeps processes from working on one file at once. The system's lock is best, since it ends with its process and other
 * programs know it. Where that cannot be used, a lock file stands in for it.
 */
import { basename, dirname, join } from "node:path";
import { digest } from "../common/notebook/digest.ts";
import { runtimeFolder } from "../system/home.ts";
import { isRunning } from "../system/processes.ts";
import { attempt, readRecord } from "./lenient.ts";
import { hasSignature, ifExists, isRefusal, removeIfExists } from "./stat.ts";

const RENEW_MS = 2_000;
/** A lock file that has not been renewed for this long was left by a process that is gone. */
const STALE_MS = 15_000;

export interface Lock {
  /** If so, it lasts when the file is closed. */
  readonly isLockFile: boolean;
  /** False once the file was removed or replaced, or another process took a suspended holder for dead. */
  isHeld(): boolean;
  /** The caller also closes the file. */
  release(): void;
}

export function lockFileFor(path: string): string {
  return join(dirname(path), `.notebench-${digest(basename(path))}.lock`);
}

/** For a file in a folder that cannot be written. It keeps out only this user's processes. */
function privateLockFileFor(path: string): string {
  return join(runtimeFolder(), `${digest(path, 20)}.lock`);
}

/** Containers can share a host name, but not their process ids. */
function processSpace(): string {
  return `${Deno.hostname()} ${attempt(() => Deno.readLinkSync("/proc/self/ns/pid")) ?? ""}`;
}

function isAbandoned(lockFile: string, { mtime }: Deno.FileInfo): boolean {
  const { space, pid } = readRecord(lockFile) ?? {};
  return (space === processSpace() && !isRunning(Number(pid))) || Math.abs(Date.now() - Number(mtime)) > STALE_MS;
}

function createLockFile(lockFile: string): Lock | undefined {
  const left = ifExists(() => Deno.lstatSync(lockFile));
  if (left && !isAbandoned(lockFile, left)) return undefined;
  if (left && (left.isSymlink || hasSignature(lockFile, left))) removeIfExists(lockFile);
  const id = crypto.randomUUID();
  try {
    Deno.writeTextFileSync(lockFile, JSON.stringify({ id, space: processSpace(), pid: Deno.pid }), { createNew: true });
  } catch (error) {
    if (error instanceof Deno.errors.AlreadyExists) return undefined;
    throw error;
  }
  const isHeld = (): boolean => readRecord(lockFile)?.id === id;
  // By this machine's clock, since a file server's may differ from all its clients'.
  const renew = (): void => attempt(() => Deno.utimeSync(lockFile, new Date(), new Date()));
  renew();
  const timer = setInterval(() => isHeld() && renew(), RENEW_MS);
  Deno.unrefTimer(timer);
  return {
    isLockFile: true,
    isHeld,
    release() {
      clearInterval(timer);
      if (isHeld()) attempt(() => Deno.removeSync(lockFile));
    },
  };
}

/** Undefined if another process holds it. */
export function tryLockFile(path: string): Lock | undefined {
  try {
    return createLockFile(lockFileFor(path));
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return createLockFile(privateLockFileFor(path));
  }
}

/** Locks the file that is open at this path. Undefined if another process holds it. */
export function tryLock(path: string, file: Deno.FsFile): Lock | undefined {
  try {
    if (!file.tryLockSync(true)) return undefined;
  } catch {
    // Lustre, NFS without its lock service and some FUSE file systems have no flock, and each says so in its own way.
    return tryLockFile(path);
  }
  const isHeld = (): boolean => ifExists(() => Deno.statSync(path))?.ino === file.statSync().ino;
  return { isLockFile: false, isHeld, release() {} };
}

/** Whether a process holds the file's lock at this instant. */
export function isLocked(path: string): boolean {
  using file = ifExists(() => Deno.openSync(path));
  if (!file) return false;
  const isFree = attempt(() => file.tryLockSync(false));
  return isFree === undefined ? [lockFileFor(path), privateLockFileFor(path)].some(isLiveLockFile) : !isFree;
}

function isLiveLockFile(lockFile: string): boolean {
  const info = ifExists(() => Deno.lstatSync(lockFile));
  return info !== undefined && !isAbandoned(lockFile, info);
}

/** A file that exists to be locked. It is made if need be, and stays locked until it is released or this process ends. */
export function tryHold(path: string): Lock | undefined {
  const file = Deno.openSync(path, { read: true, write: true, create: true, mode: 0o600 });
  let lock: Lock | undefined;
  try {
    lock = tryLock(path, file);
  } finally {
    if (!lock) file.close();
  }
  const release = (): void => {
    lock!.release();
    file.close();
  };
  return lock && { ...lock, release };
}
