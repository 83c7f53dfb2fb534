import { codeOf } from "./error_code.ts";

const RETRY_MS = 3_000;

export interface AutosavePace {
  /** How long the person must stop typing before a save. */
  readonly pauseMs: number;
  /** The longest that typing without a pause stays unsaved. Default: no limit. */
  readonly longestUnsavedMs?: number;
}

/** Whether another's change got in first. That is no failure to show: the change is about to be heard of. */
export function isOvertaken(error: unknown): boolean {
  return codeOf(error) === "revision_conflict";
}

/** Decides when typing is saved and when a save is tried again, and sends calls one at a time, in order. */
export class Autosave {
  readonly #flush: () => unknown;
  readonly #pace: AutosavePace;
  readonly #onCallEnd?: () => void;
  #queue: Promise<unknown> = Promise.resolve();
  #waiting = 0;
  #timer?: ReturnType<typeof setTimeout>;
  #deadline?: number;
  #isClosed = false;

  /** `flush` saves all that is unsaved, and begins by calling `cancel`. */
  constructor(flush: () => unknown, pace: AutosavePace, onCallEnd?: () => void) {
    this.#flush = flush;
    this.#pace = pace;
    this.#onCallEnd = onCallEnd;
  }

  /** No save is planned, and no call is under way. */
  get isIdle(): boolean {
    return this.#timer === undefined && this.#waiting === 0;
  }

  get isSending(): boolean {
    return this.#waiting > 0;
  }

  /** Resolves when the calls so far have ended, however they did. */
  get sent(): Promise<unknown> {
    return this.#queue;
  }

  typed(): void {
    const { pauseMs, longestUnsavedMs = Infinity } = this.#pace;
    this.#deadline ??= Date.now() + longestUnsavedMs;
    this.#schedule(Math.min(pauseMs, this.#deadline - Date.now()));
  }

  /** For typing that is still unsaved. After a failure it waits longer. */
  retry(failure?: unknown): void {
    this.#schedule(failure ? RETRY_MS : this.#pace.pauseMs);
  }

  cancel(): void {
    clearTimeout(this.#timer);
    this.#timer = this.#deadline = undefined;
  }

  enqueue<T>(work: () => Promise<T>): Promise<T> {
    // With nothing ahead of it the call leaves now, and the host works while the page is still drawing.
    const result = this.#waiting++ === 0 ? new Promise<T>((resolve) => resolve(work())) : this.#queue.then(work);
    this.#queue = result.catch(() => {}).then(() => {
      this.#waiting--;
      this.#onCallEnd?.();
    });
    return result;
  }

  /** Saves once more, and plans nothing after that. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#flush();
  }

  #schedule(milliseconds: number): void {
    clearTimeout(this.#timer);
    if (!this.#isClosed) this.#timer = setTimeout(this.#flush, milliseconds);
  }
}
