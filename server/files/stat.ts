/** The coarsest tick of a file system's clock. A write this long after a change is sure to alter the signature. */
export const CLOCK_TICK_MS = 2_000;

/** What the call gives, or undefined if the file it needs is not there. */
export function ifExists<T>(call: () => T): T | undefined {
  try {
    return call();
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return undefined;
    throw error;
  }
}

/** Whether the system would not allow something, as opposed to failing at it. */
export function isRefusal(error: unknown): boolean {
  return ["EACCES", "EPERM", "EROFS", "EBUSY"].includes((error as { code?: string }).code ?? "");
}

/** True also for a link that leads nowhere. */
export function exists(path: string): boolean {
  return ifExists(() => Deno.lstatSync(path)) !== undefined;
}

export function removeIfExists(path: string): void {
  ifExists(() => Deno.removeSync(path));
}

/** Differs whenever a file was replaced or written to, unless that happened within one tick of its clock. */
export function signature({ ino, size, mtime, ctime }: Deno.FileInfo): string {
  return `${ino} ${size} ${mtime?.getTime()} ${ctime?.getTime()}`;
}

export function hasSignature(path: string, info: Deno.FileInfo): boolean {
  const now = ifExists(() => Deno.statSync(path));
  return now !== undefined && signature(now) === signature(info);
}
