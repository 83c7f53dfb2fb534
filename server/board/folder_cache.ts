/** The parsed files of one folder, brought up to date at little cost. */
import { join } from "node:path";
import { delay } from "../common/delay.ts";
import { asFailure, Failure } from "../common/failure.ts";
import { ChangeTracker } from "../files/change_tracker.ts";
import { type Reading, restOnDisk, waitOutWriter } from "../files/half_written.ts";
import { fileHolds } from "../files/same_bytes.ts";
import { CLOCK_TICK_MS, ifExists, signature } from "../files/stat.ts";
import { type BoardFolder, readOrdinary } from "./folder.ts";

/** Below this many files, looking at each costs about as much as asking a tracker. */
const WORTH_TRACKING = 200;
/** The bound on how long something goes unnoticed that makes no event, such as a write through a new hard link. */
const FULL_LOOK_MS = 30_000;
const LONGEST_STRETCH_MS = 30;
const FINISHED: Reading = { looksUnfinished: false, restMs: () => Infinity };

export interface CachedFile<Value> {
  readonly bytes?: Uint8Array;
  readonly value: Value | Failure;
  /** Only once the file has been at rest for so long that any write would alter it. */
  signature?: string;
}

function stillHolds(path: string, { isFile, size }: Deno.FileInfo, bytes: Uint8Array): boolean {
  if (!isFile) return false;
  using file = Deno.openSync(path);
  return fileHolds(file, size, bytes);
}

export class FolderCache<Value> {
  /** By key. */
  readonly files = new Map<string, CachedFile<Value>>();
  /** Hears of each change to `files`. Undefined stands for no file. */
  onChange?: (key: string, old: Value | Failure | undefined, now: Value | Failure | undefined) => void;
  readonly #board: BoardFolder;
  readonly #key: string;
  readonly #extension: string;
  readonly #parse: (bytes: Uint8Array, key: string) => Value;
  /** Names to look at whatever the tracker says: links, whose targets change unheard, and what was not read from disk. */
  readonly #doubtful = new Set<string>();
  #tracker?: ChangeTracker;
  #fullLookAt = 0;

  constructor(board: BoardFolder, key: string, extension: string, parse: (bytes: Uint8Array, key: string) => Value) {
    this.#board = board;
    this.#key = key;
    this.#extension = extension;
    this.#parse = parse;
  }

  async refresh(): Promise<void> {
    const folder = this.#board.root.resolve(this.#key);
    const unfinished: string[] = [];
    let since = performance.now();
    for (const name of new Set(await this.#namesToLookAt(folder))) {
      if (this.#look(folder, name)) unfinished.push(name);
      // A first look at thousands must not hold up the host's other work.
      if (performance.now() - since > LONGEST_STRETCH_MS) since = await delay(0).then(() => performance.now());
    }
    await Promise.all(unfinished.map((name) => waitOutWriter(() => this.#look(folder, name) ?? FINISHED)));
  }

  async #namesToLookAt(folder: string): Promise<string[]> {
    const touched = await this.#tracker?.take(folder);
    if (touched && Date.now() - this.#fullLookAt < FULL_LOOK_MS) return [...touched, ...this.#doubtful];
    const list = (): string[] => ifExists(() => Array.from(Deno.readDirSync(folder), ({ name }) => name)) ?? [];
    if (!touched) this.stop();
    let names = list();
    if (!touched && names.length >= WORTH_TRACKING) {
      this.#tracker = await ChangeTracker.start(folder);
      // A file that came before the tracker began would otherwise be in neither's account.
      if (this.#tracker) names = list();
    }
    const known = Array.from(this.files.keys(), (key) => key.slice(this.#key.length + 1));
    this.#fullLookAt = Date.now();
    return [...names, ...known];
  }

  /** Takes this for the file's content until the next refresh, which then need not parse it. */
  assume(key: string, bytes: Uint8Array | undefined, value?: Value): void {
    if (!key.startsWith(`${this.#key}/`)) return;
    this.#doubtful.add(key.slice(this.#key.length + 1));
    this.#put(key, bytes && { bytes, value: value ?? this.#parsed(bytes, key) });
  }

  stop(): void {
    this.#tracker?.stop();
    this.#tracker = undefined;
  }

  /** Gives a reading only if the file looks unfinished. */
  #look(folder: string, name: string): Reading | void {
    // Editors and macOS keep hidden files beside the real ones.
    if (name.startsWith(".") || !name.toLowerCase().endsWith(this.#extension)) return;
    const key = `${this.#key}/${name}`;
    const known = this.files.get(key);
    this.#doubtful.delete(name);
    try {
      let path = join(folder, name);
      let info = Deno.lstatSync(path);
      if (info.isSymlink || (info.nlink ?? 1) > 1) this.#doubtful.add(name);
      if (info.isSymlink) info = Deno.statSync(path = this.#board.pathOf(key));
      if (known?.signature === signature(info)) return;
      const age = Date.now() - Number(info.ctime ?? info.mtime);
      if (!known?.bytes || !stillHolds(path, info, known.bytes)) {
        const bytes = readOrdinary(path, info);
        this.#put(key, { bytes, value: this.#parsed(bytes, key) });
      }
      const file = this.files.get(key)!;
      file.signature = age > CLOCK_TICK_MS ? signature(info) : undefined;
      if (file.bytes!.length === 0 || file.value instanceof Failure) {
        return { looksUnfinished: true, restMs: () => restOnDisk(path, info) };
      }
    } catch (error) {
      if (error instanceof Deno.errors.NotFound) return this.#put(key, undefined);
      this.#doubtful.add(name);
      const failure = asFailure(error);
      if (!(known?.value instanceof Failure) || known.value.message !== failure.message) {
        this.#put(key, { value: failure });
      }
    }
  }

  #parsed(bytes: Uint8Array, key: string): Value | Failure {
    try {
      return this.#parse(bytes, key);
    } catch (error) {
      return error instanceof Failure
        ? error
        : new Failure("invalid_file", `${(error as Error).message}. Mend the file.`);
    }
  }

  #put(key: string, file: CachedFile<Value> | undefined): void {
    const old = this.files.get(key);
    if (file) this.files.set(key, file);
    else if (!this.files.delete(key)) return;
    this.onChange?.(key, old?.value, file?.value);
  }
}
