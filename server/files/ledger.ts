/**
 * Each process lists the files that it writes, so that what it leaves when it is killed can be found without searching
 * anyone's folders. It holds a lock on its list for as long as it lives.
 */
import { join } from "node:path";
import { makePrivateFolder, runtimeFolder } from "../system/home.ts";
import { encode } from "../common/bytes.ts";
import { ifExists, removeIfExists } from "./stat.ts";

export interface Entry {
  readonly path: string;
  /** True from before an empty file takes the path, and false once that is over. A path's last entry counts. */
  readonly isClaimed?: boolean;
}

const listed = new Set<string>();
let ledger: Deno.FsFile | undefined;

const ledgerFolder = (): string => join(runtimeFolder(), "writes");

function openLedger(): Deno.FsFile {
  const path = join(makePrivateFolder(ledgerFolder()), crypto.randomUUID());
  const file = Deno.openSync(path, { write: true, createNew: true, mode: 0o600 });
  file.tryLockSync(true);
  addEventListener("unload", () => removeIfExists(path));
  return file;
}

/** Costs a small write for each file, not each save, and never waits for the disk. */
export function enter(entry: Entry): void {
  if (listed.has(entry.path) && entry.isClaimed === undefined) return;
  try {
    (ledger ??= openLedger()).writeSync(encode(`${JSON.stringify(entry)}\n`));
    listed.add(entry.path);
  } catch {
    // The save matters more, and the next one of that file clears up too.
  }
}

/** Gives `settle` each entry of the processes that were killed. A list is kept for next time if that fails. */
export async function settleAbandoned(settle: (entry: Entry) => Promise<void>): Promise<void> {
  const folder = ledgerFolder();
  await Promise.allSettled((ifExists(() => [...Deno.readDirSync(folder)]) ?? []).map(async ({ name }) => {
    const path = join(folder, name);
    const file = Deno.openSync(path, { read: true, write: true });
    const isAbandoned = file.tryLockSync(true);
    file.close();
    if (!isAbandoned) return;
    const entries = Deno.readTextFileSync(path).split("\n").flatMap(parseEntry);
    await Promise.all(Array.from(new Map(entries.map((entry) => [entry.path, entry])).values(), settle));
    removeIfExists(path);
  }));
}

function parseEntry(line: string): Entry[] {
  try {
    return [JSON.parse(line)];
  } catch {
    // A full disk cut it short.
    return [];
  }
}
