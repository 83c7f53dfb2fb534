export const TOOL_SETS = ["notebook"] as const;
export type ToolSet = (typeof TOOL_SETS)[number];

/** What a client may do, and what the kernels it starts are given. */
export interface Grant {
  /** An absolute path. */
  readonly root: string;
  readonly tools: readonly ToolSet[];
  readonly readOnly: boolean;
  /** Only a run starts a kernel. For an application that asks before code runs, since starting Python runs some. */
  readonly noWarming?: boolean;
  readonly python?: string;
  readonly env: Record<string, string>;
}
