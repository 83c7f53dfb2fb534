/** The Jupyter Servers that this user is running, from the files that they write. It makes no request. */
import { join } from "node:path";
import { canonicalPath } from "../../../files/canonical.ts";
import { attempt, namesIn, readRecord } from "../../../files/lenient.ts";
import { signature } from "../../../files/stat.ts";
import { userDataFolder } from "../../python/kernelspecs.ts";
import { homeFolder, MACOS, normalizeEnv, under, WINDOWS } from "../../python/platform.ts";
import type { Env } from "../../python/request.ts";

/** A server makes its file and then fills it, which the folder's own time does not show. */
const SETTLE_MS = 2_000;

export interface RunningServer {
  readonly url: string;
  readonly token: string;
  /** Canonical. */
  readonly root: string;
  readonly pid: number;
  readonly version?: string;
}

/** Jupyter's data folder under JUPYTER_PLATFORM_DIRS, where that differs. MCP clients strip the variable itself. */
function platformDataFolder(env: Env): string[] {
  if (WINDOWS) return under(env.LOCALAPPDATA, "jupyter");
  return MACOS ? under(homeFolder(env), "Library", "Application Support", "jupyter") : [];
}

function runtimeFolders(env: Env): string[] {
  if (env.JUPYTER_RUNTIME_DIR) return [env.JUPYTER_RUNTIME_DIR];
  const data = [...userDataFolder(env), ...env.JUPYTER_DATA_DIR ? [] : platformDataFolder(env)];
  return data.map((folder) => join(folder, "runtime"));
}

/** A server that was killed leaves its file, and anyone may have its port by now. Another user's process is not it. */
export function isRunning({ pid }: { pid: number }): boolean {
  if (Deno.build.os === "linux") {
    const stat = attempt(() => Deno.readTextFileSync(`/proc/${pid}/stat`));
    return stat !== undefined && !/\) Z [^)]*$/.test(stat) &&
      attempt(() => Deno.statSync(`/proc/${pid}`).uid) === Deno.uid();
  }
  return attempt(() => (Deno.kill(pid, 0), true)) ?? false;
}

function readServer(file: string): RunningServer[] {
  const { url, token, pid, version, notebook_dir, root_dir = notebook_dir } = readRecord(file) ?? {};
  if (typeof url !== "string" || !/^https?:/.test(url) || !URL.canParse(url)) return [];
  if (typeof pid !== "number" || pid <= 0 || typeof root_dir !== "string" || !isRunning({ pid })) return [];
  const root = attempt(() => canonicalPath(root_dir)) ?? root_dir;
  return [{ url, token: typeof token === "string" ? token : "", root, pid, version: version as string | undefined }];
}

/** Every call on a notebook asks, and a runtime folder can hold years of leftovers. */
const settled = new Map<string, { signature: string; servers: RunningServer[] }>();

function serversIn(folder: string): RunningServer[] {
  const info = attempt(() => Deno.statSync(folder));
  if (!info) return [];
  const known = settled.get(folder);
  if (known?.signature === signature(info)) return known.servers = known.servers.filter(isRunning);
  const names = namesIn(folder).filter((name) => /^(jp|nb)server-.*\.json$/.test(name));
  const servers = names.flatMap((name) => readServer(join(folder, name)));
  if (Date.now() - Number(info.mtime) > SETTLE_MS) settled.set(folder, { signature: signature(info), servers });
  return servers;
}

const foldersOf = new WeakMap<Env, string[]>();

export function runningServers(env: Env): RunningServer[] {
  if (!foldersOf.has(env)) foldersOf.set(env, runtimeFolders(normalizeEnv(env)));
  return foldersOf.get(env)!.flatMap(serversIn);
}
