import { stateFolderFor } from "../../history/saved_states.ts";
import { interpreterOf } from "../../kernels/in_use.ts";
import type { Kernel } from "../../kernels/kernel.ts";
import { importedBefore } from "../../kernels/python/imported.ts";
import type { Import } from "../../staleness/preloading.ts";
import type { Caller } from "../caller.ts";
import type { Freshness } from "../freshness.ts";
import type { Hibernation } from "../checkpoints/hibernation.ts";
import type { KernelSlot } from "./kernel_slot.ts";
import { SpareKernel } from "./spare_kernel.ts";

/** An open notebook. */
interface Owner {
  readonly path: string;
  readonly slot: KernelSlot;
  readonly queue: { readonly active: readonly unknown[] };
  readonly freshness: Freshness;
  readonly hibernation: Hibernation;
  /** Undefined where that would run a program which the user has not run before. */
  launchSpare(client: Caller): Promise<Kernel | undefined>;
}

/** Gives the code that a run is going to begin with, if it has any. */
type FirstCode = () => string | undefined;

interface OfferOptions {
  readonly onProgress?: (message: string) => void;
  /** The run's interrupt. */
  readonly signal?: AbortSignal;
}

/** A call that follows at once should have the machine to itself, and a person should have finished the word. */
const QUIET_MS = 250;

const loadCalls = () => import("../../staleness/preloading.ts");

/**
 * Does the notebook's leading imports in a spare kernel, for as long as its own kernel is unused. The spare takes that
 * one's place only if the first code begins with those very imports, so that nothing could have come before them.
 */
export class Preloader {
  readonly #notebook: Owner;
  #spare?: { readonly kernel: SpareKernel; readonly beside: Kernel };
  /** A spare that is in the slot, and the only code that it is known to be right for. */
  #adopted?: { readonly kernel: Kernel; readonly source?: string };
  /** What the last plan was made from, so that none is made twice. */
  #planned?: { readonly beside: Kernel; readonly source?: string };
  /** A kernel that is to do its own imports. */
  #unaided?: Kernel;
  #timer?: ReturnType<typeof setTimeout>;
  /** Counts the calls that have come. Each voids what was under way for an earlier one. */
  #turn = 0;

  constructor(notebook: Owner) {
    this.#notebook = notebook;
  }

  /** Hears that the kernel, the runs or the cells may have changed. */
  follow(): void {
    const kernel = this.#unusedKernel;
    if (this.#spare && this.#spare.beside !== kernel) this.discard();
    clearTimeout(this.#timer);
    if (!kernel || kernel === this.#adopted?.kernel || kernel === this.#unaided) return;
    if (this.#notebook.queue.active.length > 0) return;
    // The run that needs the imports will meet any failure that matters, and report it.
    Deno.unrefTimer(this.#timer = setTimeout(() => this.#plan(kernel).catch(() => {}), QUIET_MS));
  }

  /** Comes before a run or a resume. Resolves once the slot has the kernel that is right for it, or none. */
  async offer(source: FirstCode = () => undefined, { onProgress, signal }: OfferOptions = {}): Promise<void> {
    const { slot, hibernation } = this.#notebook;
    const [turn, spare] = [++this.#turn, this.#spare];
    this.#planned = undefined;
    this.dropUnlessFor(source);
    if (!spare) return;
    const code = source();
    const isWanted = spare.kernel.hasBegun &&
      startsWith(await this.#importsFor(spare.beside, code).catch(() => []), spare.kernel.imports);
    if (isWanted && spare.kernel.isLoading) onProgress?.("Importing packages");
    // An import may hang. Done in the cell itself, it shows its output, and an interrupt shows where it is.
    const giveUp = (): void => {
      if (this.#spare !== spare || !spare.kernel.isLoading) return;
      this.#unaided = spare.beside;
      this.discard();
    };
    if (signal?.aborted) return giveUp();
    signal?.addEventListener("abort", giveUp);
    const kernel = isWanted ? await spare.kernel.adopt({ shows: !hibernation.asleep }) : undefined;
    signal?.removeEventListener("abort", giveUp);
    if (this.#spare !== spare || turn !== this.#turn) return;
    if (!kernel || spare.beside !== this.#unusedKernel || code !== source()) return void this.discard();
    this.#spare = undefined;
    this.#adopted = { kernel, source: code };
    spare.kernel.release();
    slot.replaceUnused(kernel);
  }

  /** Empties the slot if it has a spare that was taken for other code, and says whether it did. */
  dropUnlessFor(source: FirstCode): boolean {
    const adopted = this.#adopted;
    if (!adopted || adopted.kernel !== this.#unusedKernel || adopted.source === source()) return false;
    this.#notebook.slot.stop("was replaced");
    return true;
  }

  async discard(): Promise<void> {
    const spare = this.#spare;
    this.#spare = undefined;
    await spare?.kernel.discard();
  }

  get #unusedKernel(): Kernel | undefined {
    const { kernel, isUnused } = this.#notebook.slot;
    return isUnused && kernel && interpreterOf(kernel) ? kernel : undefined;
  }

  async #plan(beside: Kernel): Promise<void> {
    const { slot, freshness } = this.#notebook;
    const [turn, source, client] = [this.#turn, freshness.runnableCells()[0]?.source, slot.startedBy!];
    if (this.#planned?.beside === beside && this.#planned.source === source) return;
    const planned = this.#planned = { beside, source };
    const familiar = importedBefore(beside);
    if (familiar.length === 0 || !freshness.isTracking || client.grant.env.NOTEBENCH_PRELOAD === "0") return;
    const calls = await loadCalls();
    const imports = await calls.worthLoading(beside, await this.#importsFor(beside, source), familiar);
    if (turn !== this.#turn || planned !== this.#planned || beside !== this.#unusedKernel) return;
    const loading = this.#spare?.kernel.imports;
    if (loading?.length === imports.length && startsWith(imports, loading)) return;
    this.discard();
    if (imports.length === 0) return;
    const launch = async (): Promise<Kernel | undefined> => {
      const kernel = await this.#notebook.launchSpare(client);
      if (!kernel || interpreterOf(kernel) === interpreterOf(beside)) return kernel;
      await kernel.shutdown();
    };
    this.#spare = { beside, kernel: new SpareKernel(imports, { calls, launch, familiar, root: client.root.path }) };
  }

  /** Saved variables come back before any code runs. The unused kernel does the reading, as the spare may be busy. */
  async #importsFor(kernel: Kernel, source: string | undefined): Promise<Import[]> {
    const { hibernation, path } = this.#notebook;
    const calls = await loadCalls();
    if (hibernation.asleep) return await calls.resumedImports(kernel, stateFolderFor(path));
    return source === undefined ? [] : await calls.leadingImports(kernel, source);
  }
}

function startsWith(imports: readonly Import[], start: readonly Import[]): boolean {
  return start.every(([module, name], index) => imports[index]?.[0] === module && imports[index][1] === name);
}
