import { forgetPins } from "../board/follow_move.ts";
import { type Call, notebookAt } from "../clients/call.ts";
import { forget, type Forgotten } from "../history/forget.ts";
import { onceDeletedFile } from "./plain_files.ts";

/** Removes what is kept of a notebook, or of a deleted file. */
export async function forgetPath(call: Call, path: string): Promise<{ path: string; forgotten: Forgotten }> {
  const { client } = call;
  const file = onceDeletedFile(call, path);
  if (file) return { path: client.show(file.key), forgotten: await forget(file.key, client.name) };
  const notebook = notebookAt(call, path);
  await Promise.all([notebook.saver.flush(), notebook.rewinder.forget()]);
  // What another program has removed is noticed now, and not recorded afterwards. The file may be broken or gone.
  const snapshot = await notebook.sync.read().catch(() => notebook.sync.forget());
  const forgotten = await notebook.sync.exclusively(() => forget(notebook.path, client.name, snapshot ?? undefined));
  return {
    path: client.show(notebook.path),
    forgotten: { ...forgotten, boardEntries: await forgetPins(client, notebook.path) },
  };
}
