/// <reference lib="dom" />
import { delay } from "../../server/common/delay.ts";
import { recall, remember } from "./storage.ts";

/** The time left to a page that is reloading to take its own drafts back, before another page does. */
const RELOAD_MS = 2_000;
/** All that a browser keeps for an origin. Trying more would only slow each key. */
const MOST_CHARACTERS = 5 * 2 ** 20;

/**
 * Keeps one page's drafts of one document in the browser. Each page has a key of its own, and holds a lock of that name
 * while it lives, so that another takes the drafts over only when it has gone.
 */
export class DraftStore<Draft extends { readonly text: string }> {
  /** False while the browser refuses to hold the drafts. */
  isSafe = true;
  readonly #prefix: string;
  readonly #key: string;
  readonly #closed = new AbortController();
  #isEmpty = true;

  constructor(name: string) {
    this.#prefix = `drafts:${name}:`;
    this.#key = this.#prefix + crypto.getRandomValues(new Uint32Array(2)).join("-");
    const { signal } = this.#closed;
    const closing = new Promise((resolve) => signal.addEventListener("abort", resolve));
    navigator.locks?.request(this.#key, () => closing).catch(() => {});
  }

  /** `take` must write what it is given before it returns, since the old copy is then removed. */
  inherit(take: (drafts: Draft[]) => void): void {
    for (const key of storedKeys(this.#prefix).filter((key) => key !== this.#key)) {
      this.#whenOwnerIsGone(key, () => {
        const stored = recall(key);
        if (Array.isArray(stored)) take(stored.filter((draft) => typeof draft?.text === "string"));
        if (this.isSafe) remember(key, undefined);
      });
    }
  }

  write(drafts: readonly Draft[]): void {
    if (this.#isEmpty && drafts.length === 0) return;
    this.#isEmpty = drafts.length === 0;
    const canFit = drafts.reduce((sum, { text }) => sum + text.length, 0) <= MOST_CHARACTERS;
    this.isSafe = (canFit && remember(this.#key, this.#isEmpty ? undefined : drafts)) || this.#isEmpty;
  }

  close(): void {
    this.#closed.abort();
  }

  /** Plain HTTP from another machine has no locks. A page whose drafts are taken there stores them again as it goes. */
  async #whenOwnerIsGone(key: string, work: () => void): Promise<void> {
    const { signal } = this.#closed;
    const tryNow = (): Promise<boolean> =>
      navigator.locks.request(key, { ifAvailable: true }, (lock) => {
        if (lock && !signal.aborted) work();
        return lock !== null;
      });
    try {
      while (!await tryNow()) {
        await navigator.locks.request(key, { signal }, () => {});
        await delay(RELOAD_MS);
      }
    } catch {
      if (!signal.aborted) work();
    }
  }
}

/** As `recall` takes them. */
function storedKeys(prefix: string): string[] {
  try {
    return Object.keys(localStorage).map((key) => key.replace(/^notebench:/, "")).filter((key) =>
      key.startsWith(prefix)
    );
  } catch {
    return [];
  }
}
