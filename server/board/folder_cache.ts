/** The parsed files of one folder, read again only when their size or times have changed. */
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { delay } from "../common/delay.ts";
import { asFailure, Failure } from "../common/failure.ts";
import { ChangeTracker } from "../files/change_tracker.ts";
import { type Reading, restOnDisk, waitOutWriter } from "../files/half_written.ts";
import { CLOCK_TICK_MS, ifExists, signature } from "../files/stat.ts";
import { type BoardFolder, readOrdinary } from "./folder.ts";

/** A user has only about a hundred trackers, and a look at fewer files than this takes a millisecond. */
const WORTH_TRACKING = 200;
/** The bound on how long something goes unnoticed that makes no event, such as a write through a new hard link. */
const FULL_LOOK_MS = 10_000;
const LONGEST_STRETCH_MS = 30;
const FINISHED: Reading = { looksUnfinished: false, restMs: () => Infinity };

export interface CachedFile<Value> {
  readonly bytes?: Uint8Array;
  readonly value: Value | Failure;
  /** Only once the file has been at rest for so long that any write would alter it. */
  signature?: string;
}

export class FolderCache<Value> {
  /** By key. */
  readonly files = new Map<string, CachedFile<Value>>();
  /** Hears of each change to `files`. */
  onChange?: () => void;
  readonly #board: BoardFolder;
  readonly #key: string;
  readonly #extension: string;
  readonly #parse: (bytes: Uint8Array, key: string) => Value;
  /** Names to look at whatever the tracker says: links, whose targets change unheard, and what was not read from disk. */
  readonly #doubtful = new Set<string>();
  #tracked?: { readonly tracker: ChangeTracker; readonly place: string; readonly since: number };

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
    for (const name of new Set(this.#namesToLookAt(folder))) {
      if (this.#look(folder, name)) unfinished.push(name);
      // A first look at thousands must not hold up the host's other work.
      if (performance.now() - since > LONGEST_STRETCH_MS) since = await delay(0).then(() => performance.now());
    }
    await Promise.all(unfinished.map((name) => waitOutWriter(() => this.#look(folder, name) ?? FINISHED)));
  }

  #namesToLookAt(folder: string): string[] {
    const place = `${folder} ${ifExists(() => Deno.statSync(folder))?.ino}`;
    const tracked = this.#tracked;
    const touched = tracked?.place === place && performance.now() - tracked.since < FULL_LOOK_MS &&
      tracked.tracker.take();
    if (touched) return [...touched, ...this.#doubtful];
    this.stop();
    // Begun before the listing, so that no file comes between the two.
    const tracker = this.files.size >= WORTH_TRACKING && ChangeTracker.start(folder);
    const listed = ifExists(() => Array.from(Deno.readDirSync(folder), ({ name }) => name)) ?? [];
    if (tracker) this.#tracked = { tracker, place, since: performance.now() };
    return [...listed, ...Array.from(this.files.keys(), (key) => key.slice(this.#key.length + 1))];
  }

  stop(): void {
    this.#tracked?.tracker.stop();
    this.#tracked = undefined;
  }

  /** Takes this for the file's content until the next refresh, which then need not parse it. */
  assume(key: string, bytes: Uint8Array | undefined, value?: Value): void {
    if (!key.startsWith(`${this.#key}/`)) return;
    this.#doubtful.add(key.slice(this.#key.length + 1));
    this.#put(key, bytes && { bytes, value: value ?? this.#parsed(bytes, key) });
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
      const bytes = readOrdinary(path, info);
      if (!known?.bytes || Buffer.compare(bytes, known.bytes) !== 0) {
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
    if (file) this.files.set(key, file);
    else if (!this.files.delete(key)) return;
    this.onChange?.();
  }
}
