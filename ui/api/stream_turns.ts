/// <reference lib="dom" />

/** A browser opens six HTTP/1.1 connections to an origin at most, and calls need some of them. */
const MAX_STREAMS = 3;

/** Has a hidden page give up its event stream, until it is shown again, once enough others have been used since. */
export class StreamTurns {
  /** Set while this page goes without, and resolves when that ends. */
  pause?: Promise<void>;
  readonly #channel = new BroadcastChannel("notebench streams");
  readonly #closed = new AbortController();

  constructor(onPause: () => void) {
    const self = Math.random();
    const usedSince = new Set<number>();
    let resume = (): void => {};
    const claim = (): void => {
      usedSince.clear();
      this.pause = undefined;
      resume();
      this.#channel.postMessage(self);
    };
    this.#channel.onmessage = ({ data }) => {
      if (usedSince.add(data).size < MAX_STREAMS || !document.hidden || this.pause) return;
      this.pause = new Promise((resolve) => resume = resolve);
      onPause();
    };
    document.addEventListener("visibilitychange", () => document.hidden || claim(), { signal: this.#closed.signal });
    claim();
  }

  close(): void {
    this.#closed.abort();
    this.#channel.close();
  }
}
