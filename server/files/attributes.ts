/** A file's ACL and extended attributes. Neither Deno nor Node has calls for them, so these go to the system's library. */
import { decode, encode, sameBytes } from "../common/bytes.ts";
import { attempt } from "./lenient.ts";

const POSIX_ACL = "system.posix_acl_access";
const ACL_NAME = /^system\.(posix_acl_access|nfs4_acl)$/;
/** The system derives these from a file's content. */
const CONTENT_HASH = /^security\.(ima|evm)$/;
/** Linux's limit, for a value and for the list of names. */
const SIZE_LIMIT = 65_536;

const cString = (text: string): Uint8Array<ArrayBuffer> => encode(`${text}\0`) as Uint8Array<ArrayBuffer>;

const loadLinux = () =>
  Deno.dlopen("libc.so.6", {
    listxattr: { parameters: ["buffer", "buffer", "usize"], result: "i32" },
    getxattr: { parameters: ["buffer", "buffer", "buffer", "usize"], result: "i32" },
    setxattr: { parameters: ["buffer", "buffer", "buffer", "usize", "i32"], result: "i32" },
    removexattr: { parameters: ["buffer", "buffer"], result: "i32" },
  }).symbols;
let linux: ReturnType<typeof loadLinux> | undefined;
const scratch = new Uint8Array(SIZE_LIMIT);

function namesOf(path: string): string[] {
  const size = (linux ??= loadLinux()).listxattr(cString(path), scratch, BigInt(SIZE_LIMIT));
  return size > 0 ? decode(scratch.subarray(0, size - 1)).split("\0") : [];
}

function valueOf(path: string, name: string): Uint8Array<ArrayBuffer> | undefined {
  const size = (linux ??= loadLinux()).getxattr(cString(path), cString(name), scratch, BigInt(SIZE_LIMIT));
  return size < 0 ? undefined : scratch.slice(0, size);
}

function copyOnLinux(from: string, to: string, what: Attributes): boolean {
  const isWanted = (name: string): boolean => what === "acl" ? ACL_NAME.test(name) : !CONTENT_HASH.test(name);
  // An ACL goes last, since it may take away the right to set the others.
  const names = namesOf(from).filter(isWanted).sort((a, b) => Number(ACL_NAME.test(a)) - Number(ACL_NAME.test(b)));
  // A new file inherits its folder's default ACL, which would let in people whom the original keeps out.
  const isInherited = !names.includes(POSIX_ACL) && valueOf(to, POSIX_ACL);
  if (isInherited && linux!.removexattr(cString(to), cString(POSIX_ACL)) !== 0) return false;
  return names.every((name) => {
    const [value, present] = [valueOf(from, name), valueOf(to, name)];
    if (!value) return false;
    if (present && sameBytes(value, present)) return true;
    return linux!.setxattr(cString(to), cString(name), value, BigInt(value.length), 0) === 0;
  });
}

const loadMacos = () =>
  Deno.dlopen("/usr/lib/libSystem.B.dylib", {
    copyfile: { parameters: ["buffer", "buffer", "pointer", "u32"], result: "i32" },
  }).symbols;
let macos: ReturnType<typeof loadMacos> | undefined;
const [COPYFILE_ACL, COPYFILE_XATTR] = [1, 4];

function copyOnMacos(from: string, to: string, what: Attributes): boolean {
  const flags = what === "acl" ? COPYFILE_ACL : COPYFILE_ACL | COPYFILE_XATTR;
  return (macos ??= loadMacos()).copyfile(cString(from), cString(to), null, flags) === 0;
}

const loadWindows = () =>
  Deno.dlopen("advapi32.dll", {
    GetFileSecurityW: { parameters: ["buffer", "u32", "buffer", "u32", "buffer"], result: "i32" },
    SetFileSecurityW: { parameters: ["buffer", "u32", "buffer"], result: "i32" },
  }).symbols;
let windows: ReturnType<typeof loadWindows> | undefined;
const DACL_SECURITY_INFORMATION = 4;

function copyOnWindows(from: string, to: string): boolean {
  const wide = (path: string) => Uint16Array.from(`${path}\0`.split(""), (unit) => unit.charCodeAt(0));
  const { GetFileSecurityW, SetFileSecurityW } = windows ??= loadWindows();
  // A drive that has no ACLs gives none.
  if (!GetFileSecurityW(wide(from), DACL_SECURITY_INFORMATION, scratch, SIZE_LIMIT, new Uint32Array(1))) return true;
  return SetFileSecurityW(wide(to), DACL_SECURITY_INFORMATION, scratch) !== 0;
}

type Attributes = "acl" | "all";

/** Gives false if some could not be copied. */
export function copyAttributes(from: string, to: string, what: Attributes): boolean {
  const { os } = Deno.build;
  const copy = os === "darwin" ? copyOnMacos : os === "windows" ? copyOnWindows : copyOnLinux;
  return attempt(() => copy(from, to, what)) ?? false;
}

const [ACL_HEADER_BYTES, ACL_ENTRY_BYTES, ACL_GROUP_OBJ] = [4, 8, 4];

/**
 * What a Linux ACL allows the owning group, as three bits. Undefined if the file has no ACL. With one, the group's bits
 * in its mode are the most that any entry allows.
 */
export function groupRightsInAcl(path: string): number | undefined {
  const acl = Deno.build.os === "linux" ? attempt(() => valueOf(path, POSIX_ACL)) : undefined;
  for (let at = ACL_HEADER_BYTES; acl && at < acl.length; at += ACL_ENTRY_BYTES) {
    if (acl[at] === ACL_GROUP_OBJ) return acl[at + 2];
  }
}
