/** Keeps an open notebook, with its run, kernel, history and pins, when someone renames it through a Jupyter Server. */
import { basename } from "node:path";
import { moveMemories } from "../backends/file_actions.ts";
import { type FollowRename, keyAfterRename } from "../backends/renames.ts";
import { movePins } from "../board/follow_move.ts";
import { PERSON } from "../clients/client.ts";
import type { Workspace } from "../clients/workspace.ts";
import { Turns } from "../common/turns.ts";
import { OUTSIDE } from "../history/record.ts";
import type { LiveNotebook } from "../live/live_notebook.ts";
import type { RenameListener } from "../live/source.ts";

const listeners = new WeakMap<LiveNotebook, RenameListener>();

export function renameFollower(workspace: Workspace): FollowRename {
  return async (notebook, to) => {
    const { sync, path: from } = notebook;
    const isFollowed = await sync.exclusively(async () => {
      if (workspace.find(from) !== notebook) return false;
      workspace.rename(notebook, to);
      notebook.backend.store.showRunning?.(notebook.queue.runningStep?.cellId);
      // The file has its new name whatever becomes of these.
      await moveMemories(from, to)
        .then(() =>
          sync.history.recordFile({ who: OUTSIDE, what: `rename from ${basename(from)}` }, { renamedFrom: from })
        )
        .catch(() => {});
      return true;
    });
    if (!isFollowed) return;
    const users = [...workspace.clients].filter((client) => client.hasOpened(notebook) && client.reaches(to));
    for (const client of users.filter(({ name }) => name !== PERSON)) {
      client.notices.push(
        `${client.show(from)} was renamed to ${client.show(to)} in Jupyter. Use that path from now on.`,
      );
    }
    // A save in between has found no file.
    await notebook.saver.flush();
    for (const client of new Map(users.map((one) => [one.root.path, one])).values()) await movePins(client, from, to);
  };
}

/** For a notebook whose own source tells of renames. A local one hears of them from a server nearby. */
export function watchRenames(notebook: LiveNotebook, workspace: Workspace): void {
  if (!notebook.source.watchRenames) return;
  if (!listeners.has(notebook)) {
    const turns = new Turns();
    listeners.set(notebook, (from, to) =>
      turns.take(async () => {
        const key = keyAfterRename(notebook, from, to);
        if (key) await renameFollower(workspace)(notebook, key);
        return key !== undefined && notebook.slot.isOccupied;
      }));
  }
  notebook.source.watchRenames(listeners.get(notebook)!);
}
