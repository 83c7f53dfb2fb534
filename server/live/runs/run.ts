import type { Failure } from "../../common/failure.ts";
import type { Output } from "../../common/notebook/format.ts";
import { OutputCollector, type OutputMark, type OutputMessage } from "../../common/notebook/output_collector.ts";
import type { Rewound } from "../../common/rewound.ts";
import type { Approval } from "./approval.ts";
import type { Caller } from "../caller.ts";
import type { Action } from "../../history/record.ts";
import type { FailedFrame } from "../variable_types.ts";
import { ExecutedCode } from "./executed_code.ts";

export type StepState = "queued" | "running" | "ok" | "error" | "interrupted" | "died" | "skipped" | "not run";

/** One cell of a run, or its scratch code. */
export class Step {
  /** A cell's source is taken when its turn comes, so that an edit made meanwhile is what runs. */
  target: { readonly cellId: string } | { readonly code: string };
  readonly collector = new OutputCollector();
  state: StepState = "queued";
  startedAt?: number;
  endedAt?: number;
  /** Why it was skipped, or the error it ended in; a failed magic has that and no error output. */
  detail?: string;
  /** What the user's code was working with when it raised. It is never saved. */
  failedFrame?: FailedFrame;
  /** The cell's source as it ran. */
  source?: string;
  /** Another program took its cell, or code that ran before it, out of the notebook before its outputs were saved. */
  isOrphaned = false;

  constructor(target: Step["target"]) {
    this.target = target;
  }

  get cellId(): string | undefined {
    return "cellId" in this.target ? this.target.cellId : undefined;
  }

  /** Stays with its cell when another program gives that a new id. */
  follow(successors: ReadonlyMap<string, string> | undefined): void {
    const cellId = this.cellId && successors?.get(this.cellId);
    if (cellId) this.target = { cellId };
  }
}

export interface RunOptions {
  readonly client: Caller;
  readonly action: Action;
  readonly stopOnError: boolean;
  readonly allowStdin: boolean;
  /** Leaves out cells tagged `skip-execution`, as a run of the whole notebook does. */
  readonly honourSkipTag?: boolean;
  /** Starts a kernel even if there is nothing to run. */
  readonly needsKernel?: boolean;
  /** Its steps are only a forecast. Each next one is chosen by what those before it have left. */
  readonly isStale?: boolean;
  /** Puts the variables back after its scratch code. */
  readonly discards?: boolean;
  /** What it does to the variables in place of running anything. */
  readonly task?: () => Promise<Rewound>;
  /** With one, the run ends before any code that it does not have. */
  readonly approval?: Approval;
  /** Hears what its code publishes, including what a later `clear_output` takes back. */
  readonly onMessage?: (message: OutputMessage) => void;
}

/** What one call asked to have run. */
export class Run {
  readonly steps: Step[];
  readonly options: RunOptions;
  state: "queued" | "starting" | "running" | "finished" = "queued";
  /** What is being done to get a kernel, while `starting`. */
  progress?: string;
  /** The step that ended it: by an error, or by `sys.exit(0)`, in which case its state is "ok". */
  stoppedAt?: Step;
  /** The step that it ended before, because its code had not been approved. */
  refusedAt?: Step;
  /** What kept it from running or ended its kernel. */
  failure?: Failure;
  /** Says where the outputs are that the notebook could not take. */
  rescue?: string;
  rewound?: Rewound;
  /** The variables that it took from checkpoints. */
  restored: readonly string[] = [];
  readonly executed = new ExecutedCode();
  readonly cancellation = new AbortController();

  constructor(targets: readonly Step["target"][], options: RunOptions) {
    this.steps = targets.map((target) => new Step(target));
    this.options = options;
  }

  /** Makes this cell's step the next, and drops those that were forecast before it. With no cell, drops all that wait. */
  advanceTo(cellId: string | undefined): Step | undefined {
    const first = this.steps.findLastIndex(({ state }) => state !== "queued") + 1;
    if (cellId === undefined) return void this.steps.splice(first);
    const at = this.steps.findIndex((step, at) => at >= first && step.cellId === cellId);
    if (at < 0) this.steps.splice(first, 0, new Step({ cellId }));
    else this.steps.splice(first, at - first);
    return this.steps[first];
  }
}

export interface InputPrompt {
  readonly prompt: string;
  readonly password: boolean;
}

/** How much of a run one client has been shown. */
export class RunCursor {
  sawEnd = false;
  waitingCalls = 0;
  /** The outputs that the run's cells had when this client started it, by cell id. Dropped once it has seen the end. */
  previousOutputs?: ReadonlyMap<string, readonly Output[]>;
  #shown = new Map<Step, { state: StepState; mark: OutputMark }>();

  copy(): RunCursor {
    const copy = new RunCursor();
    copy.#shown = new Map(this.#shown);
    return copy;
  }

  /** The steps that have changed since the last call, each with its new outputs. */
  advance(run: Run): { step: Step; outputs: Output[]; continued: boolean; earlier: number }[] {
    this.sawEnd = run.state === "finished";
    return run.steps.flatMap((step) => {
      const shown = this.#shown.get(step);
      const outputs = step.collector.outputsSince(shown?.mark ?? new Map());
      const isOver = step.state !== "running" && step.state !== "queued";
      if (isOver && shown?.state === step.state && outputs.length === 0) return [];
      this.#shown.set(step, { state: step.state, mark: step.collector.mark(isOver) });
      const positions = Array.from(shown?.mark.values() ?? [], ({ position }) => position);
      return [{ step, outputs, continued: positions.length > 0, earlier: positions.reduce((sum, at) => sum + at, 0) }];
    });
  }
}
