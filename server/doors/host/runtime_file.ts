/** How clients find a host. A lock says that one is alive, and a private file beside it says where. */
import { basename, join } from "node:path";
import { VERSION } from "../../common/version.ts";
import { namesIn, readRecord } from "../../files/lenient.ts";
import { isLocked } from "../../files/lock.ts";
import { dataPath, runtimeFolder } from "../../system/home.ts";
import { BUILD_ID } from "./build_id.ts";

/** Each build has a host of its own, so that an upgrade takes effect and two installations leave each other alone. */
export const OWN_HOST = `host-${VERSION}-${BUILD_ID}`;

export interface HostAddress {
  readonly pid: number;
  /** On 127.0.0.1, which unlike a Unix socket is the same on every platform. */
  readonly port: number;
  /** The client shows this first. The host then shows its own, so neither trusts a stranger on that port. */
  readonly clientSecret: string;
  readonly hostSecret: string;
}

export function runtimeFile(host: string, kind: "lock" | "json" | "log"): string {
  return join(runtimeFolder(), `${host}.${kind}`);
}

/** Each host also keeps its port in a locked file here, where cleaners of temporary files do not come. */
export const lastingFolder = (): string => dataPath("hosts");

export function isHostAlive(host: string): boolean {
  return isLocked(runtimeFile(host, "lock"));
}

/** Undefined while it is not there yet, or half written. */
export function addressOf(host: string): HostAddress | undefined {
  const address = readRecord(runtimeFile(host, "json"));
  return typeof address?.hostSecret === "string" ? address as unknown as HostAddress : undefined;
}

/** The names of the user's live hosts by process, whatever their build. This build's comes first. */
export function liveHosts(): Map<number, string> {
  const names = namesIn(runtimeFolder()).filter((name) => /^host-.*\.json$/.test(name));
  const hosts = new Map<number, string>();
  for (const host of new Set([OWN_HOST, ...names.map((name) => basename(name, ".json"))])) {
    const pid = isHostAlive(host) ? addressOf(host)?.pid : undefined;
    if (pid !== undefined && !hosts.has(pid)) hosts.set(pid, host);
  }
  return hosts;
}
