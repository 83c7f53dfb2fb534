/// <reference lib="dom" />
import type { Http } from "./http.ts";

const ACCEPTED = 202;

/** A page's calls. One that takes long holds no connection: the host accepts it, and says when to fetch its reply. */
export class Calls {
  readonly #http: Http;
  readonly #waiting = new Map<string, () => void>();
  #count = 0;

  constructor(http: Http) {
    this.#http = http;
  }

  async make(name: string, input: unknown, signal?: AbortSignal): Promise<Response> {
    const call = String(++this.#count);
    const cancel = (): void => {
      this.#http.post("cancel", { call }).catch(() => {});
      this.askAgain(call);
    };
    // Begun before each request, since the event may overtake the request's own answer.
    const nextNews = (): Promise<void> => new Promise((resolve) => this.#waiting.set(call, resolve));
    signal?.addEventListener("abort", cancel);
    try {
      let news = nextNews();
      let response = await this.#http.post(name, input, signal, { "x-notebench-call": call });
      while (response.status === ACCEPTED) {
        await news;
        news = nextNews();
        response = await this.#http.get(`reply?call=${call}`, signal);
      }
      return response;
    } finally {
      this.#waiting.delete(call);
      signal?.removeEventListener("abort", cancel);
    }
  }

  askAgain(call: string): void {
    this.#waiting.get(call)?.();
  }

  /** For when the connection comes or goes, since an event may have been lost with it. */
  askAllAgain(): void {
    for (const wake of this.#waiting.values()) wake();
  }
}
