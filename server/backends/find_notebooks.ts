import { delay } from "../common/delay.ts";
import { type Files, type FolderItem, isNotebookName } from "../live/files.ts";

/** Folders of other people's code, which can be huge and often ship example notebooks. */
const SKIPPED_FOLDERS = new Set(["node_modules", "site-packages", "__pycache__", "venv"]);
const TURN_MS = 10;
const FOLDERS_AT_ONCE = 8;
/** A server takes a request for each folder, and may have a whole home folder as its root. */
const PATIENCE_MS = 20_000;

interface Found {
  readonly found: FolderItem[];
  readonly isPartial: boolean;
}

export function findNotebooks(files: Files, folder: string): Promise<Found> {
  return findFiles(files, folder, ({ name }) => !name.startsWith(".") && isNotebookName(name));
}

/** The wanted files at and below a folder, nearest first and then by name. Hidden and linked folders are passed over. */
export async function findFiles(
  files: Files,
  folder: string,
  isWanted: (file: FolderItem) => boolean,
  { patienceMs = PATIENCE_MS, most = Infinity } = {},
): Promise<Found> {
  const found: FolderItem[] = [];
  const folders = [folder];
  const patienceEnds = performance.now() + patienceMs;
  let turnEnds = performance.now() + TURN_MS;
  while (folders.length > 0 && found.length < most && performance.now() < patienceEnds) {
    const listings = await Promise.all(folders.splice(0, FOLDERS_AT_ONCE).map((key) => listIfOpen(files, key)));
    for (const items of listings) {
      const wanted = items.filter((item) =>
        item.isFolder ? !item.name.startsWith(".") && !item.target && !SKIPPED_FOLDERS.has(item.name) : isWanted(item)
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
  return { found: found.slice(0, most), isPartial: folders.length > 0 || found.length > most };
}

/** One folder that is closed to this user, or has just gone, should not hide the others. */
function listIfOpen(files: Files, folder: string): Promise<FolderItem[]> {
  return files.list(folder).catch((error) => error.code === "server_unreachable" ? Promise.reject(error) : []);
}
