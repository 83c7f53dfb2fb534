/** What a kernel says of a value. Only types. */

export interface Variable {
  readonly name: string;
  readonly type: string;
  /** Of a table or array. */
  readonly shape?: readonly number[];
  readonly bytes?: number;
  /** Of a string or a built-in container. */
  readonly length?: number;
  /** Absent for a read-only client. */
  readonly value?: string;
  readonly isTable?: boolean;
}

/** The innermost frame of the user's own code in a traceback. */
export interface FailedFrame {
  /** Null for the body of a cell or a module. */
  readonly function: string | null;
  readonly variables: readonly Variable[];
  readonly total: number;
}
