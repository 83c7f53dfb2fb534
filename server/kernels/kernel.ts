import { Failure } from "../common/failure.ts";

/** A Jupyter message, less the header fields that only a transport needs. Contents keep their protocol spelling. */
export interface KernelMessage {
  /** The protocol's `msg_type`. */
  readonly type: string;
  readonly content: Record<string, unknown>;
  readonly metadata?: Record<string, unknown>;
  readonly buffers?: readonly Uint8Array[];
  /**
   * A unique name that the sender gives a comm message. What the kernel publishes in answer carries it too, belongs to
   * no execution, and includes a `status` once the kernel is idle again.
   */
  readonly cause?: string;
}

/** With `isOthers`, another program that shares the kernel has caused the message. */
export type PublishedListener = (message: KernelMessage, isOthers?: boolean) => void;

/** Whether a message is for the latest execution. An update is, whatever caused it, since its display is in a cell. */
export function isForExecution({ type, cause }: KernelMessage): boolean {
  return cause === undefined || type === "update_display_data";
}

export interface ExecuteOptions {
  /** False for scratch code, which leaves the execution count and the `In` and `Out` history alone. */
  readonly storeHistory: boolean;
  /** When false, `input()` raises StdinNotImplementedError. */
  readonly allowStdin: boolean;
  /** Evaluated after the code, for the reply's `user_expressions`. Not every kernel does, or does after an error. */
  readonly userExpressions?: Readonly<Record<string, string>>;
  /**
   * Gets what this execution publishes, and its `input_request`s. Output of background threads keeps coming here after
   * the reply, until the next execution begins.
   */
  readonly onMessage: (message: KernelMessage) => void;
}

/** The content of an `execute_reply`. */
export interface ExecuteReply {
  readonly status: "ok" | "error" | "aborted";
  readonly execution_count: number | null;
  readonly ename?: string;
  readonly evalue?: string;
  readonly user_expressions?: unknown;
}

export interface KernelExit {
  /** Completes "The kernel ...", for example "exited with status 1" or "was killed by SIGKILL". */
  readonly reason: string;
  /** The end of what it wrote to its own stderr, such as a report of a crash. May be empty. */
  readonly log: string;
}

export function deathFailure({ reason, log }: KernelExit): Failure {
  return new Failure("kernel_died", `The kernel ${reason}, and its variables are gone.${log && `\n${log}`}`);
}

/** A running kernel. Once it has ended, whatever waits on it rejects with a `kernel_died` failure. */
export interface Kernel {
  /** Names it for a person, for example "Python 3.12.1 (/project/.venv/bin/python)". */
  readonly description: string;
  readonly ended: Promise<KernelExit>;
  /** The program whose kernel this also is, such as "JupyterLab". `shutdown` then only lets go of it. */
  readonly sharedWith?: string;
  /** Whether that program is running code on it. */
  readonly isBusy?: boolean;
  /** It tells of each change to its environment as that happens, and so need not be asked. */
  readonly reportsEnvironment?: boolean;
  /** It answers a `peek_request` even while it runs a cell. */
  readonly canPeek?: boolean;
  /** It keeps on disk the probes that it has compiled, where later kernels find them. */
  readonly keepsProbes?: boolean;
  /** Whether its server answers now, for a kernel that has one. It takes some seconds to say no. */
  isInReach?(): Promise<boolean>;
  /** Stops that code, where that is notebench's to do. */
  interruptOthers?(): void;
  /** Gives it a fresh process, for all who share it. This object has then ended, and a new launch joins the kernel. */
  restart?(): Promise<void>;
  /** Hears the code that other programs run on it. Undefined means that some may have run unseen. */
  onOthersCode?(listener: (code: string | undefined) => void): void;
  /** Hears all that it publishes, during executions and between them. A kernel without this has no live widgets. */
  onPublished?(listener: PublishedListener): void;
  /** Resolves once the reply is in and all output before it has been delivered. One execution at a time. */
  execute(code: string, options: ExecuteOptions): Promise<ExecuteReply>;
  /** Sends another request, such as `complete_request` or `inspect_request`, and gives its reply's content. */
  request(type: string, content: Record<string, unknown>): Promise<Record<string, unknown>>;
  /** Sends a message that has no reply: `input_reply`, `comm_open`, `comm_msg` or `comm_close`. */
  send(message: KernelMessage): void;
  /** Stops the execution under way, even one that was only just sent. Harmless when idle. */
  interrupt(): void;
  /** Ends the kernel and its children, by force if it does not go at once. */
  shutdown(): Promise<void>;
  /** Resident memory in bytes, where the platform tells. Works while a cell runs. */
  memory(): Promise<number | undefined>;
}

/** A Python that is ready to run the sidecar. */
export interface PreparedPython {
  readonly executable: string;
  /** The kernel's whole environment, with the interpreter's own environment activated. */
  readonly env: Record<string, string>;
  /** A folder or wheel to place last on `sys.path`, which supplies the IPython or pip that the interpreter lacks. */
  readonly supplement?: string;
  readonly umask?: number;
}
