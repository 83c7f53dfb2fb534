import type { Kernel } from "../kernels/kernel.ts";
import type { Effects } from "./effects.ts";
import { roughEffects, withoutData } from "./rough.ts";

/** A run that is asked for meanwhile waits for one batch at most, which takes some milliseconds. */
export const BATCH = { sources: 100, characters: 20_000 };
/** While cells keep coming, the kernel is asked no more often than this, unless a reply needs it. */
const INTERVAL_MS = 250;
/** How long a reply waits for a batch. Another program may keep a shared kernel busy for hours. */
const PATIENCE_MS = { own: 5_000, shared: 700 };
const MAX_FAILURES = 3;
/** Even a repeated `import()` takes a turn of the event loop, by when a save may be over. */
let parser: typeof import("./parser.ts") | undefined;

/** Knows the effects of sources: as the kernel's parser found them, or a rough guess until it has had the time. */
export class Analyst {
  /** Rises whenever guesses are replaced. */
  version = 0;
  isForeign = false;
  readonly #kernel: Kernel;
  readonly #wanted: () => Iterable<string>;
  readonly #onResults: () => void;
  #known = new Map<string, { readonly effects: Effects; readonly isExact: boolean }>();
  #failures = 0;
  #pauses = 0;
  #runs = 0;
  #askedAt = -Infinity;
  #timer?: ReturnType<typeof setTimeout>;
  /** The batch under way. It resolves early, to false, when it is no longer worth waiting for. */
  #asking?: PromiseWithResolvers<boolean>;
  #isOverdue = false;

  /** `wanted` gives the sources that have no exact analysis, the most urgent first. */
  constructor(kernel: Kernel, wanted: () => Iterable<string>, onResults: () => void) {
    this.#kernel = kernel;
    this.#wanted = wanted;
    this.#onResults = onResults;
    kernel.ended.then(() => {
      this.#failures = Infinity;
      clearTimeout(this.#timer);
    });
  }

  get size(): number {
    return this.#known.size;
  }

  get isRested(): boolean {
    return performance.now() - this.#askedAt > INTERVAL_MS;
  }

  /** The guesses that it has will stay. */
  get hasGivenUp(): boolean {
    return this.#failures >= MAX_FAILURES;
  }

  effectsOf(source: string): Effects {
    let known = this.#known.get(source);
    if (!known) this.#known.set(source, known = { effects: roughEffects(withoutData(source)), isExact: false });
    return known.effects;
  }

  isExact(source: string): boolean {
    return this.#known.get(source)?.isExact ?? false;
  }

  keepOnly(sources: ReadonlySet<string>): void {
    this.#known = new Map([...this.#known].filter(([source]) => sources.has(source)));
  }

  /** Leaves the kernel alone, and has nobody wait for it, until the returned function is called. */
  pause(): () => void {
    this.#pauses++;
    this.#runs++;
    this.#asking?.resolve(false);
    // The batch may be queued behind the code that is to run, and is worth waiting for again after that.
    if (!this.#isOverdue) this.#asking &&= Promise.withResolvers();
    return () => {
      this.#pauses--;
      this.schedule();
    };
  }

  /** Catches up in a while. */
  schedule(): void {
    if (this.#timer !== undefined || this.hasGivenUp) return;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      this.catchUp();
    }, INTERVAL_MS);
    Deno.unrefTimer(this.#timer);
  }

  /** Resolves when all is analysed, or the kernel turns out to be busy or unable. */
  async catchUp({ batches = Infinity } = {}): Promise<void> {
    for (const runs = this.#runs; batches-- > 0 && this.#pauses === 0 && this.#runs === runs;) {
      this.#ask(this.#wanted());
      if (this.#kernel.isBusy || !await this.#asking?.promise) return;
    }
  }

  /** Starts on a source that the notebook is about to have, if the kernel is free. */
  foresee(source: string): void {
    if (this.#pauses === 0 && !this.isExact(source)) this.#ask([source]);
  }

  async #ask(sources: Iterable<string>): Promise<void> {
    if (this.#asking || this.hasGivenUp) return;
    const batch = new Set<string>();
    let characters = 0;
    for (const source of sources) {
      batch.add(source);
      if ((characters += source.length) > BATCH.characters || batch.size === BATCH.sources) break;
    }
    if (batch.size === 0) return;
    this.#asking = Promise.withResolvers();
    this.#isOverdue = false;
    const timer = setTimeout(() => {
      this.#isOverdue = true;
      this.#asking?.resolve(false);
    }, PATIENCE_MS[this.#kernel.sharedWith ? "shared" : "own"]);
    const hasWorked = await this.#analyse([...batch]).then(() => true, () => false);
    clearTimeout(timer);
    this.#failures = this.isForeign ? Infinity : hasWorked ? 0 : this.#failures + 1;
    this.#asking.resolve(hasWorked);
    this.#asking = undefined;
    this.#askedAt = performance.now();
    this.version++;
    this.#onResults();
    this.schedule();
  }

  async #analyse(sources: readonly string[]): Promise<void> {
    const results = await (parser ??= await import("./parser.ts")).analyse(this.#kernel, sources.map(withoutData));
    if (!results) this.isForeign = true;
    results?.forEach((effects, at) => this.#known.set(sources[at], { effects, isExact: true }));
  }
}
