/**
 * Each process lists the files that it writes, so that what it leaves when it is killed can be found without searching
 * anyone's folders. It holds a lock on its list for as long as it lives.
 */
import { join } from "node:path";
import { makePrivateFolder, runtimeFolder } from "../system/home.ts";
import { encode } from "../common/bytes.ts";
import { isLocked, type Lock, lockFileFor, tryLock } from "./lock.ts";
import { ifExists, removeIfExists } from "./stat.ts";

export interface Entry {
  readonly path: string;
  /** True from before an empty file takes the path, and false once that is over. A path's last entry counts. */
  readonly isClaimed?: boolean;
}

const listed = new Set<string>();
let ledger: { readonly file: Deno.FsFile; readonly lock?: Lock } | undefined;

const ledgerFolder = (): string => join(runtimeFolder(), "writes");

function openLedger(): NonNullable<typeof ledger> {
  const path = join(makePrivateFolder(ledgerFolder()), crypto.randomUUID());
  const file = Deno.openSync(path, { write: true, createNew: true, mode: 0o600 });
  const lock = tryLock(path, file);
  addEventListener("unload", () => {
    removeIfExists(path);
    lock?.release();
  });
  return { file, lock };
}

/** Begins a new list if a cleaner of temporary files has taken this process's. */
export function renewLedger(): void {
  if (!ledger || ledger.lock?.isHeld()) return;
  ledger.lock?.release();
  ledger.file.close();
  ledger = undefined;
  listed.clear();
}

/** Costs a small write for each file, not each save, and never waits for the disk. */
export function enter(entry: Entry): void {
  if (listed.has(entry.path) && entry.isClaimed === undefined) return;
  try {
    (ledger ??= openLedger()).file.writeSync(encode(`${JSON.stringify(entry)}\n`));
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
    if (name.startsWith(".") || isLocked(path)) return;
    const entries = Deno.readTextFileSync(path).split("\n").flatMap(parseEntry);
    await Promise.all(Array.from(new Map(entries.map((entry) => [entry.path, entry])).values(), settle));
    [path, lockFileFor(path)].forEach(removeIfExists);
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
