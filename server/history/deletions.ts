/** Finds what has been deleted. A log is named by a hash, so a note beside each kept copy says whose it is. */
import { ifExists } from "../files/stat.ts";
import { type Entry, History } from "./history.ts";
import { deletedPath, ORIGIN_ENDING } from "./retention.ts";

export interface Deletion extends Pick<Entry, "entry" | "time" | "who"> {
  readonly key: string;
  /** The name of what is kept. */
  readonly copy: string;
}

/** Those of one key that can still be undone. */
export async function deletionsOf(key: string): Promise<Deletion[]> {
  const entries = await new History(key).entries();
  const restored = new Set(entries.map(({ records: [{ file }] }) => file?.undeleted));
  return entries.flatMap(({ entry, time, who, records: [{ file: { deleted: copy } = {} }] }) =>
    copy && !restored.has(copy) && ifExists(() => Deno.lstatSync(deletedPath(copy)))
      ? [{ key, copy, entry, time, who }]
      : []
  );
}

/** Newest first. */
export async function findDeletions(isWanted: (key: string) => boolean): Promise<Deletion[]> {
  const notes = ifExists(() => [...Deno.readDirSync(deletedPath(""))]) ?? [];
  const keys = notes.filter(({ name }) => name.endsWith(ORIGIN_ENDING))
    .flatMap(({ name }) => ifExists(() => Deno.readTextFileSync(deletedPath(name))) ?? []);
  const found = await Array.fromAsync([...new Set(keys)].filter(isWanted), deletionsOf);
  return found.flat().sort((a, b) => b.time.localeCompare(a.time));
}
