/** Names the files that are not notebooks, and says which of them a client is shown. */
import { basename, dirname, join, resolve } from "node:path";
import type { Call } from "../clients/call.ts";
import type { Client } from "../clients/client.ts";
import { fileKindOf } from "../common/file_kind.ts";
import { History } from "../history/history.ts";
import { type Files, type FolderItem, isNotebookName } from "../live/files.ts";

export interface PlainFile {
  readonly files: Files;
  /** Of a link, its own and not its target's. */
  readonly key: string;
  readonly isLink: boolean;
}

/** Files that a program keeps for itself. Others with a dot, such as `.env`, are a person's own. */
const HOUSEKEEPING = /^\.(?:git|DS_Store|notebench-.*|~.*)$/;

export function isHidden(name: string, kind: "folder" | "notebook" | "file"): boolean {
  return kind === "folder" ? name.startsWith(".") || name === "__pycache__" : HOUSEKEEPING.test(name);
}

/** Data and settings may hold secrets, so a read-only client gets only what notebooks are made of, unless told otherwise. */
export function mayRead(client: Client, key: string): boolean {
  const { readOnly, sharesFiles } = client.grant;
  if (!readOnly) return true;
  if (client.isKeptFrom(key)) return false;
  return ["notebook", "image"].includes(fileKindOf(key)) ||
    (sharesFiles === true && !/(^|\/)\./.test(client.show(key)));
}

/** Names that start with a dot are a writer's to see. */
export function isListed(client: Client, { name, key, target = key }: FolderItem): boolean {
  return mayRead(client, target) && !(client.grant.readOnly && name.startsWith("."));
}

export function locateItself(client: Client, path: string): PlainFile {
  const { files, key } = client.locate(path);
  if (!files.isLink(path)) return { files, key, isLink: false };
  const link = resolve(files.top, path);
  return { files, key: join(files.resolve(dirname(link)), basename(link)), isLink: true };
}

/** The file that a path names, if it is no notebook and has been deleted at some time. */
export function onceDeletedFile({ client }: Call, path: string): PlainFile | undefined {
  // A read-only client learns of notebooks alone.
  if (isNotebookName(path) || client.grant.readOnly || !client.sourceOf(path).files) return undefined;
  const file = locateItself(client, path);
  return !isNotebookName(file.key) && new History(file.key).exists ? file : undefined;
}
