import { dropOldest } from "../common/drop_oldest.ts";
import { INITIAL } from "./keys.ts";

const LARGEST_HASHED = 2_000_000_000;
const CHUNK_BYTES = 1 << 20;
const MAX_REMEMBERED = 20_000;

/**
 * Turns the signatures that a kernel gives into versions. Where this machine has the very file, that is a hash of its
 * content, so that saving the same bytes again changes nothing. Otherwise it is the signature.
 */
export class FileVersions {
  readonly #known = new Map<string, string>();

  /** A write within one tick of the clock can leave the signature as it was, so that of one `isWritten` is not trusted. */
  async of(path: string, signature: string, { isWritten = false } = {}): Promise<string> {
    if (signature === "") return INITIAL;
    const key = `${signature} ${path}`;
    const known = this.#known.get(key);
    if (known !== undefined && !isWritten) return known;
    const version = await hashFile(path, signature).catch(() => undefined) ?? signature;
    this.#known.set(key, version);
    dropOldest(this.#known, MAX_REMEMBERED);
    return version;
  }
}

/** Undefined unless the file has this size and time of writing from first to last. */
async function hashFile(path: string, signature: string): Promise<string | undefined> {
  const isMeant = ({ isFile, size, mtime }: Deno.FileInfo): boolean =>
    isFile && size <= LARGEST_HASHED && signature.startsWith(`${size} ${mtime?.getTime()} `);
  const info = Deno.statSync(path);
  if (!isMeant(info)) return undefined;
  const hash = (await import("node:crypto")).createHash("sha1");
  using file = await Deno.open(path);
  const chunk = new Uint8Array(Math.min(CHUNK_BYTES, info.size + 1));
  for (let read; (read = await file.read(chunk)) !== null;) hash.update(chunk.subarray(0, read));
  return isMeant(file.statSync()) ? hash.digest("base64") : undefined;
}
