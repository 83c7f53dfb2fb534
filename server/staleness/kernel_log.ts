import type { Trace } from "./access.ts";
import type { Analyst } from "./analyst.ts";
import type { Effects } from "./effects.ts";
import { play } from "./interpreter.ts";
import { mix, Namespace } from "./namespace.ts";

export interface LogEntry {
  /** Undefined for code that nobody saw. */
  readonly source: string | undefined;
  /** How many came before it. */
  readonly sequence: number;
  readonly identity: number;
  outcome: "running" | "ok" | "failed";
  /** Up to date after a call of `namespace`. */
  trace?: Trace;
}

const ANYTHING: Effects = ["anything"];
const partialEffects = new WeakMap<NonNullable<Effects>, Effects>();

/** All the code that one kernel has run, and the model of the namespace that it left. */
export class KernelLog {
  length = 0;
  readonly #analyst: Analyst;
  readonly #namespace = new Namespace();
  /** The entries from the first whose effects may yet change, and how those that have been played were. */
  readonly #recent: LogEntry[] = [];
  readonly #played: { readonly effects: Effects; readonly mark: number }[] = [];
  #version = 0;

  constructor(analyst: Analyst) {
    this.#analyst = analyst;
  }

  add(source: string | undefined): LogEntry {
    const sequence = this.length++;
    const entry: LogEntry = { source, sequence, identity: mix(sequence, 7), outcome: "running" };
    this.#recent.push(entry);
    return entry;
  }

  end(entry: LogEntry, hasFailed: boolean): void {
    entry.outcome = hasFailed ? "failed" : "ok";
    if (hasFailed) this.#version = -1;
  }

  /** The sources whose analysis it may yet need. */
  *sources(): Generator<string> {
    for (const { source } of this.#recent) if (source !== undefined) yield source;
  }

  /** The same object each time, for as long as nothing more is known. */
  effectsOf(source: string | undefined, outcome?: LogEntry["outcome"]): Effects {
    const effects = source === undefined ? ANYTHING : this.#analyst.effectsOf(source);
    if (!effects || outcome !== "failed") return effects;
    // Nothing tells how far it got.
    if (!partialEffects.has(effects)) partialEffects.set(effects, ["branch", effects, null]);
    return partialEffects.get(effects)!;
  }

  /** Lets go of the entries that have ended and been analysed. */
  settle(): void {
    const open = this.#recent.findIndex(({ source, outcome }) =>
      outcome === "running" || (source !== undefined && !this.#analyst.hasGivenUp && !this.#analyst.isExact(source))
    );
    const count = open < 0 ? this.#recent.length : open;
    this.#playUpTo(count);
    this.#recent.splice(0, count);
    this.#played.splice(0, count);
    this.#namespace.forget(this.#played[0]?.mark ?? this.#namespace.mark);
  }

  /** The model as of now. Whoever changes it has to roll it back. */
  namespace(): Namespace {
    this.settle();
    this.#playUpTo(this.#recent.length);
    return this.#namespace;
  }

  #playUpTo(count: number): void {
    const [recent, played, namespace] = [this.#recent, this.#played, this.#namespace];
    const effectsAt = (at: number): Effects => this.effectsOf(recent[at].source, recent[at].outcome);
    if (this.#version !== this.#analyst.version) {
      this.#version = this.#analyst.version;
      const outdated = played.findIndex(({ effects }, at) => effects !== effectsAt(at));
      if (outdated >= 0) namespace.rollBack(played.splice(outdated)[0].mark);
    }
    for (let at = played.length; at < count; at++) {
      played.push({ effects: effectsAt(at), mark: namespace.mark });
      recent[at].trace = play(played[at].effects, namespace, namespace.stamp(recent[at].identity));
    }
  }
}
