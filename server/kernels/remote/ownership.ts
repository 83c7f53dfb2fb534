/** Which kernels on servers this process may shut down. It outlasts any one connection to them. */
import type { JupyterConnection } from "./server/connection.ts";
import type { KernelApi } from "./kernel_api.ts";
import { type Claim, reapAtDeath } from "./reaper.ts";

/** The kernels that we started and nobody else has joined, by their URLs. */
const own = new Map<string, Claim>();
const ending = new Map<string, Promise<boolean>>();
/** Those that were to be deleted while their server was away. */
const overdue = new Set<string>();

function urlOf({ connection, path }: KernelApi): string {
  return connection.url + path;
}

export function claim(terms: Claim): void {
  own.set(urlOf(terms.api), terms);
  reapAtDeath([...own.values()]);
}

export function isOwn(api: KernelApi): boolean {
  return own.has(urlOf(api));
}

/** For good: a person who closes the tab expects to find the variables again. */
export function disown(api: KernelApi): void {
  if (own.delete(urlOf(api))) reapAtDeath([...own.values()]);
}

/** Gives the kernel up if the server counts more sockets on it than `ours`. */
export async function noticeGuests(api: KernelApi, ours: number): Promise<void> {
  if (own.get(urlOf(api))?.isOpenToGuests && ((await api.model())?.connections ?? 0) > ours) disown(api);
}

async function removeIfOwn(api: KernelApi, ours: number): Promise<boolean> {
  await noticeGuests(api, ours);
  if (!isOwn(api)) return true;
  await api.connection.silence.watch(api.remove());
  disown(api);
  return false;
}

/** Deletes the kernel if it is ours alone, and says whether it was left to others. Never fails. */
export function release(api: KernelApi, ours: number): Promise<boolean> {
  const url = urlOf(api);
  const done = removeIfOwn(api, ours).catch(() => (overdue.add(url), false)).finally(() => ending.delete(url));
  ending.set(url, done);
  return done;
}

export function countOverdue({ url }: JupyterConnection): number {
  return [...overdue].filter((kernel) => kernel.startsWith(`${url}api/`)).length;
}

/** Set for a kernel that has been reported as ended, and so must not be joined. It resolves when that is dealt with. */
export function pendingRelease(api: KernelApi): Promise<unknown> | undefined {
  return ending.get(urlOf(api)) ?? (overdue.delete(urlOf(api)) ? removeIfOwn(api, 0) : undefined);
}
