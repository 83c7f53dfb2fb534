import { dirname, join, resolve } from "node:path";
import { Failure } from "../../common/failure.ts";
import { type Access, modeWithoutAcl } from "../../files/access.ts";
import { claimPath, createFile, createOrReplaceFile, replaceLocked, withLock } from "../../files/atomic.ts";
import { type Chunks, fill, holds, syncFolder } from "../../files/blocks.ts";
import { isMountPoint } from "../../files/in_place.ts";
import { renameDespiteScanners } from "../../files/scanners.ts";
import { isOtherSpelling, respell } from "../../files/spelling.ts";
import { exists, hasSignature, ifExists } from "../../files/stat.ts";
import { watchFolder } from "../../files/watch.ts";
import { beingSaved, type FileFacts, type Files, type FolderItem } from "../../live/files.ts";
import type { Root } from "../../live/root.ts";
import { makeFolders } from "../../system/umask.ts";

export function factsOf({ isFile, isDirectory, size, mtime, mode }: Deno.FileInfo): FileFacts {
  const kind = isFile ? "file" : isDirectory ? "folder" : "other";
  return { kind, size, modified: mtime?.toISOString(), mode: mode ?? undefined };
}

function factsAt(path: string): FileFacts | undefined {
  return ifExists(() => factsOf(Deno.statSync(path)));
}

/** The files under a folder on this machine. */
export class DiskFiles implements Files {
  readonly top: string;
  readonly label: string;
  readonly #root: Root;
  readonly umask?: number;

  constructor(root: Root, umask?: number) {
    this.umask = umask;
    this.#root = root;
    this.top = this.label = root.path;
  }

  resolve(path: string): string {
    return this.#root.resolve(path);
  }

  resolveIn(folder: string, relativePath: string): string {
    return this.resolve(resolve(folder, relativePath));
  }

  isLink(path: string): boolean {
    return ifExists(() => Deno.lstatSync(resolve(this.top, path)))?.isSymlink ?? false;
  }

  async stat(key: string): Promise<FileFacts | undefined> {
    return await factsAt(key);
  }

  async list(folder: string): Promise<FolderItem[]> {
    return await [...Deno.readDirSync(folder)].flatMap(({ name, isDirectory, isSymlink }) => {
      const key = join(folder, name);
      const item = { name, key, isFolder: isDirectory, facts: () => factsAt(key) };
      if (!isSymlink) return item;
      try {
        const target = this.resolve(key);
        return { ...item, target, isFolder: Deno.statSync(target).isDirectory };
      } catch {
        return [];
      }
    });
  }

  /** `Deno.readFile` holds a file twice for a time. */
  async read(key: string): Promise<Uint8Array> {
    const file = Deno.openSync(key);
    try {
      return await fill(file, new Uint8Array(file.statSync().size));
    } finally {
      file.close();
    }
  }

  async readRange(key: string, start: number, end: number): Promise<Uint8Array> {
    using file = Deno.openSync(key);
    file.seekSync(start, Deno.SeekMode.Start);
    return await fill(file, new Uint8Array(Math.max(0, Math.min(end, file.statSync().size) - start)));
  }

  async stream(key: string): Promise<ReadableStream<Uint8Array>> {
    return (await Deno.open(key)).readable;
  }

  create(key: string, content: Uint8Array | Chunks, access?: Access): Promise<boolean> {
    return createFile(key, content instanceof Uint8Array ? [content] : content, access, this.umask);
  }

  makeFolder(key: string): Promise<boolean> {
    return Promise.resolve().then(() => {
      if (exists(key)) return false;
      makeFolders(key, this.umask);
      return true;
    });
  }

  async move(from: string, to: string): Promise<boolean> {
    if (isOtherSpelling(from, to)) await respell(from, to);
    else if (Deno.statSync(from).isDirectory) {
      if (exists(to)) return false;
      makeFolders(dirname(to), this.umask);
      await renameDespiteScanners(from, to);
    } else if (!await claimPath(to, () => renameDespiteScanners(from, to), undefined, this.umask)) return false;
    await syncFolder(dirname(to));
    return true;
  }

  write(key: string, bytes: Uint8Array, access?: Access): Promise<void> {
    return createOrReplaceFile(key, [bytes], access, this.umask);
  }

  replace(key: string, before: Uint8Array, after: Uint8Array): Promise<boolean> {
    return withLock(
      key,
      async (locked) => await holds(locked.file, locked.info.size, [before]) && await replaceLocked(locked, [after]),
    );
  }

  async requireRemovable(key: string): Promise<void> {
    const { accessSync, constants } = await import("node:fs");
    // A link has no rights of its own, and those of its target do not count.
    if (!Deno.lstatSync(key).isSymlink) accessSync(key, constants.W_OK);
    accessSync(dirname(key), constants.W_OK);
    if (isMountPoint(key)) {
      throw new Failure("permission_denied", "That file is a mount point. Remove it from outside the container.");
    }
  }

  remove<T>(key: string, keep: (bytes: Uint8Array, mode?: number) => Promise<T>): Promise<T> {
    return withLock(key, async ({ file, info }) => {
      const kept = await keep(await fill(file, new Uint8Array(info.size)), modeWithoutAcl(key, info.mode ?? 0o666));
      if (!hasSignature(key, info)) throw beingSaved();
      Deno.removeSync(key);
      return kept;
    });
  }

  discard(key: string): Promise<void> {
    return Deno.remove(key);
  }

  async removeFolder(key: string): Promise<boolean> {
    if (!Deno.readDirSync(key)[Symbol.iterator]().next().done) return false;
    await Deno.remove(key);
    return true;
  }

  watchFolder(key: string, onChange: () => void): () => void {
    return watchFolder(key, onChange);
  }
}
