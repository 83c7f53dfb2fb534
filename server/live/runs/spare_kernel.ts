import type { Kernel, KernelMessage } from "../../kernels/kernel.ts";
import type * as Preloading from "../../staleness/preloading.ts";

export interface SpareOptions {
  readonly calls: typeof Preloading;
  readonly launch: () => Promise<Kernel | undefined>;
  /** The modules that the user has imported before. */
  readonly familiar: readonly string[];
  readonly root: string;
}

/** What a cell can show later just as well. A widget, for one, would have missed its page. */
const REPLAYABLE = ["stream", "display_data", "update_display_data"];
const MAX_OUTPUTS = 1_000;

/** A kernel that nobody sees, which does some imports and then waits to be wanted. */
export class SpareKernel {
  /** What it is to load. An import that turns out to be unfit is dropped, with all that follow. */
  imports: readonly Preloading.Import[];
  /** Until then, an ordinary kernel would be done sooner. */
  hasBegun = false;
  isLoading = true;
  readonly #options: SpareOptions;
  readonly #loaded: Promise<boolean>;
  #kernel?: Kernel;
  #outputs: KernelMessage[][] = [];
  /** Whether to start again without an unfit import, which nobody should wait for. */
  #mayRetry = true;
  #isSpoiled = false;
  #isGone = false;

  constructor(imports: readonly Preloading.Import[], options: SpareOptions) {
    this.imports = imports;
    this.#options = options;
    this.#loaded = this.#load().catch(() => false).finally(() => this.isLoading = false);
  }

  /** Waits for the imports, and gives the kernel if they would still come to the same. `shows` keeps their output. */
  async adopt({ shows }: { shows: boolean }): Promise<Kernel | undefined> {
    this.#mayRetry = false;
    if (!await this.#loaded || this.#isSpoiled) return undefined;
    const [kernel, outputs] = [this.#kernel!, this.#outputs];
    return await this.#options.calls.adopt(kernel, shows ? outputs : null).catch(() => false) ? kernel : undefined;
  }

  /** Its kernel is now somebody else's to end. */
  release(): void {
    this.#isGone = true;
    this.#kernel = undefined;
    this.#outputs = [];
  }

  async discard(): Promise<void> {
    const kernel = this.#kernel;
    this.release();
    await kernel?.shutdown();
  }

  async #load(): Promise<boolean> {
    const { calls, launch, familiar, root } = this.#options;
    const kernel = await launch();
    if (!kernel) return false;
    if (this.#isGone) return await kernel.shutdown().then(() => false);
    [this.#kernel, this.#outputs, this.#isSpoiled, this.hasBegun] = [kernel, [], false, true];
    kernel.onPublished!((message) => this.#kernel === kernel && this.#keep(message));
    for (const [index, one] of this.imports.entries()) {
      this.#outputs.push([]);
      const isFit = await calls.load(kernel, one, familiar, root).then(() => true, () => false);
      if (isFit && !this.#isSpoiled && !this.#outputs.at(-1)?.some(calls.namesItsLine)) continue;
      kernel.shutdown();
      this.imports = this.imports.slice(0, index);
      this.hasBegun = false;
      return this.#mayRetry && !this.#isGone && index > 0 && await this.#load();
    }
    return true;
  }

  #keep({ type, content }: KernelMessage): void {
    const outputs = this.#outputs.at(-1);
    if (outputs && REPLAYABLE.includes(type) && outputs.length < MAX_OUTPUTS) outputs.push({ type, content });
    else this.#isSpoiled = true;
  }
}
