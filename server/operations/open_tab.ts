/**
 * A JupyterLab tab without jupyter-collaboration knows nothing of changes to its file, and saves its own copy over them.
 * A client is warned of such a tab, and told what a save has taken back.
 */
import type { Call } from "../clients/call.ts";
import { type Client, PERSON } from "../clients/client.ts";
import type { View } from "../clients/view.ts";
import type { Cell } from "../common/notebook/cell.ts";
import type { CellDelta } from "../common/notebook/delta.ts";
import { type Action, OUTSIDE } from "../history/record.ts";
import type { LiveNotebook } from "../live/live_notebook.ts";
import type { Commit } from "../live/notebook_sync.ts";
import { hasTabWithoutKernel } from "./nearby_servers.ts";

const LISTED_IDS = 10;

const LOSSES = {
  gone: "Gone",
  back: "Deleted, but back again",
  edit: "Your edit is replaced",
  place: "Moved again",
  outputs: "Your outputs are replaced",
};

/** What a client has done to a cell since the file was last saved by someone else. */
interface Touch {
  /** As the tab has it. Missing for a new cell. */
  readonly original?: Pick<Cell, "rev" | "executionCount" | "tags">;
  readonly fields: Set<string>;
  isMoved?: boolean;
  /** The number of the last save that did any of it. */
  save: number;
}

interface Overwrite {
  readonly who: string;
  readonly action: Action;
  readonly lines: readonly string[];
}

function lossOf({ before, after, fields, moved }: CellDelta, touch: Touch): keyof typeof LOSSES | undefined {
  if (!after) return "gone";
  if (!before) return "back";
  const { original } = touch;
  // A tab that has the new cell has been reloaded.
  if (!original) return undefined;
  const changed = (field: string): boolean => fields.includes(field) && touch.fields.has(field);
  const hasOldTags = changed("metadata") && String(after.tags) === String(original.tags) &&
    String(after.tags) !== String(before.tags);
  if (changed("source") || changed("cell_type") || hasOldTags) return "edit";
  if ((changed("outputs") || changed("execution_count")) && after.executionCount === original.executionCount) {
    return "outputs";
  }
  if (moved && touch.isMoved) return "place";
}

/** Whether a cell, or its absence, is plainly not what the tab began with. */
function isNewToTab({ original }: Touch, cell: Cell | undefined): boolean {
  return original?.rev !== cell?.rev || original?.executionCount !== cell?.executionCount;
}

class TabWatch {
  readonly overwrites: Overwrite[] = [];
  /** By the name of the client, and then by cell. */
  readonly touches = new Map<string, Map<string, Touch>>();
  #saves = 0;

  constructor(notebook: LiveNotebook) {
    notebook.sync.listen((commit) => {
      if (commit.action.who === OUTSIDE) this.#compare(commit);
      else if (commit.persistence === "disk" && hasTab(notebook)) this.#note(commit);
    });
  }

  #note({ action: { who }, deltas }: Commit): void {
    const touches = this.touches.get(who) ?? new Map<string, Touch>();
    this.touches.set(who, touches);
    const save = ++this.#saves;
    for (const { id, before, fields, moved } of deltas) {
      const original = before && { rev: before.rev, executionCount: before.executionCount, tags: before.tags };
      const touch: Touch = touches.get(id) ?? { original, fields: new Set(), save };
      for (const field of fields) touch.fields.add(field);
      touch.isMoved ||= moved;
      touch.save = save;
      touches.set(id, touch);
    }
  }

  #compare({ action, after, deltas, successors }: Commit): void {
    // Where a change has lasted, the tab was reloaded after it, and what became of earlier ones is the person's choice.
    const differing = new Set(deltas.map(({ id }) => id));
    const reloadedAfter = this.touches.values().flatMap((touches) => touches)
      .filter(([id, touch]) => !differing.has(id) && isNewToTab(touch, after.cell(id)))
      .reduce((latest, [, { save }]) => Math.max(latest, save), 0);
    for (const [who, touches] of this.touches) {
      const touched = deltas.filter(({ id }) => (touches.get(id)?.save ?? 0) > reloadedAfter && !successors?.has(id));
      const losses = Map.groupBy(touched, (delta) => lossOf(delta, touches.get(delta.id)!));
      const lines = [...losses].flatMap(([loss, lost]) => {
        const ids = lost.slice(0, LISTED_IDS).map(({ id }) => `id=${id}`).join(", ");
        const more = lost.length > LISTED_IDS ? ` and ${lost.length - LISTED_IDS} more` : "";
        return loss ? [`${LOSSES[loss]}: ${ids}${more}.`] : [];
      });
      if (lines.length > 0) this.overwrites.push({ who, action, lines });
    }
    this.touches.clear();
  }
}

const watches = new WeakMap<LiveNotebook, TabWatch>();
/** How many of a notebook's overwrites each client has been through. */
const heard = new WeakMap<View, number>();
const warned = new WeakSet<View>();

function hasTab(notebook: LiveNotebook): boolean {
  const { backend, slot } = notebook;
  return backend.isOpenInTab?.() === true || slot.kernel?.sharedWith === "JupyterLab" || hasTabWithoutKernel(notebook);
}

/** For a client whose change has gone to the file. Each is warned once. */
export function warningOfTab(notebook: LiveNotebook, view: View): string | undefined {
  if (!hasTab(notebook) || warned.has(view)) return undefined;
  warned.add(view);
  return "An open JupyterLab tab shows this only after File > Reload Notebook from Disk, and saving it first would undo it.";
}

/** Comes before a call on a notebook. */
export function watchTab(notebook: LiveNotebook): void {
  if (!watches.has(notebook)) watches.set(notebook, new TabWatch(notebook));
}

/** Comes after any call, whether or not that went well. Only the notebook that it named is read. Never fails. */
export async function noteTabs({ client, workspace, addressed }: Call, path: unknown): Promise<void> {
  if (client.name === PERSON) return;
  for (const notebook of workspace.notebooks) {
    if (!watches.has(notebook) || !client.hasOpened(notebook)) continue;
    const { touches } = watches.get(notebook)!;
    if (touches.has(client.name) && (addressed?.notebook === notebook || client.show(notebook.path) === path)) {
      const warning = warningOfTab(notebook, client.view(notebook));
      if (warning) client.notices.push(warning);
      // Not every call reads the notebook.
      await notebook.sync.read().catch(() => {});
    }
    tellOverwrites(notebook, client);
  }
}

function tellOverwrites(notebook: LiveNotebook, client: Client): void {
  const { overwrites } = watches.get(notebook)!;
  const view = client.view(notebook);
  // A client that is new here has lost nothing.
  const news = overwrites.slice(heard.get(view) ?? overwrites.length).filter(({ who }) => who === client.name);
  heard.set(view, overwrites.length);
  for (const { action, lines } of news) {
    const entry = notebook.sync.history.entryOf(action);
    client.notices.push([
      `${client.show(notebook.path)} was saved over your changes, as by Overwrite in a JupyterLab tab.`,
      ...lines,
      `Read it again before you go on.${
        entry ? ` notebook_history entry=${entry} shows that save; restoring it also takes back the person's part.` : ""
      }`,
    ].join(" "));
  }
}
