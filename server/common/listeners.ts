/** Those who want to hear of something. */
export class Listeners<News extends unknown[] = []> {
  readonly #all = new Set<(...news: News) => void>();

  get isEmpty(): boolean {
    return this.#all.size === 0;
  }

  /** Gives the function that takes the listener off again. */
  add(listener: (...news: News) => void): () => void {
    this.#all.add(listener);
    return () => this.#all.delete(listener);
  }

  tell(...news: News): void {
    for (const listener of this.#all) listener(...news);
  }

  clear(): void {
    this.#all.clear();
  }
}
