/**
 * A window can stop answering without closing, as behind a browser's "Leave site?" or when a remote one loses the
 * network. Its extension host may go on answering for it, so only a question that has to reach the window itself tells.
 */
import { Failure } from "../../common/failure.ts";

/** How long a call waits before the window is asked whether it is there, and how long that then has to answer. */
const SLOW_MS = 1_000;
const PROBE_MS = 9_000;
/** For a window that is there, and slow over one call. */
const PATIENCE_MS = 40_000;
/** Enough for the extension host to answer. One tool call makes several calls, one after another. */
const SILENT_PATIENCE_MS = 250;

/** `outcome` says what became of the call. */
export function notAnswering(outcome: string): Failure {
  return new Failure(
    "locked",
    `The VS Code window that has the notebook open does not answer, ${outcome}. ` +
      "Ask the person to look at it, then call open_notebook.",
    {
      forPerson: {
        en: "The VS Code window that has this notebook open does not answer.",
        zh: "打开此笔记本的 VS Code 窗口没有响应。",
      },
    },
  );
}

export class Responsiveness {
  /** From when a probe is overdue until it is answered. */
  isSilent = false;
  #isProbing = false;
  /** Gives up each call that is under way. */
  readonly #waiting = new Set<() => void>();

  /** Gives the answer, or fails once it is overdue. `probe` settles when the window itself has been heard from. */
  watch<T>(answer: Promise<T>, probe: () => Promise<unknown>): Promise<T> {
    const { promise, resolve, reject } = Promise.withResolvers<T>();
    const giveUp = (): void => reject(notAnswering("and may still act on this call"));
    const overdue = setTimeout(giveUp, this.isSilent ? SILENT_PATIENCE_MS : PATIENCE_MS);
    const slow = setInterval(() => this.#probe(probe), SLOW_MS);
    this.#waiting.add(giveUp);
    answer.then(resolve, reject);
    return promise.finally(() => {
      clearTimeout(overdue);
      clearInterval(slow);
      this.#waiting.delete(giveUp);
    });
  }

  async #probe(probe: () => Promise<unknown>): Promise<void> {
    if (this.#isProbing) return;
    this.#isProbing = true;
    const timer = setTimeout(() => {
      this.isSilent = true;
      for (const giveUp of this.#waiting) giveUp();
    }, PROBE_MS);
    await probe().catch(() => {});
    clearTimeout(timer);
    this.isSilent = this.#isProbing = false;
  }
}
