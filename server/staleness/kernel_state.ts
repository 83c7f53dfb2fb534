import { dropOldest } from "../common/drop_oldest.ts";
import type { Caveat } from "../common/cell_status.ts";
import { digest } from "../common/notebook/digest.ts";
import { FileVersions } from "./file_versions.ts";
import { INITIAL, type Key, keyOf, kindOf } from "./keys.ts";
import { Links } from "./links.ts";
import type { Collected, Report, ValueReport } from "./report.ts";
import type { Scan } from "./scan.ts";
import { readsSetting, settingUseOf, type Shown } from "./setting_readers.ts";
import type { Trace } from "./trace.ts";
import { ValueHistory } from "./value_history.ts";

export interface Value extends Partial<ValueReport> {
  readonly version: string;
  /** The run that left it so. Absent for a file that something else has written. */
  readonly by?: Pick<Trace, "cellId"> & { readonly writes?: Map<Key, string> };
}

/** The code that a report is of. */
export interface Reported {
  readonly source: string;
  readonly cellId?: string;
  readonly shown: Shown;
  readonly hasFailed: boolean;
}

const FROM_DISK = -1;
type Globals = Pick<ValueReport, "uses" | "stores">;

const MAX_REMEMBERED = 10_000;
const NONE: ReadonlySet<string> = new Set();

/** The version of everything that a kernel holds or has used. Reports move it on, and come out as traces. */
export class KernelState {
  readonly values = new ValueHistory();
  readonly settings = new Set<Key>();
  readonly links = new Links();
  /** The libraries of which the kernel has imported another version than is now installed. */
  readonly upgraded = new Set<string>();
  /** The values that the kernel has been asked to bring back, by name. */
  readonly restoring = new Map<string, Value>();
  /** Whether any code has read a file or listed a folder. */
  hasFiles = false;
  readonly #globals = new Map<string, Globals>();
  readonly #files = new FileVersions();
  #saved: ReadonlyMap<Key, Value> = new Map();

  versionOf(key: Key): string {
    return this.values.get(key)?.version ?? INITIAL;
  }

  /** The globals that a variable's functions mention, as it is now and in a version that it once had. */
  globalsOf(name: string, version = INITIAL): Globals[] {
    return [this.values.get(name) ?? {}, this.#globals.get(version) ?? {}];
  }

  isFromScratch(key: Key): boolean {
    const by = this.values.get(key)?.by;
    return by !== undefined && by.cellId === undefined;
  }

  /** Hears of another kernel's values, which this one is about to load, and of the files as that one last saw them. */
  takeSaved(values: ReadonlyMap<Key, Value>): void {
    this.#saved = values;
    for (const [key, value] of values) {
      if (kindOf(key) !== "file" && kindOf(key) !== "listing") continue;
      if (!this.values.has(key)) this.values.set(key, value);
      this.hasFiles = true;
    }
  }

  /** Takes in how files and listings now stand, and says whether any has changed. */
  async refresh({ files = {}, listings = {} }: Collected): Promise<boolean> {
    let hasChanged = false;
    for (const [path, signature] of Object.entries(files)) {
      hasChanged = this.#notice(keyOf("file", path), await this.#files.of(path, signature)) || hasChanged;
    }
    for (const [pattern, version] of Object.entries(listings)) {
      hasChanged = this.#notice(keyOf("listing", pattern), version) || hasChanged;
    }
    return hasChanged;
  }

  /** One at a time, in the kernel's order. Nothing changes until all of its files are hashed. */
  async follow(report: Report, code: Reported | undefined): Promise<Trace> {
    this.hasFiles ||= (report.files ?? report.listings) !== undefined;
    const files: { key: Key; read: string | null; seen?: string; left?: string }[] = [];
    for (const [path, { before, read, after }] of Object.entries(report.files ?? {})) {
      const seen = read ? await this.#files.of(path, before) : undefined;
      const left = after === null ? undefined : await this.#files.of(path, after, { isWritten: true });
      files.push({ key: keyOf("file", path), read, seen, left });
    }
    for (const library of report.upgraded ?? []) this.upgraded.add(library);
    this.values.clock = report.number + 1;
    for (const key of report.reset ?? []) {
      this.values.set(key, { version: INITIAL, digest: INITIAL });
      this.links.drop(key);
    }
    for (const { key, seen } of files) if (seen !== undefined) this.#notice(key, seen);
    const listings = Object.entries(report.listings ?? {}).map(([pattern, version]) => {
      this.#notice(keyOf("listing", pattern), version);
      return keyOf("listing", pattern);
    });

    const facts = new Set(report.facts);
    const settingsWritten = Object.entries(report.settingsWritten ?? {})
      .map(([name, version]) => [keyOf("setting", name), version] as const);
    // Code is taken to set an option before it uses it. A new working folder depends on the last.
    const own = new Set(
      settingsWritten.flatMap(([key, version]) =>
        key.startsWith("setting process:") && version !== this.versionOf(key) ? [] : key
      ),
    );
    const settingUse = settingUseOf(report, code?.shown ?? "figure", own);
    const settings = [
      ...(report.settingsRead ?? []).map((name) => keyOf("setting", name)),
      ...this.settings.values().filter((key) => readsSetting(settingUse, key)),
    ];

    const bound = new Set(report.bound);
    const mutated = Object.keys(report.values).filter((name) =>
      !bound.has(name) && this.#hasChanged(name, report.values[name])
    );
    const certain = [...report.reads ?? [], ...listings, ...settings];
    const filesBy = (how: string): Key[] => files.filter(({ read }) => read === how).map(({ key }) => key);
    const known = new Set([...certain, ...filesBy("read")]);
    const uncertain = new Set(
      [...report.mayRead ?? [], ...mutated, ...filesBy("named")].filter((key) => !known.has(key)),
    );
    const appended = new Set(filesBy("appended"));
    const reads = new Map([...known, ...uncertain, ...appended].map((key) => [key, this.versionOf(key)]));

    const caveat = report.caveats?.[0];
    // What cannot be compared is taken to be the same when the same code makes it of the same inputs.
    let made: string | undefined;
    const lineage = (): string => {
      const inputs = [...reads].filter(([key]) => !uncertain.has(key) || kindOf(key) !== "file");
      const isRepeatable = code && !code.hasFailed && !caveat;
      return made ??= digest(JSON.stringify([code?.source, inputs.sort(), isRepeatable || report.number]));
    };
    const changed = new Set([...bound, ...mutated]);
    const linksMade = report.links.filter(([a, b]) => changed.has(a) || changed.has(b));
    const sources = new Set([...linksMade.flatMap(([a, b]) => [a, b]), ...bound, ...report.deleted ?? []]);
    const isPassedOn = (name: string): boolean => sources.has(name) && !this.values.get(name)?.isConstant;
    const aliased = [...mutated, ...[...report.reads ?? [], ...report.mayRead ?? []].filter(isPassedOn)];
    const writes = new Map<Key, string>();
    const trace: Trace = {
      cellId: code?.cellId,
      reads,
      uncertain,
      appended,
      fromScratch: new Set(settings.filter((key) => this.isFromScratch(key))),
      settingUse,
      readsAllVariables: facts.has("namespace"),
      writes,
      mutated,
      aliased,
      linksSeen: aliased.length > 0 ? Links.of(this.links.around(aliased)) : undefined,
      linksMade,
      incidental: new Set(report.incidental),
      replacesTables: facts.has("replaces"),
      caveat,
      spreadsCaveat: facts.has("captures") || files.some(({ left }) => left !== undefined) ||
        (report.caveats ?? []).some(({ kind }) => kind !== "program"),
    };

    const by = facts.has("restores") ? undefined : { cellId: code?.cellId, writes };
    const write = (key: Key, value: Omit<Value, "by">): void => {
      // What is set on a widget, by a person or by scratch code, counts as left by the cell that made the value. So the
      // cells that read the old one are stale, and running them does not put the widget back.
      const isSet = facts.has("widgets") || (value.isWidget && by && by.cellId === undefined && !bound.has(key));
      const author = isSet && this.values.get(key)?.by || by;
      author?.writes?.set(key, value.version);
      writes.set(key, value.version);
      if (value.uses) this.#globals.set(value.version, { uses: value.uses, stores: value.stores });
      dropOldest(this.#globals, MAX_REMEMBERED);
      this.values.set(key, { ...value, by: author });
    };
    for (const [name, value] of Object.entries(report.values)) {
      const [old, restored] = [this.values.get(name), facts.has("restores") ? this.restoring.get(name) : undefined];
      const earlier = this.#earlier(name, report);
      // A copy may have another digest than its original, and is the same value all the same.
      if (earlier) this.values.set(name, { ...value, version: earlier.version, by: earlier.by });
      else if (!changed.has(name)) this.values.set(name, { version: old?.version ?? INITIAL, by: old?.by, ...value });
      else if (restored?.digest === value.digest) this.values.set(name, restored);
      else write(name, { ...value, version: value.isPartial ? `${value.digest} ${lineage()}` : value.digest! });
      this.links.drop(name, (partner) => bound.has(name) || Object.hasOwn(report.values, partner));
    }
    for (const link of report.links) this.links.add(link);
    for (const name of report.deleted ?? []) {
      writes.set(name, INITIAL);
      this.values.delete(name);
      this.links.drop(name);
    }
    for (const { key, left } of files) if (left !== undefined) write(key, { version: left });
    for (const [key, version] of settingsWritten) {
      const earlier = this.#earlier(key, report);
      if (earlier) this.values.set(key, earlier);
      else write(key, { version: version ?? lineage() });
      this.settings.add(key);
    }
    return trace;
  }

  /** For code that ran unobserved. Without a scan it may have done anything. */
  guess(scan: Scan | undefined, cellId: string | undefined, caveat: Caveat): Trace {
    const reads = new Map([...scan?.reads ?? []].map((name) => [name, this.versionOf(name)]));
    const variables = (): string[] => [...this.values.keys()].filter((key) => kindOf(key) === "variable");
    const unclaimed = scan?.isOpaque ? variables().filter((name) => this.isFromScratch(name)) : [];
    const names = scan
      ? [...scan.binds, ...unclaimed, ...scan.changes.values().filter((name) => this.values.has(name))]
      : variables();
    const version = `guess ${crypto.randomUUID()}`;
    const writes = new Map(names.map((name) => [name, scan?.constants.get(name) ?? version]));
    for (const [name, version] of writes) this.values.set(name, { ...this.values.get(name), version, by: { cellId } });
    return {
      cellId,
      reads,
      uncertain: new Set(reads.keys()),
      appended: NONE,
      fromScratch: NONE,
      readsAllVariables: false,
      writes,
      mutated: [],
      aliased: [],
      linksMade: [],
      incidental: NONE,
      replacesTables: false,
      caveat,
      spreadsCaveat: true,
    };
  }

  #earlier(key: Key, { restored = {} }: Report): Value | undefined {
    if (!Object.hasOwn(restored, key)) return undefined;
    return restored[key] === FROM_DISK ? this.#saved.get(key) : this.values.before(restored[key], key);
  }

  #hasChanged(name: string, { digest, isUsed }: ValueReport): boolean {
    const old = this.values.get(name)?.digest;
    return isUsed === true || (old !== undefined && old !== digest);
  }

  #notice(key: Key, version: string): boolean {
    if (this.versionOf(key) === version) return false;
    this.values.set(key, { version });
    return true;
  }
}
