import type { Client } from "./client.ts";
import type { LiveNotebook } from "./live_notebook.ts";
import type { Workspace } from "./workspace.ts";

/** One use of an operation by one client. */
export interface Call {
  readonly client: Client;
  readonly workspace: Workspace;
  /** Fires when the caller has stopped waiting. Work that was begun goes on. */
  readonly signal: AbortSignal;
  /** It comes from the panel inside another application, which must not have the host reach out to any address. */
  readonly isEmbeddedPage?: boolean;
  readonly progress?: (message: string) => void;
}

export function notebookAt({ client, workspace }: Call, path: string): LiveNotebook {
  return workspace.open(client.sourceOf(path), path);
}
