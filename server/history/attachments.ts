/** Long values lie in files beside their log, so that listing the log and cutting it back never touch them. */
import { join } from "node:path";
import { Failure } from "../common/failure.ts";
import { fill, writeChunks } from "../files/blocks.ts";
import { ifExists, removeIfExists } from "../files/stat.ts";
import { makePrivateFolder } from "../system/home.ts";
import { decode, encode } from "../common/bytes.ts";

const INLINE_BYTES = 16_384;

/** Some JSON from a notebook: its text, or where that lies in an attachment. */
export type Kept = string | { readonly name: string; readonly at: number; readonly length: number };

/** Gathers the long values of one save. */
export class Attachment {
  readonly name: string = crypto.randomUUID();
  size = 0;
  readonly #chunks: Uint8Array[] = [];

  /** What its line says of it. An empty one is not written. */
  get reference(): { name: string; size: number } | undefined {
    return this.size > 0 ? { name: this.name, size: this.size } : undefined;
  }

  keep(bytes: Uint8Array): Kept {
    if (bytes.length <= INLINE_BYTES) return decode(bytes);
    this.#chunks.push(bytes);
    this.size += bytes.length;
    return { name: this.name, at: this.size - bytes.length, length: bytes.length };
  }

  async write(log: string): Promise<void> {
    const path = join(makePrivateFolder(attachmentFolder(log)), this.name);
    const file = Deno.openSync(path, { write: true, createNew: true, mode: 0o600 });
    try {
      await writeChunks(file, this.#chunks).finally(() => file.close());
    } catch (error) {
      removeIfExists(path);
      throw error;
    }
  }
}

export function attachmentFolder(log: string): string {
  return `${log}.attached`;
}

/** Fails if the attachment was cut from the log meanwhile, or if a power cut left it short or with zeros in it. */
export async function readKept(log: string, kept: Kept): Promise<Uint8Array> {
  if (typeof kept === "string") return encode(kept);
  const file = ifExists(() => Deno.openSync(join(attachmentFolder(log), kept.name)));
  file?.seekSync(kept.at, Deno.SeekMode.Start);
  const bytes = file && await fill(file, new Uint8Array(kept.length)).finally(() => file.close());
  if (bytes?.length === kept.length && !bytes.includes(0)) return bytes;
  throw new Failure("not_found", "History no longer has what that entry replaced. Look in version control.");
}

export function moveAttachment(name: string, from: string, to: string): void {
  const target = join(makePrivateFolder(attachmentFolder(to)), name);
  ifExists(() => Deno.renameSync(join(attachmentFolder(from), name), target));
}

/** For use under the log's lock. It also finds those of a process that was killed before it wrote its line. */
export function attachmentsExcept(log: string, wanted: ReadonlySet<string | undefined>): string[] {
  const folder = attachmentFolder(log);
  // A board's log lies in the user's project, where a cloned link could lead anywhere.
  if (!ifExists(() => Deno.lstatSync(folder))?.isDirectory) return [];
  return [...Deno.readDirSync(folder)].filter(({ name }) => !wanted.has(name)).map(({ name }) => join(folder, name));
}
