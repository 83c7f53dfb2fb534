/**
 * Changes several files so that a failure or a crash leaves all of them old or all of them new. Their old content goes
 * into a journal first, and whoever finds a journal that was left behind puts that content back.
 */
import { dirname } from "node:path";
import { isRecord } from "../common/is_record.ts";
import { concat, encode } from "../common/bytes.ts";
import { type Access, createEmpty } from "./access.ts";
import { createFile, replaceLocked, temporaryFor, withLock } from "./atomic.ts";
import { holds, syncFile, syncFolder, writeChunks } from "./blocks.ts";
import { commonBytes } from "./same_bytes.ts";
import { hasSignature, ifExists, removeIfExists } from "./stat.ts";
import { versionOf } from "./version.ts";

/** Each write waits for the disk twice, and the disk serves several such waits at once. */
const PARALLEL_WRITES = 16;

/** Undefined stands for no file. */
export interface Swap {
  readonly key: string;
  readonly before?: Uint8Array;
  readonly after?: Uint8Array;
  /** For a new file. */
  readonly access?: Access;
  readonly umask?: number;
}

interface JournalFile {
  readonly key: string;
  /** The old content, less the `prefix` and `suffix` bytes that the new has too. */
  readonly before?: Uint8Array;
  readonly prefix?: number;
  readonly suffix?: number;
  readonly afterVersion?: string;
}

export interface Journal {
  readonly id: string;
  readonly files: readonly JournalFile[];
}

/** Where keys lead. Both fail for a key that must not be touched, since a journal may come from a cloned folder. */
export interface KeyedFiles {
  /** With `link`, the path of a symlink itself. */
  pathOf(key: string, options?: { link?: boolean }): string;
  read(key: string): Uint8Array | undefined;
  /** For a file that holds old content: a journal, or a removed file that is put back. */
  readonly accessToPast: Access;
}

/**
 * Gives false, having written nothing, if the file is not as `before` says. The new content is written meanwhile, but
 * takes the file's place only once `journaled` has settled.
 */
async function swapFile(files: KeyedFiles, swap: Swap, journaled?: Promise<true>): Promise<boolean> {
  const { key, before, after, access, umask } = swap;
  const path = files.pathOf(key);
  if (!before) {
    await journaled;
    return !after || await createFile(path, [after], access, umask);
  }
  try {
    return await withLock(path, async (locked) => {
      if (!await holds(locked.file, locked.info.size, [before])) return false;
      if (after) return await replaceLocked(locked, [after], journaled);
      await journaled;
      if (!hasSignature(path, locked.info)) return false;
      Deno.removeSync(files.pathOf(key, { link: true }));
      await syncFolder(dirname(path));
      return true;
    });
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return false;
    throw error;
  }
}

/**
 * Makes the swaps and then calls `seal`, which is the point from which the change counts. Gives false if a file was not
 * as expected; then, as after an error, all is as it was. The caller keeps other transactions out.
 */
export async function transact(
  files: KeyedFiles,
  journalPath: string,
  swaps: readonly Swap[],
  seal?: (id: string) => Promise<void>,
): Promise<boolean> {
  const journal = { id: crypto.randomUUID(), files: swaps.map(forJournal) };
  // Replacing or removing one file is atomic as it is.
  const needsJournal = swaps.length > 1 || swaps.some(({ before }) => !before);
  const tried = new Set<string>();
  let isDone = false;
  try {
    const journaled = needsJournal ? writeJournal(journalPath, journal, files.accessToPast) : undefined;
    const [isSwapped] = await allEnded([swapAll(files, swaps, tried, journaled), journaled]);
    if (!isSwapped) return false;
    await seal?.(journal.id);
    return isDone = true;
  } finally {
    if (!isDone) await rollBack(files, { ...journal, files: journal.files.filter(({ key }) => tried.has(key)) });
    if (needsJournal) await dropJournal(journalPath);
  }
}

/** As `Promise.all`, but leaves nothing running when it throws. */
async function allEnded<T>(work: readonly T[]): Promise<Awaited<T>[]> {
  await Promise.allSettled(work);
  return await Promise.all(work);
}

/** It needs no temporary file, since no file is replaced until it is whole and on disk. */
async function writeJournal(path: string, { id, files }: Journal, access: Access): Promise<true> {
  const stored = files.map((file) => ({ ...file, before: file.before?.toBase64() }));
  createEmpty(path, access, 0);
  const file = Deno.openSync(path, { write: true });
  try {
    await writeChunks(file, [encode(JSON.stringify({ id, files: stored }))]);
    await allEnded([syncFile(file), syncFolder(dirname(path))]);
    return true;
  } finally {
    file.close();
  }
}

function forJournal({ key, before, after }: Swap): JournalFile {
  if (!before || !after) return { key, before, afterVersion: after && versionOf(after) };
  const { prefix, suffix } = commonBytes(before, after);
  return {
    key,
    before: before.subarray(prefix, before.length - suffix),
    prefix,
    suffix,
    afterVersion: versionOf(after),
  };
}

/** `tried` gains the keys of the files that may have been written to. */
async function swapAll(
  files: KeyedFiles,
  swaps: readonly Swap[],
  tried: Set<string>,
  journaled?: Promise<true>,
): Promise<boolean> {
  for (let start = 0; start < swaps.length; start += PARALLEL_WRITES) {
    const results = await allEnded(
      swaps.slice(start, start + PARALLEL_WRITES).map(async (swap) => {
        tried.add(swap.key);
        const isSwapped = await swapFile(files, swap, journaled);
        if (!isSwapped) tried.delete(swap.key);
        return isSwapped;
      }),
    );
    if (results.includes(false)) return false;
  }
  return true;
}

/** Undefined if there is none. One that is damaged was never complete, so no file was touched under it. */
export function readJournal(path: string): Journal | undefined {
  const info = ifExists(() => Deno.statSync(path));
  if (!info) return undefined;
  try {
    const { id, files } = JSON.parse(info.isFile ? Deno.readTextFileSync(path) : "");
    return {
      id,
      files: (files as unknown[]).filter(isRecord).map(({ key, before, prefix, suffix, afterVersion }) => ({
        key: String(key),
        before: typeof before === "string" ? Uint8Array.fromBase64(before) : undefined,
        prefix: Number(prefix) || 0,
        suffix: Number(suffix) || 0,
        afterVersion: afterVersion as string | undefined,
      })),
    };
  } catch {
    return { id: "", files: [] };
  }
}

/** The swaps that take back what was done under a journal. A file that someone has changed since is theirs. */
export function reversalOf(files: KeyedFiles, journal: Journal): Swap[] {
  return journal.files.flatMap(({ key, before, prefix = 0, suffix = 0, afterVersion }) => {
    let now: Uint8Array | undefined;
    try {
      now = files.read(key);
    } catch {
      // What cannot be read was not written either.
      return [];
    }
    // A new file is empty at first, also one that an earlier rollback was putting back.
    const isOnlyClaimed = now?.length === 0 && (!before || afterVersion === undefined);
    if (!isOnlyClaimed && (now && versionOf(now)) !== afterVersion) return [];
    const after = before && now ? concat([now.subarray(0, prefix), before, now.subarray(now.length - suffix)]) : before;
    return [{ key, before: now, after, access: files.accessToPast }];
  });
}

export async function rollBack(files: KeyedFiles, journal: Journal): Promise<void> {
  for (const swap of reversalOf(files, journal)) await swapFile(files, swap);
  for (const { key } of journal.files) {
    try {
      removeIfExists(temporaryFor(files.pathOf(key)));
    } catch {
      // A stray temporary file does no harm.
    }
  }
}

export async function dropJournal(path: string): Promise<void> {
  removeIfExists(path);
  await syncFolder(dirname(path));
}
