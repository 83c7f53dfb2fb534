/** Looks for what a page has to know of a notebook, and that makes no event. */
import { attempt } from "../../files/lenient.ts";
import { logPathFor } from "../../history/log.ts";
import type { Kernel } from "../../kernels/kernel.ts";
import type { LiveNotebook } from "../../live/live_notebook.ts";

const POLL_MS = 2_000;

export class NotebookPoll {
  /** Counts the times that entries were taken out of its history, as `forget` does from any process. */
  historyCuts = 0;
  readonly #notebook: LiveNotebook;
  readonly #onChange: () => void;
  #log?: Deno.FileInfo;
  /** The kernel whose server did not answer when it was last asked. */
  #silent?: Kernel;
  #timer?: ReturnType<typeof setTimeout>;
  #isStopped = false;

  constructor(notebook: LiveNotebook, onChange: () => void) {
    this.#notebook = notebook;
    this.#onChange = onChange;
    this.#log = this.#statLog();
    this.#wait();
  }

  get isOutOfReach(): boolean {
    return this.#silent !== undefined && this.#silent === this.#notebook.slot.kernel;
  }

  stop(): void {
    this.#isStopped = true;
    clearTimeout(this.#timer);
  }

  #wait(): void {
    if (!this.#isStopped) {
      Deno.unrefTimer(this.#timer = setTimeout(() => this.#look().then(() => this.#wait()), POLL_MS));
    }
  }

  #statLog(): Deno.FileInfo | undefined {
    return attempt(() => Deno.statSync(logPathFor(this.#notebook.path)));
  }

  async #look(): Promise<void> {
    const [before, now] = [this.#log, this.#log = this.#statLog()];
    // A log is only added to, or else replaced by a new file. One that is new here may have been replaced already.
    if (before?.ino !== now?.ino || (now?.size ?? 0) < (before?.size ?? 0)) {
      this.historyCuts++;
      this.#onChange();
    }
    const { kernel } = this.#notebook.slot;
    const silent = await kernel?.isInReach?.().catch(() => false) === false ? kernel : undefined;
    if (silent === this.#silent) return;
    this.#silent = silent;
    this.#onChange();
  }
}
