/** Who may read and write the files that notebench makes. */
import { isAbsolute } from "node:path";
import { withUmask } from "../system/umask.ts";
import { copyAttributes, groupRightsInAcl } from "./attributes.ts";
import { attempt } from "./lenient.ts";
import { ifExists } from "./stat.ts";

/**
 * A new file's access: exactly this mode, or no wider than that of the file whose content it shows. Without one, the
 * umask alone decides.
 */
export type Access = number | { readonly copyOf: string };

const [OWNER, GROUP, OTHERS] = [6, 3, 0];
const readAndWrite = (mode: number, who: number): number => mode >> who & 0o6;

/** Makes an empty file. Throws `AlreadyExists` if the path is taken. */
export function createEmpty(path: string, access?: Access, umask?: number): void {
  const create = (mode: number, mask?: number): void =>
    withUmask(mask, () => Deno.openSync(path, { write: true, createNew: true, mode })).close();
  if (typeof access === "number") return create(access, 0);
  // A notebook on a server has a key that is no path here.
  const original = access && isAbsolute(access.copyOf) && ifExists(() => Deno.statSync(access.copyOf));
  if (!original) return create(0o666, umask);
  // Its owner may write to a copy of a read-only file.
  create((original.mode ?? 0o666) & 0o666 | 0o600, umask);
  if (Deno.build.os === "windows") return void copyAttributes(access.copyOf, path, "acl");
  const isPublic = (original.mode! & 0o044) === 0o044 && groupRightsInAcl(access.copyOf) === undefined;
  if (isPublic) return;
  const { mode, gid } = Deno.statSync(path);
  if (gid !== original.gid) attempt(() => Deno.chownSync(path, null, original.gid));
  const hasSameReaders = Deno.statSync(path).gid === original.gid && copyAttributes(access.copyOf, path, "acl");
  attempt(() => Deno.chmodSync(path, mode! & (hasSameReaders ? 0o777 : 0o700)));
}

/**
 * Gives a new file the owner, mode, ACL and extended attributes of the one that it is to replace, as far as that is
 * allowed. Gives false if someone would gain or lose a right, or an attribute be lost.
 */
export function takeOverAccess(from: string, { uid, gid, mode }: Deno.FileInfo, to: string): boolean {
  if (!copyAttributes(from, to, "all")) return false;
  if (Deno.build.os === "windows") return true;
  let own = Deno.statSync(to);
  if (own.gid === gid && own.uid === uid && own.mode === mode) return true;
  // Only root may give a file away, and some file systems have no owners or modes.
  if (own.gid !== gid) attempt(() => Deno.chownSync(to, null, gid));
  if (own.mode !== mode) attempt(() => Deno.chmodSync(to, mode! & 0o7777));
  if (own.uid !== uid) attempt(() => Deno.chownSync(to, uid, null));
  own = Deno.statSync(to);
  const areAlike = (one: number, other: number): boolean =>
    readAndWrite(mode!, one) === readAndWrite(mode!, other) && groupRightsInAcl(from) === undefined;
  return (own.mode! & 0o666) === (mode! & 0o666) && (own.gid === gid || areAlike(GROUP, OTHERS)) &&
    (own.uid === uid || areAlike(OWNER, GROUP));
}

/** The mode with which a file that has no ACL lets in nobody whom this one keeps out. */
export function modeWithoutAcl(path: string, mode: number): number {
  return mode & (~0o070 | (groupRightsInAcl(path) ?? 0o7) << GROUP);
}

/**
 * Takes the right to read a file from those who may not read what is about to go into it. Whoever may write to it keeps
 * that right, since they could not work without.
 */
export function hideFromNonReaders(path: string, originals: readonly string[]): void {
  const mode = ifExists(() => Deno.statSync(path))?.mode;
  if (!mode || Deno.build.os === "windows") return;
  const readers = originals.filter((one) => isAbsolute(one)).reduce(
    (bits, one) => bits & modeWithoutAcl(one, ifExists(() => Deno.statSync(one))?.mode ?? 0o777),
    0o777,
  );
  const writers = (mode & 0o022) << 1;
  const unwanted = mode & 0o044 & ~readers & ~writers;
  if (unwanted) attempt(() => Deno.chmodSync(path, mode & 0o7777 & ~unwanted));
}
