import { homedir } from "node:os";
import { join, resolve } from "node:path";

const chosenHome = (): string | undefined => {
  const home = Deno.env.get("NOTEBENCH_HOME");
  return home ? resolve(home) : undefined;
};

/** Libraries for this import node:process, which alone takes as long to load as Deno takes to start. */
function platformDataFolder(): string {
  if (Deno.build.os === "darwin") return join(homedir(), "Library", "Application Support");
  if (Deno.build.os === "windows") return Deno.env.get("LOCALAPPDATA") || join(homedir(), "AppData", "Local");
  return Deno.env.get("XDG_DATA_HOME") || join(homedir(), ".local", "share");
}

/** A path under the user's lasting data: history, remembered choices, managed Python. Nothing is created. */
export function dataPath(...parts: string[]): string {
  return join(chosenHome() ?? join(platformDataFolder(), "notebench"), ...parts);
}

export function makePrivateFolder(path: string): string {
  Deno.mkdirSync(path, { recursive: true, mode: 0o700 });
  return path;
}

/**
 * The private folder for files that matter only while notebench runs, created if need be.
 *
 * MCP clients strip TMPDIR and the XDG variables from what they launch, so a place that depended on those would give
 * one user several hosts. /tmp is also writable where the home folder is not, and local where that is shared.
 */
export function runtimeFolder(): string {
  if (chosenHome() || Deno.build.os === "windows") return makePrivateFolder(dataPath("run"));
  // Any user can take a name in /tmp first, and only they can free it. All of this user's processes skip the same ones.
  for (let taken = 0;; taken++) {
    const shared = `/tmp/notebench-${Deno.uid()}${taken > 0 ? `-${taken}` : ""}`;
    if (claimFolder(shared)) return makePrivateFolder(join(shared, "home", homedir().slice(1)));
  }
}

/** Makes the folder if its name is free, and says whether it is private to this user. */
function claimFolder(path: string): boolean {
  try {
    Deno.mkdirSync(path, { mode: 0o700 });
    return true;
  } catch (error) {
    if (!(error instanceof Deno.errors.AlreadyExists)) throw error;
  }
  const { isDirectory, uid, mode } = Deno.lstatSync(path);
  return isDirectory && uid === Deno.uid() && (mode! & 0o077) === 0;
}
