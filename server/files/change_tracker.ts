/** Says which files of a folder have been touched, without looking at each. */
import { decode, encode } from "../common/bytes.ts";
import { attempt } from "./lenient.ts";

/** ext2 to 4, XFS, Btrfs, tmpfs, overlayfs, ZFS and F2FS. On a network's or a container host's, others write unheard. */
const LOCAL_FILE_SYSTEMS = [0xef53, 0x58465342, 0x9123683e, 0x01021994, 0x794c7630, 0x2fc12fc1, 0xf2f52010];
const NONBLOCK_AND_CLOEXEC = 0o2004000;
/** Every event of inotify(7) but those of reading, and only for a folder. */
const CHANGES = 0x1000fce;
const HEADER_BYTES = 16;

const loadLibc = () =>
  Deno.dlopen("libc.so.6", {
    statfs: { parameters: ["buffer", "buffer"], result: "i32" },
    inotify_init1: { parameters: ["i32"], result: "i32" },
    inotify_add_watch: { parameters: ["i32", "buffer", "u32"], result: "i32" },
    read: { parameters: ["i32", "buffer", "usize"], result: "i32" },
    close: { parameters: ["i32"], result: "i32" },
  }).symbols;
let libc: ReturnType<typeof loadLibc> | undefined;
const scratch = new Uint8Array(16_384);
const view = new DataView(scratch.buffer);

/**
 * It reads inotify's queue itself, which has an event as soon as the write returns. Those of `Deno.watchFs` come later,
 * so having heard none proves nothing.
 */
export class ChangeTracker {
  readonly #queue: number;

  /** Undefined where events cannot be relied on, or the user has no watches left. */
  static start(folder: string): ChangeTracker | undefined {
    if (Deno.build.os !== "linux" || !(libc ??= attempt(loadLibc))) return undefined;
    const path = encode(`${folder}\0`) as Uint8Array<ArrayBuffer>;
    if (libc.statfs(path, scratch) !== 0 || !LOCAL_FILE_SYSTEMS.includes(view.getUint32(0, true))) return undefined;
    const queue = libc.inotify_init1(NONBLOCK_AND_CLOEXEC);
    if (libc.inotify_add_watch(queue, path, CHANGES) >= 0) return new ChangeTracker(queue);
    libc.close(queue);
  }

  private constructor(queue: number) {
    this.#queue = queue;
  }

  /** The names touched since the last call. Undefined if the queue overflowed, or the folder itself changed. */
  take(): string[] | undefined {
    const names: string[] = [];
    for (let size; (size = libc!.read(this.#queue, scratch, BigInt(scratch.length))) > 0;) {
      for (let at = 0; at < size;) {
        const end = at + HEADER_BYTES + view.getUint32(at + 12, true);
        names.push(decode(scratch.subarray(at + HEADER_BYTES, end)).split("\0")[0]);
        at = end;
      }
    }
    return names.includes("") ? undefined : names;
  }

  stop(): void {
    libc!.close(this.#queue);
  }
}
