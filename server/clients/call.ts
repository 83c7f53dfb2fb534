import type { CallPlan } from "../common/call_plan.ts";
import type { Client } from "./client.ts";
import type { LiveNotebook } from "../live/live_notebook.ts";
import type { Workspace } from "./workspace.ts";

/** One use of an operation by one client. */
export interface Call {
  readonly client: Client;
  readonly workspace: Workspace;
  /** Fires when the caller has stopped waiting. Work that was begun goes on. */
  readonly signal: AbortSignal;
  /** Fires when the caller wants its answer now, as if its time were up. */
  readonly hurry?: AbortSignal;
  /** The caller polls for its answer, so by default the call waits for the end. Fires when the work is to stop. */
  readonly task?: AbortSignal;
  /** What a person agreed to. The call runs nothing else. */
  readonly approved?: CallPlan;
  /** The caller shows a card of the call to a person. */
  readonly wantsCard?: boolean;
  /** It comes from the panel inside another application, which must not have the host reach out to any address. */
  readonly isEmbeddedPage?: boolean;
  readonly progress?: (message: string) => void;
  /** The notebook that the call's `path` led to, so that it is looked up once. */
  readonly addressed?: { readonly path: string; readonly notebook: LiveNotebook };
}

export function notebookAt({ client, workspace, addressed }: Call, path: string): LiveNotebook {
  return addressed?.path === path ? addressed.notebook : workspace.open(client.sourceOf(path), path);
}
