import type { KernelSettings } from "../kernels/provider.ts";

export const TOOL_SETS = ["notebook", "board"] as const;
export type ToolSet = (typeof TOOL_SETS)[number];

/** What a client may do, and what the kernels it starts are given. */
export interface Grant extends KernelSettings {
  /** An absolute path. */
  readonly root: string;
  /** Without it, the tools depend on whether the root has a board. */
  readonly tools?: readonly ToolSet[];
  readonly readOnly: boolean;
  /** Though read-only, it may also read files that are neither notebooks nor images, except hidden ones. */
  readonly sharesFiles?: boolean;
  /** An application holds the token and asks before code runs. Starting Python runs some, so only a run does that. */
  readonly isEmbedded?: boolean;
}
