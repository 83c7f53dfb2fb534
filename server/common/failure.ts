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

/** An expected failure. Its message says what went wrong and names the next step. */
export class Failure extends Error {
  override readonly name = "Failure";
  readonly code: FailureCode;

  constructor(code: FailureCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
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
