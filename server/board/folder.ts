/** Where a board's files lie. A key is a file's path from the root, with forward slashes. */
import { basename, dirname, extname, join } from "node:path";
import { Failure } from "../common/failure.ts";
import type { Access } from "../files/access.ts";
import { exists, ifExists } from "../files/stat.ts";
import type { KeyedFiles } from "../files/transaction.ts";
import type { Root } from "../live/root.ts";
import { makeFolders, withUmask } from "../system/umask.ts";

export const BOARD = ".noteboard";
export const META = `${BOARD}/meta.json`;
export const NOTES = `${BOARD}/notes`;
export const CANVASES = `${BOARD}/canvases`;
export const ASSETS = `${BOARD}/assets`;
/** A folder of our own, since other programs take each file directly in `history` for theirs. */
const OWN = `${BOARD}/history/notebench`;

const CONTENT_KEY =
  /^\.noteboard\/(?:(meta\.json)|notes\/([^/]+\.md)|canvases\/([^/]+\.canvas)|assets\/([^/]+\.(?:png|jpe?g|gif|webp|bmp|svg)))$/i;
const FILE_LIMIT = 64_000_000;

export const canvasKey = (name: string): string => `${CANVASES}/${name}.canvas`;

export class BoardFolder implements KeyedFiles {
  readonly root: Root;

  constructor(root: Root) {
    this.root = root;
  }

  /** A cloned folder's links could lead anywhere, so each has to stay in the root and lead to a file of its own kind. */
  pathOf(key: string, { link = false } = {}): string {
    const name = CONTENT_KEY.exec(key)?.slice(1).find(Boolean);
    if (!name || name !== basename(name)) {
      throw new Failure("invalid_file", `${JSON.stringify(key)} is not one of a board's files. Nothing was changed.`);
    }
    const path = this.root.resolve(key);
    if (extname(path).toLowerCase() !== extname(key).toLowerCase()) {
      throw new Failure("invalid_file", `${key} is a link to a file of another kind. Remove the link.`);
    }
    return link ? join(this.root.resolve(dirname(key)), name) : path;
  }

  read(key: string): Uint8Array | undefined {
    const path = this.pathOf(key);
    const info = ifExists(() => Deno.statSync(path));
    return info && readOrdinary(path, info);
  }

  ownPath(name: "lock" | "journal" | "log.jsonl" | ".gitignore"): string {
    const path = join(this.root.resolve(OWN), name);
    if (ifExists(() => Deno.lstatSync(path))?.isFile === false) {
      throw new Failure("invalid_file", `${OWN}/${name} is not an ordinary file. Remove it.`);
    }
    return path;
  }

  get hasBeenWritten(): boolean {
    return exists(this.ownPath("lock"));
  }

  /** Old content is as private as the history that holds it. */
  get accessToPast(): Access {
    return { copyOf: this.ownPath("log.jsonl") };
  }

  /** Makes the folders and notebench's own files, and gives the path of the one that writers lock. */
  prepare(umask?: number): string {
    for (const key of [OWN, NOTES, CANVASES]) makeFolders(this.root.resolve(key), umask);
    if (!this.hasBeenWritten) withUmask(umask, () => Deno.writeTextFileSync(this.ownPath(".gitignore"), "*\n"));
    for (const path of [this.ownPath("log.jsonl"), this.ownPath("lock")].filter((path) => !exists(path))) {
      withUmask(umask, () => Deno.writeTextFileSync(path, "", { append: true }));
    }
    return this.ownPath("lock");
  }
}

/** A pipe or a device might never end. */
export function readOrdinary(path: string, { isFile, size }: Deno.FileInfo): Uint8Array {
  if (!isFile) throw new Failure("invalid_file", "It is not an ordinary file. Move it away.");
  if (size > FILE_LIMIT) throw new Failure("too_large", "It is over the limit of 64 MB. Split it, or move it away.");
  return Deno.readFileSync(path);
}
