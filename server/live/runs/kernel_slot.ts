import { Failure } from "../../common/failure.ts";
import type { Kernel } from "../../kernels/kernel.ts";
import type { Caller } from "../caller.ts";

export type Launch = (client: Caller, onProgress: (message: string) => void) => Promise<Kernel>;

export interface StopOptions {
  readonly restart?: boolean;
  /** The kernel is known to have ended, though it is shared and would otherwise be taken to live on. */
  readonly isGone?: boolean;
}

async function restartOrLetGo(kernel: Kernel): Promise<void> {
  try {
    await kernel.restart?.();
  } finally {
    await kernel.shutdown();
  }
}

/** The clients of a root share its gateway, as they do its servers, unless they name one or a token themselves. */
function mayBorrow({ grant, root }: Caller, starter: Caller): boolean {
  return grant.gateway === undefined && root.path === starter.root.path;
}

function elsewhere({ grant }: Caller): Failure {
  const where = grant.gateway ? "on a gateway, or with a token, that this client was not given" : "not on your gateway";
  return new Failure(
    "kernel_unavailable",
    `Another client started this notebook's kernel, which is ${where}. Nothing was sent to it. Work on a copy, or have ` +
      "restart_kernel replace that kernel, which loses its variables.",
    {
      forPerson: {
        en: "Another client started this kernel, on another machine. Restart it to work here.",
        zh: "此内核由其他客户端在另一台机器上启动。重启内核后即可在此使用。",
      },
    },
  );
}

/** The place of a notebook's kernel, which outlasts any one kernel in it. */
export class KernelSlot {
  kernel?: Kernel;
  /** Counts the kernels that have started here. */
  generation = 0;
  /** How the last kernel that held any work ended, completing "The kernel ...". */
  lastExit?: string;
  /** A kernel that has been given no code can go without anyone noticing. */
  isUnused = true;
  startedBy?: Caller;
  #died = false;
  /** Set by a restart that found no kernel here, since another program may still have one. */
  #owesRestart = false;
  #starting?: Promise<Kernel>;
  #progress?: string;
  #onProgress?: (message: string) => void;
  readonly #launch: Launch;
  readonly #onChange: () => void;
  readonly #needs: () => string | undefined;
  #startedFor?: string;

  /** `needs` tells what the notebook asks of its environment. */
  constructor(launch: Launch, onChange: () => void, needs: () => string | undefined = () => undefined) {
    this.#needs = needs;
    this.#launch = launch;
    this.#onChange = onChange;
  }

  get state(): "none" | "starting" | "ready" | "dead" {
    return this.kernel ? "ready" : this.#starting ? "starting" : this.#died ? "dead" : "none";
  }

  get isOccupied(): boolean {
    return this.state === "ready" || this.state === "starting";
  }

  /** False where another client's gateway holds the kernel, or this client's does not. */
  isOpenTo(client: Caller): boolean {
    return !this.#isElsewhereFor(client) || mayBorrow(client, this.startedBy!);
  }

  requireOpenTo(client: Caller): void {
    if (!this.isUnused && !this.isOpenTo(client)) throw elsewhere(this.startedBy!);
  }

  /** Lets go of a kernel that was started ahead of need, if the notebook has since declared other dependencies. */
  dropIfOutdated(): void {
    const isSpare = this.isOccupied && this.isUnused && !this.kernel?.sharedWith;
    if (isSpare && this.#startedFor !== this.#needs()) this.stop("was replaced");
  }

  /** The kernel, started with this client's environment if there is none. */
  ensure(client: Caller, onProgress?: (message: string) => void): Promise<Kernel> {
    // One that was only warmed for another client must not decide on which machine this client's code runs.
    if (this.#isElsewhereFor(client) && this.isUnused) this.stop("was replaced");
    if (!this.isOpenTo(client)) return Promise.reject(elsewhere(this.startedBy!));
    if (this.kernel) return Promise.resolve(this.kernel);
    this.#onProgress = onProgress ?? this.#onProgress;
    if (this.#starting) {
      if (this.#progress) onProgress?.(this.#progress);
      return this.#starting;
    }
    this.#progress = undefined;
    this.startedBy = client;
    this.#startedFor = this.#needs();
    const starting: Promise<Kernel> = this.#launchFresh(
      client,
      (message) => this.#onProgress?.(this.#progress = message),
    )
      .then(async (kernel) => {
        if (this.#starting === starting) return this.#occupy(kernel);
        await kernel.shutdown();
        throw new Failure("kernel_unavailable", "The kernel was stopped as it started. Run the cells again.");
      })
      .finally(() => {
        if (this.#starting === starting) this.#starting = undefined;
        this.#onChange();
      });
    this.#starting = starting;
    this.#onChange();
    return starting;
  }

  /**
   * Ends the kernel, if there is one. `reason` completes "The kernel ...". One that is shared is only let go of, unless
   * this is for a `restart`.
   */
  async stop(reason: string, { restart = false, isGone = false }: StopOptions = {}): Promise<void> {
    const { kernel } = this;
    this.#starting = undefined;
    this.#died = false;
    this.#owesRestart = restart && !kernel;
    if (!kernel) return this.#onChange();
    this.#vacate(reason);
    let isRestarted = false;
    try {
      await (restart ? restartOrLetGo(kernel) : kernel.shutdown());
      isRestarted = restart;
    } finally {
      // One that was only let go of still has its variables.
      if (kernel.sharedWith && !isRestarted && !isGone) this.lastExit = undefined;
    }
  }

  /** Moves another slot's kernel here, in place of any that is here, for a notebook that goes on under another name. */
  async takeOver(other: KernelSlot): Promise<void> {
    const { kernel, isUnused, startedBy } = other;
    if (!kernel) return;
    other.#vacate("went with the notebook to its new name");
    const stopped = this.stop("was replaced");
    this.#occupy(kernel);
    this.isUnused = isUnused;
    this.startedBy = startedBy;
    this.#onChange();
    await stopped;
  }

  /** Puts a kernel in the place of one that has been given no code, and as the same generation, since nobody can tell. */
  replaceUnused(kernel: Kernel): void {
    this.kernel!.shutdown();
    this.#occupy(kernel);
    this.generation--;
    this.#onChange();
  }

  #isElsewhereFor({ grant }: Caller): boolean {
    return this.isOccupied && this.startedBy?.grant.gateway !== grant.gateway && !this.kernel?.sharedWith;
  }

  async #launchFresh(...args: Parameters<Launch>): Promise<Kernel> {
    const owesRestart = this.#owesRestart;
    this.#owesRestart = false;
    const kernel = await this.#launch(...args);
    if (!owesRestart || !kernel.sharedWith) return kernel;
    await restartOrLetGo(kernel);
    return await this.#launch(...args);
  }

  #occupy(kernel: Kernel): Kernel {
    this.kernel = kernel;
    this.generation++;
    this.#died = false;
    kernel.ended.then(({ reason }) => {
      if (this.kernel !== kernel) return;
      this.#died = true;
      this.#vacate(reason);
    });
    return kernel;
  }

  #vacate(reason: string): void {
    if (!this.isUnused) this.lastExit = reason;
    this.isUnused = true;
    this.kernel = undefined;
    this.#onChange();
  }
}
