import { Listeners } from "../../server/common/listeners.ts";

/** One listener's fault must not end the stream for all. */
export function shielded<News extends unknown[]>(listener: (...news: News) => void): (...news: News) => void {
  return (...news) => {
    try {
      listener(...news);
    } catch (error) {
      reportError(error);
    }
  };
}

/** Who listens to which notebook, folder or canvas. */
export class Watches<News extends unknown[] = []> {
  readonly #byName = new Map<string, Listeners<News>>();
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  get names(): string[] {
    return [...this.#byName.keys()];
  }

  add(name: string, listener: (...news: News) => void): () => void {
    const listeners = this.#byName.get(name) ?? new Listeners<News>();
    const remove = listeners.add(shielded(listener));
    this.#byName.set(name, listeners);
    this.#onChange();
    return () => {
      remove();
      if (this.#byName.get(name)?.isEmpty) this.#byName.delete(name);
      this.#onChange();
    };
  }

  tell(name: string, ...news: News): void {
    this.#byName.get(name)?.tell(...news);
  }
}
