/** Runs work one piece at a time, in the order given. A piece that fails does not stop those behind it. */
export class Turns {
  #last: Promise<unknown> = Promise.resolve();

  /** The work must not itself wait for a later turn. */
  take<T>(work: () => T | Promise<T>): Promise<T> {
    const result = this.#last.then(work);
    this.#last = result.catch(() => {});
    return result;
  }

  /** Resolves once the work given so far has ended. */
  settled(): Promise<void> {
    return this.take(() => Promise.resolve());
  }
}
