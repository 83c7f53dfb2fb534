/** The host works for clients whose umasks differ, so it takes on a client's for each file or process that it makes. */

/** Undefined on Windows, which has none. */
export function ownUmask(): number | undefined {
  return Deno.build.os === "windows" ? undefined : Deno.umask();
}

/**
 * `make` must not wait for anything, since the umask is the whole process's. The system applies it, and not we,
 * because a folder's default ACL takes its place.
 */
export function withUmask<T>(umask: number | undefined, make: () => T): T {
  if (umask === undefined || Deno.build.os === "windows") return make();
  const own = Deno.umask(umask);
  try {
    return make();
  } finally {
    Deno.umask(own);
  }
}

export function makeFolders(path: string, umask?: number): void {
  withUmask(umask, () => Deno.mkdirSync(path, { recursive: true }));
}
