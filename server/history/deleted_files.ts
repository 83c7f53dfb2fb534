/** Keeps deleted files that are not notebooks. They may be huge, so on disk they are linked or copied, never read. */
import { basename, dirname, join, resolve } from "node:path";
import { Failure } from "../common/failure.ts";
import { formatSize } from "../common/quantities.ts";
import { modeWithoutAcl, takeOverAccess } from "../files/access.ts";
import { claimPath, temporaryFor } from "../files/atomic.ts";
import { syncFile, syncFolder } from "../files/blocks.ts";
import { attempt, isFolder } from "../files/lenient.ts";
import { renameDespiteScanners } from "../files/scanners.ts";
import { ifExists, removeIfExists } from "../files/stat.ts";
import { makePrivateFolder } from "../system/home.ts";
import { makeFolders } from "../system/umask.ts";
import { deletedPath, goneForGood, ORIGIN_ENDING } from "./retention.ts";

/** For a file on another disk than the data folder. On the same one, keeping it takes no time and no more room. */
const COPY_LIMIT = 2_000_000_000;

export function tooLargeToKeep(limit: number): Failure {
  return new Failure(
    "too_large",
    `The file is over ${formatSize(limit)}, too large to keep for an undo. To delete it for good, add permanent: true.`,
  );
}

/** Gives a file a second name, or a symbolic link a twin. False if the file system cannot. */
function link(from: string, to: string): boolean {
  if (!Deno.lstatSync(from).isSymlink) return attempt(() => (Deno.linkSync(from, to), true)) ?? false;
  const target = Deno.readLinkSync(from);
  // Windows has two kinds of link, and cannot choose for a target that is not there.
  const type = [from, to].some((path) => isFolder(resolve(dirname(path), target))) ? "dir" : "file";
  Deno.symlinkSync(target, to, { type });
  return true;
}

async function copy(from: string, to: string): Promise<void> {
  const info = Deno.statSync(from);
  Deno.openSync(to, { write: true, createNew: true, mode: 0o600 }).close();
  using source = Deno.openSync(from);
  using target = Deno.openSync(to, { write: true });
  if (!takeOverAccess(from, info, to)) attempt(() => Deno.chmodSync(to, modeWithoutAcl(from, info.mode!) & 0o777));
  await source.readable.pipeTo(target.writable, { preventClose: true });
  if (info.mtime) attempt(() => target.utimeSync(new Date(), info.mtime!));
  await syncFile(target);
}

/**
 * Has `fill` make the kept file, and gives the name that history knows it by. The file gets a folder of its own, whose
 * time is that of the deletion, so that it can keep its own name and time.
 */
export async function keepFile(key: string, fill: (path: string) => Promise<unknown>): Promise<string> {
  const name = crypto.randomUUID();
  const folder = makePrivateFolder(deletedPath(name));
  try {
    await fill(join(folder, basename(key)));
    await Promise.all([folder, dirname(folder)].map(syncFolder));
    return name;
  } catch (error) {
    discardKept(name);
    throw error;
  }
}

export function keepLocalFile(path: string): Promise<string> {
  return keepFile(path, async (kept) => {
    if (link(path, kept)) return;
    if (Deno.statSync(path).size > COPY_LIMIT) throw tooLargeToKeep(COPY_LIMIT);
    await copy(path, kept);
  });
}

export function keptFile(name: string): string {
  const [file] = ifExists(() => [...Deno.readDirSync(deletedPath(name))]) ?? [];
  if (!file) throw goneForGood();
  return join(deletedPath(name), file.name);
}

/** Gives false, having done nothing, if the path is taken. */
export async function restoreLocalFile(name: string, path: string, umask?: number): Promise<boolean> {
  const kept = keptFile(name);
  if (ifExists(() => Deno.lstatSync(path))) return false;
  makeFolders(dirname(path), umask);
  const temporary = temporaryFor(path);
  const copyBack = async (): Promise<void> => {
    removeIfExists(temporary);
    await copy(kept, temporary).then(() => renameDespiteScanners(temporary, path)).finally(() =>
      removeIfExists(temporary)
    );
  };
  const isBack = link(kept, path) || await claimPath(path, copyBack);
  await syncFolder(dirname(path));
  return isBack;
}

/** A deleted notebook's copy, or another file's. Says whether it was there. */
export function discardKept(name: string): boolean {
  removeIfExists(deletedPath(name + ORIGIN_ENDING));
  return ifExists(() => (Deno.removeSync(deletedPath(name), { recursive: true }), true)) ?? false;
}
