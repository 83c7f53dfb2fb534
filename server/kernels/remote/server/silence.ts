import { within } from "../../../common/delay.ts";
import { Failure } from "../../../common/failure.ts";

/** An answer that takes longer raises the question whether the server answers anything. */
export const SLOW_MS = 3_000;
/** Until then, it may just be saving a large notebook. */
const PATIENCE_MS = 10_000;
/** For a server that has long been silent, and may just have been resumed. */
const GLANCE_MS = 500;

/** Tells a server that answers nothing, as when it is suspended, from one that is slow over a single request. */
export class Silence {
  readonly #url: string;
  readonly #probe: () => Promise<boolean>;
  #since?: number;
  /** It waits while the server is silent, and so hears the moment that it is back. */
  #probing?: Promise<void>;

  /** `probe` asks something that costs the server nothing, and gives false if its time ran out. */
  constructor(url: string, probe: () => Promise<boolean>) {
    this.#url = url;
    this.#probe = probe;
  }

  get isSilent(): boolean {
    return this.#since !== undefined;
  }

  get milliseconds(): number {
    return this.#since === undefined ? 0 : performance.now() - this.#since;
  }

  noteAnswer(): void {
    this.#since = undefined;
  }

  /** Call when a question has been open for `SLOW_MS`. */
  suspect(askedAt: number): void {
    this.#since ??= askedAt;
    this.#awaitAnswer();
  }

  /** For what can be done without the server, and so waits next to no time for it. */
  async lasts(): Promise<boolean> {
    if (this.isSilent && !this.#probing) await within(GLANCE_MS, this.#awaitAnswer());
    return this.isSilent;
  }

  /** Asks the server, though nothing else is wanted of it. */
  async answers(): Promise<boolean> {
    const askedAt = performance.now();
    if (!await within(SLOW_MS, this.#awaitAnswer().then(() => true))) this.suspect(askedAt);
    return !this.isSilent;
  }

  /** Gives a silent server a little longer, and fails if it still does not answer. */
  async requireAnswer(): Promise<void> {
    if (this.isSilent) await within(Math.max(GLANCE_MS, PATIENCE_MS - this.milliseconds), this.#awaitAnswer());
    if (!this.isSilent) return;
    throw new Failure(
      "server_unreachable",
      `${this.#url} has not answered for ${Math.round(this.milliseconds / 1000)} s, as when it is suspended or the ` +
        "network is down. Have the person resume or end it, and try again.",
      {
        forPerson: {
          en: `The server at ${this.#url} does not answer. It may be suspended, or the network down.`,
          zh: `服务器 ${this.#url} 没有响应，可能已被挂起或网络已中断。`,
        },
      },
    );
  }

  /** Waits for an answer for as long as the server gives any. The work behind it goes on, so that has to be harmless. */
  async watch<T>(answer: Promise<T>): Promise<T> {
    const isOver = answer.then(() => true, () => true);
    while (true) {
      const since = performance.now();
      if (await within(this.isSilent ? 0 : SLOW_MS, isOver)) return await answer;
      this.suspect(since);
      await Promise.race([isOver, this.requireAnswer()]);
    }
  }

  #awaitAnswer(): Promise<void> {
    return this.#probing ??= this.#probe().then((isAnswered) => {
      this.#probing = undefined;
      if (isAnswered) this.noteAnswer();
    });
  }
}
