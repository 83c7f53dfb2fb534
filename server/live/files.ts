import { basename } from "node:path";
import { Failure } from "../common/failure.ts";
import type { Access } from "../files/access.ts";
import { foldedName } from "../files/spelling.ts";

export const NOTEBOOK_LIMIT = 500_000_000;

export interface FileFacts {
  /** `other` is a device, pipe or socket. */
  readonly kind: "folder" | "file" | "other";
  readonly size: number;
  readonly modified?: string;
  /** Permission bits, where the place has them. */
  readonly mode?: number;
}

export interface FolderItem {
  readonly name: string;
  readonly key: string;
  readonly isFolder: boolean;
  /** The key that it leads to, if it is a link. */
  readonly target?: string;
  /** Undefined if it has gone since. */
  facts(): FileFacts | undefined;
}

/**
 * The files of a source, by key. These are bare actions; the rules about them are written once, in their callers.
 * `dirname` and `basename` work on keys. Whatever makes a file makes its folders too.
 */
export interface Files {
  /** The key of the top folder, and what to call it. */
  readonly top: string;
  readonly label: string;
  /** The key of a client's path, which need not exist. Fails if it leads outside. */
  resolve(path: string): string;
  /** As `resolve`, for a plain path from a folder. */
  resolveIn(folder: string, relativePath: string): string;
  /** Whether the client's path is itself a link. */
  isLink(path: string): boolean;
  stat(key: string): Promise<FileFacts | undefined>;
  /** Leaves out links that lead outside or nowhere. */
  list(folder: string): Promise<FolderItem[]>;
  read(key: string): Promise<Uint8Array>;
  /** The bytes from `start` up to `end`, or to the end of the file if that comes first. */
  readRange(key: string, start: number, end: number): Promise<Uint8Array>;
  stream(key: string): Promise<ReadableStream<Uint8Array>>;
  /** `create`, `makeFolder` and `move` give false, having done nothing, if the path is taken. */
  create(key: string, bytes: Uint8Array, access?: Access): Promise<boolean>;
  makeFolder(key: string): Promise<boolean>;
  move(from: string, to: string): Promise<boolean>;
  /** `access` is for a new file. One that is there keeps its own. */
  write(key: string, bytes: Uint8Array, access?: Access): Promise<void>;
  /** Gives false, having done nothing, unless the file holds `before`. It keeps its access. */
  replace(key: string, before: Uint8Array, after: Uint8Array): Promise<boolean>;
  /** Fails where it can be told beforehand that `remove` would be refused. */
  requireRemovable?(key: string): Promise<void>;
  /** Removes a file once `keep` has had its content, and gives what that gave. */
  remove<T>(key: string, keep: (bytes: Uint8Array, mode?: number) => Promise<T>): Promise<T>;
  /** Removes a file for good, without reading it. */
  discard(key: string): Promise<void>;
  /** Gives false, having done nothing, if the folder is not empty. */
  removeFolder(key: string): Promise<boolean>;
  /** Calls back when the folder's items may have changed, until the returned function is called. */
  watchFolder(key: string, onChange: () => void): () => void;
}

/** The key to which `from` is renamed. Where case is ignored, a new spelling in `to` has resolved to the old `key`. */
export function renamedKey(from: string, key: string, to: string): string {
  const [old, name] = [basename(from), basename(to)];
  return key === from && foldedName(name) === foldedName(old) ? key.slice(0, -old.length) + name : key;
}

export function isNotebookName(path: string): boolean {
  return /\.ipynb$/i.test(path);
}

/** Gives the key that a path resolved to, if the path is a notebook's. */
export function requireNotebookName(path: string, key: string): string {
  if (isNotebookName(path)) return key;
  throw new Failure(
    "invalid_arguments",
    `${JSON.stringify(path)} is not a notebook's path. Add .ipynb, or call list_notebooks for those there are.`,
  );
}

/** Gives the facts of a notebook's file, which must be an ordinary one within the limit. */
export function requireNotebookFile(key: string, facts: FileFacts | undefined): FileFacts {
  const name = JSON.stringify(basename(key));
  if (!facts) {
    throw new Failure(
      "not_found",
      `There is no notebook ${name} there. list_notebooks shows those there are; open_notebook with create: true makes one.`,
    );
  }
  if (facts.kind !== "file") {
    throw new Failure("invalid_notebook", `${name} is not a file. Give the path of a notebook.`);
  }
  if (facts.size > NOTEBOOK_LIMIT) {
    throw new Failure("too_large", `${name} is over the limit of 500 MB. Clear its outputs with another tool first.`);
  }
  return facts;
}

export function pathTaken(): Failure {
  return new Failure("already_exists", "A file has that name already, and was left alone. Choose another, or move it.");
}

export function beingSaved(): Failure {
  return new Failure("locked", "Another program is saving the notebook. Try again.");
}
