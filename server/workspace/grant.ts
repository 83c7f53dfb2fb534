export const TOOL_SETS = ["notebook", "board"] as const;
export type ToolSet = (typeof TOOL_SETS)[number];

/** What a client may do, and what the kernels it starts are given. */
export interface Grant {
  /** An absolute path. */
  readonly root: string;
  /** Without it, the tools depend on whether the root has a board. */
  readonly tools?: readonly ToolSet[];
  readonly readOnly: boolean;
  /** Only a run starts a kernel. For an application that asks before code runs, since starting Python runs some. */
  readonly noWarming?: boolean;
  readonly python?: string;
  /** The URL of a Jupyter gateway, which then runs the kernels of local notebooks. */
  readonly gateway?: string;
  readonly env: Record<string, string>;
}
