import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { Failure } from "../common/failure.ts";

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
  const shared = makePrivateFolder(`/tmp/notebench-${Deno.uid()}`);
  const { isDirectory, uid, mode } = Deno.lstatSync(shared);
  if (!isDirectory || uid !== Deno.uid() || (mode! & 0o077) !== 0) {
    throw new Failure(
      "permission_denied",
      `Cannot use "${shared}": it is not private to you. Remove it, or set NOTEBENCH_HOME to a folder of your own.`,
    );
  }
  return makePrivateFolder(join(shared, "home", homedir().slice(1)));
}
