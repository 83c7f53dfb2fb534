import { delay } from "../common/delay.ts";
import { type Files, type FolderItem, isNotebookName } from "../live/files.ts";

/** Folders of other people's code, which can be huge and often ship example notebooks. */
const SKIPPED_FOLDERS = new Set(["node_modules", "site-packages", "__pycache__", "venv"]);
const TURN_MS = 10;
const FOLDERS_AT_ONCE = 8;
/** A server takes a request for each folder, and may have a whole home folder as its root. */
const PATIENCE_MS = 20_000;

/** The notebooks at and below a folder, nearest first and then by name. Hidden and linked folders are passed over. */
export async function findNotebooks(
  files: Files,
  folder: string,
): Promise<{ found: FolderItem[]; isPartial: boolean }> {
  const found: FolderItem[] = [];
  const folders = [folder];
  const patienceEnds = performance.now() + PATIENCE_MS;
  let turnEnds = performance.now() + TURN_MS;
  while (folders.length > 0 && performance.now() < patienceEnds) {
    const listings = await Promise.all(folders.splice(0, FOLDERS_AT_ONCE).map((key) => listIfOpen(files, key)));
    for (const items of listings) {
      const wanted = items.filter(({ name, isFolder, target }) =>
        !name.startsWith(".") && (isFolder ? !target && !SKIPPED_FOLDERS.has(name) : isNotebookName(name))
      );
      for (const item of wanted.sort((a, b) => a.name < b.name ? -1 : 1)) {
        if (item.isFolder) folders.push(item.key);
        else found.push(item);
      }
    }
    if (performance.now() > turnEnds) {
      await delay();
      turnEnds = performance.now() + TURN_MS;
    }
  }
  return { found, isPartial: folders.length > 0 };
}

/** One folder that is closed to this user, or has just gone, should not hide the others. */
function listIfOpen(files: Files, folder: string): Promise<FolderItem[]> {
  return files.list(folder).catch((error) => error.code === "server_unreachable" ? Promise.reject(error) : []);
}
