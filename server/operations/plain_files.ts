/** Names the files that are not notebooks, for deleting them and bringing them back. */
import { basename, dirname, join, resolve } from "node:path";
import type { Call } from "../clients/call.ts";
import type { Client } from "../clients/client.ts";
import { History } from "../history/history.ts";
import { type Files, isNotebookName } from "../live/files.ts";

export interface PlainFile {
  readonly files: Files;
  /** Of a link, its own and not its target's. */
  readonly key: string;
  readonly isLink: boolean;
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
