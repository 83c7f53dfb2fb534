import type { Api } from "../api/client.ts";
import { BOARD, folderOf, serverOf } from "./paths.ts";
import type { TabSet } from "./tab_set.ts";

/** Tabs that are not loaded have no watch, so one listing gives their marks, and closes those whose file is gone. */
export async function checkUnloadedTabs(api: Api, tabs: TabSet): Promise<void> {
  const unloaded = tabs.all.filter(({ isLoaded, path }) => !isLoaded && path !== BOARD);
  for (const [folder, inside] of Map.groupBy(unloaded, ({ path }) => folderOf(path))) {
    // A server's folder is also not found while the server waits to be connected again.
    const listed = await api.call("list_folder", { path: folder, allFiles: true })
      .then(({ entries }) => entries, (error) => error.code === "not_found" && !serverOf(folder) ? [] : undefined);
    for (const { path } of inside) {
      if (!listed || tabs.find(path)?.isLoaded !== false) continue;
      const entry = listed.find((entry) => entry.path === path);
      if (entry) tabs.change(path, { kernel: entry.kernel ?? "none" });
      else tabs.close(path);
    }
  }
}
