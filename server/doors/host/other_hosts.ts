/** What a client is told when a host of another build holds kernels in its root. */
import { countOf } from "../../common/quantities.ts";
import { Root } from "../../live/root.ts";
import type { HostStatus } from "./host.ts";

const NAMED = 3;

/** The notebooks in a root whose kernels on that host have run something. Hosts of the first release do not say. */
export function notebooksHeldIn(folder: string, { kernels }: HostStatus): string[] {
  const root = new Root(folder);
  return kernels.filter(({ notebook, isUnused }) => !isUnused && root.contains(notebook))
    .map(({ notebook }) => root.show(notebook));
}

export function describeHost({ version, build, pid }: HostStatus): string {
  return `${version}${build ? ` build ${build}` : ""}, process ${pid}`;
}

function list(notebooks: readonly string[]): string {
  const more = notebooks.length > NAMED ? ` and ${countOf(notebooks.length - NAMED, "other")}` : "";
  return notebooks.slice(0, NAMED).join(", ") + more;
}

export function joinedNotice(host: HostStatus, notebooks: readonly string[]): string {
  return `This session is served by another version of notebench (${describeHost(host)}), not by the one that was ` +
    `started, because that host holds the variables of ${list(notebooks)}. Once those can go, the user can run ` +
    "`notebench stop` to switch. That ends all kernels.";
}

export function apartNotice(host: HostStatus, notebooks: readonly string[]): string {
  return `Another notebench host (${describeHost(host)}) has its own kernels for ${list(notebooks)}. Their variables ` +
    "and runs are not shared with this session, and end some time after that host's last client leaves. To share " +
    "kernels, the user can install one version everywhere, plugins included, and run `notebench stop`.";
}
