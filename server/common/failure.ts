export type FailureCode =
  | "already_exists"
  | "ambiguous_match"
  | "host_unavailable"
  | "internal_error"
  | "invalid_arguments"
  | "invalid_file"
  | "invalid_notebook"
  | "io_error"
  | "kernel_died"
  | "kernel_unavailable"
  | "locked"
  | "no_match"
  | "not_found"
  | "outside_root"
  | "permission_denied"
  | "plan_changed"
  | "read_only"
  | "revision_conflict"
  | "save_failed"
  | "server_error"
  | "server_refused"
  | "server_unreachable"
  | "too_large";

/** What a page shows in place of the message, which is worded for an agent and names tools and arguments. */
export interface PersonWording {
  readonly en: string;
  readonly zh: string;
  /** Another program's own words, such as an installer's last lines. They are shown as they are. */
  readonly quote?: string;
}

/** A failure as the API and its events give it. */
export interface FailureData {
  readonly code: FailureCode;
  readonly message: string;
  readonly forPerson?: PersonWording;
}

export interface FailureOptions extends ErrorOptions {
  /** For a failure that a person can meet, and that its code alone does not explain. Default: that of the `cause`. */
  readonly forPerson?: PersonWording;
}

/** An expected failure. Its message says what went wrong and names the next step. */
export class Failure extends Error {
  override readonly name = "Failure";
  readonly code: FailureCode;
  readonly forPerson?: PersonWording;

  constructor(code: FailureCode, message: string, options?: FailureOptions) {
    super(message, options);
    this.code = code;
    this.forPerson = options?.forPerson ?? (options?.cause instanceof Failure ? options.cause.forPerson : undefined);
  }

  get data(): FailureData {
    const { code, message, forPerson } = this;
    return { code, message, ...forPerson && { forPerson } };
  }

  override toString(): string {
    return `${this.code}: ${this.message}`;
  }
}

const SYSTEM_CODES: Record<string, FailureCode> = {
  EACCES: "permission_denied",
  EPERM: "permission_denied",
  EROFS: "permission_denied",
  ENOENT: "not_found",
  ENOTDIR: "not_found",
  EEXIST: "already_exists",
};

/** Gives any thrown value a code, so that every door reports errors in one shape. */
export function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  const { message = String(error), code } = (error ?? {}) as { message?: string; code?: unknown };
  if (typeof code === "string" && /^E[A-Z]+$/.test(code)) {
    return new Failure(SYSTEM_CODES[code] ?? "io_error", `${message}. Mend that and try again.`, { cause: error });
  }
  return new Failure("internal_error", `${message}. This is a fault in notebench; please report it.`, { cause: error });
}
