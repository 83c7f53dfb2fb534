import type { ShownChange } from "./replies/changes.ts";
import type { Reply } from "./replies/reply.ts";
import type { StaleCell } from "./replies/staleness.ts";
import type { Call } from "../clients/call.ts";
import { typingWarnings } from "../clients/typing_notice.ts";
import type { Commit } from "../live/notebook_sync.ts";
import type { LiveNotebook } from "../live/live_notebook.ts";
import type { Persistence } from "../live/store.ts";
import { warningOfTab } from "./open_tab.ts";

const WHERE: Record<Persistence, string> = {
  disk: "Saved",
  shared: "Changed the shared document",
  unsaved: "Changed, but not yet saved",
};

export interface ChangeReport {
  readonly path: string;
  readonly revision: string;
  readonly persistence?: Persistence;
  readonly entry?: number;
  readonly changes: readonly ShownChange[];
  readonly warnings: readonly string[];
  /** Cells that it made stale. */
  readonly stale?: readonly StaleCell[];
}

export function reportCommit(notebook: LiveNotebook, call: Call, commit: Commit): ChangeReport {
  const { client } = call;
  const { before, after, deltas, persistence, entry, historyFailure } = commit;
  return {
    path: client.show(notebook.path),
    revision: (persistence ? after : before).revision,
    persistence,
    entry,
    changes: deltas.map((delta) => ({ ...delta, index: (delta.after ? after : before).indexOf(delta.id) })),
    warnings: [
      before.upgraded && persistence && "The file was converted from nbformat 3 to 4.5.",
      persistence === "disk" && warningOfTab(notebook, client.view(notebook)),
      ...persistence ? typingWarnings(call, notebook, deltas.filter(({ fields }) => fields.includes("source"))) : [],
      historyFailure && `This change cannot be undone, because history could not be written: ${historyFailure.message}`,
    ].filter((warning) => typeof warning === "string"),
  };
}

/** The notebook's revision is of use only to a caller that guards its edits with it. */
export function presentCommit(reply: Reply, report: ChangeReport, { withRevision = false } = {}): void {
  const { path, revision, persistence, entry, warnings } = report;
  const outcome = persistence
    ? WHERE[persistence] + (reply.wasGiven(path) ? "" : `: ${path}`)
    : `Nothing changed: ${path} is like that already`;
  const facts = [outcome, withRevision && `revision=${revision}`, entry && `history entry=${entry}`];
  reply.add([`${facts.filter(Boolean).join(", ")}.`, ...warnings].join("\n"));
}
