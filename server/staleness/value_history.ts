import { type Key, kindOf } from "./keys.ts";
import type { Value } from "./kernel_state.ts";
import type { Span } from "./report.ts";

interface Era {
  /** The number of the first run that began with it. */
  readonly since: number;
  value?: Value;
}

const OPEN_END = Number.MAX_SAFE_INTEGER;

/** The present values by key. It remembers the earlier ones, to tell what a checkpoint has. */
export class ValueHistory extends Map<Key, Value> {
  /** The number of the first run that will see what is set now. */
  clock = 0;
  readonly #eras = new Map<Key, Era[]>();

  override set(key: Key, value: Value): this {
    this.#note(key, value);
    return super.set(key, value);
  }

  override delete(key: Key): boolean {
    this.#note(key, undefined);
    return super.delete(key);
  }

  /** As the run of this number found it. */
  before(number: number, key: Key): Value | undefined {
    return this.#eras.get(key)?.findLast(({ since }) => since <= number)?.value;
  }

  /** Files are as they are now, since no checkpoint has them. */
  allBefore(number: number): Map<Key, Value> {
    const all = new Map([...this].filter(([key]) => !this.#eras.has(key)));
    for (const key of this.#eras.keys()) {
      const value = this.before(number, key);
      if (value) all.set(key, value);
    }
    return all;
  }

  /** The runs that began with this version, the latest first. */
  spansOf(key: Key, version: string): Span[] {
    const eras = this.#eras.get(key) ?? [];
    return eras.flatMap((era, at) => era.value?.version === version ? [spanOf(eras, at)] : []).reverse();
  }

  forgetUnless(isKept: (span: Span) => boolean): void {
    for (const [key, eras] of this.#eras) {
      const kept = eras.filter((_, at) => isKept(spanOf(eras, at)));
      if (kept.some(({ value }) => value)) this.#eras.set(key, kept);
      else this.#eras.delete(key);
    }
  }

  #note(key: Key, value: Value | undefined): void {
    if (kindOf(key) === "file" || kindOf(key) === "listing") return;
    const eras = this.#eras.get(key) ?? [];
    const last = eras.at(-1);
    if (last && (last.since === this.clock || last.value?.version === value?.version)) last.value = value;
    else this.#eras.set(key, eras).get(key)!.push({ since: this.clock, value });
  }
}

function spanOf(eras: readonly Era[], at: number): Span {
  return [eras[at].since, at + 1 < eras.length ? eras[at + 1].since - 1 : OPEN_END];
}
