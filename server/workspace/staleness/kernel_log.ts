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

/** All the code that one kernel has run, and the model of the namespace that it left. */
export class KernelLog {
  length = 0;
  readonly #analyst: Analyst;
  /** Has been played the entries that will not change any more. */
  readonly #settled = new Namespace();
  #recent: LogEntry[] = [];
  #draft?: { readonly namespace: Namespace; readonly version: number; played: number };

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
    if (hasFailed) this.#draft = undefined;
  }

  /** The sources whose analysis it may yet need. */
  get sources(): string[] {
    return this.#recent.flatMap(({ source }) => source ?? []);
  }

  effectsOf(source: string | undefined, hasFailed: boolean): Effects {
    const effects: Effects = source === undefined ? ["anything"] : this.#analyst.effectsOf(source);
    // Nothing tells how far it got.
    return effects && hasFailed ? ["branch", effects, null] : effects;
  }

  /** Lets go of the entries that have ended and been analysed. */
  settle(): void {
    const isFinal = ({ source, outcome }: LogEntry): boolean =>
      outcome !== "running" && (source === undefined || this.#analyst.isExact(source));
    const open = this.#recent.findIndex((entry) => !isFinal(entry));
    const final = this.#recent.splice(0, open < 0 ? Infinity : open);
    for (const entry of final) this.#play(entry, this.#settled);
    if (final.length > 0) this.#draft = undefined;
  }

  /** The model as of now. It must not be changed. */
  namespace(): Namespace {
    this.settle();
    if (this.#recent.length === 0) return this.#settled;
    const { version } = this.#analyst;
    if (this.#draft?.version !== version) this.#draft = { namespace: this.#settled.fork(), version, played: 0 };
    const draft = this.#draft;
    while (draft.played < this.#recent.length) this.#play(this.#recent[draft.played++], draft.namespace);
    return draft.namespace;
  }

  #play(entry: LogEntry, namespace: Namespace): void {
    const effects = this.effectsOf(entry.source, entry.outcome === "failed");
    entry.trace = play(effects, namespace, namespace.stamp(entry.identity));
  }
}
