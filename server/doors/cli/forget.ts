import { resolve } from "node:path";
import { LocalSource } from "../../backends/disk/local_source.ts";
import { DiskStore } from "../../backends/disk/disk_store.ts";
import { forgetPins } from "../../board/follow_move.ts";
import { Client } from "../../clients/client.ts";
import { Failure } from "../../common/failure.ts";
import { canonicalPath } from "../../files/canonical.ts";
import { exists } from "../../files/stat.ts";
import { describeForgotten, forget } from "../../history/forget.ts";
import { History } from "../../history/history.ts";
import { isNotebookName } from "../../live/files.ts";
import { defaultRootFor } from "./local_notebook.ts";
import { chosenRoot, grantFrom, type SharedOptions } from "./options.ts";

/** The file may be broken or gone, which is when what is kept of it matters most. */
export async function forgetCommand(given: string, options: SharedOptions): Promise<number> {
  const grant = grantFrom(options, chosenRoot(options) ? undefined : defaultRootFor(canonicalPath(resolve(given))));
  const client = new Client(grant, new LocalSource(grant.root), "notebench forget");
  const key = client.root.resolve(resolve(given));
  const isNotebook = isNotebookName(key) && exists(key);
  if (!isNotebook && !new History(key).exists) {
    throw new Failure("not_found", `${key} is not a notebook, and has no history. Check the path.`);
  }
  const snapshot = isNotebook ? await new DiskStore(key).snapshot().catch(() => undefined) : undefined;
  const forgotten = await forget(key, client.name, snapshot);
  console.log(describeForgotten(key, { ...forgotten, boardEntries: await forgetPins(client, key) }));
  return 0;
}
