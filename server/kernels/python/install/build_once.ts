import { basename, join } from "node:path";
import { delay } from "../../../common/delay.ts";
import { Failure } from "../../../common/failure.ts";
import { namesIn, writeWhole } from "../../../files/lenient.ts";
import { type Lock, tryHold } from "../../../files/lock.ts";
import { makePrivateFolder } from "../../../system/home.ts";
import { finishedBuild, type Shelf } from "../built.ts";
import type { OnProgress } from "../request.ts";

const BUILD_PREFIX = "build-";
const LOCK_POLL_MS = 100;

function tryLockShelf(folder: string): Lock | undefined {
  try {
    return tryHold(join(makePrivateFolder(folder), "lock"));
  } catch (cause) {
    throw new Failure(
      "kernel_unavailable",
      `Cannot install into "${folder}": ${(cause as Error).message}. ` +
        "Set NOTEBENCH_HOME to a writable folder, or choose a Python that has IPython.",
      {
        cause,
        forPerson: {
          en: `Nothing can be installed in ${folder}. Choose a Python that has IPython.`,
          zh: `无法安装到 ${folder}。请选择已带有 IPython 的 Python。`,
          quote: (cause as Error).message,
        },
      },
    );
  }
}

async function discard(folder: string): Promise<void> {
  // What cannot be removed now is removed by the next build.
  await Deno.remove(folder, { recursive: true }).catch(() => {});
}

/**
 * Gives the shelf's finished build, making it first if need be, one process at a time.
 *
 * Each attempt has a new folder, because the installer of a process that was killed may still be writing into the old
 * one. It is published by name and not moved, because a virtual environment records its own path.
 */
export async function buildOnce(
  shelf: Shelf,
  onProgress: OnProgress,
  build: (folder: string) => Promise<void>,
): Promise<string> {
  const ready = finishedBuild(shelf);
  if (ready) return ready;
  let lock = tryLockShelf(shelf.folder);
  if (!lock) onProgress("Waiting for the same install, which is already under way");
  // A blocking lock would hold one of the few threads that all file operations share.
  for (; !lock; lock = tryLockShelf(shelf.folder)) await delay(LOCK_POLL_MS);
  using _held = { [Symbol.dispose]: lock.release };
  const madeMeanwhile = finishedBuild(shelf);
  if (madeMeanwhile) return madeMeanwhile;

  const abandoned = namesIn(shelf.folder).filter((name) => name.startsWith(BUILD_PREFIX));
  await Promise.all(abandoned.map((name) => discard(join(shelf.folder, name))));
  const folder = await Deno.makeTempDir({ dir: shelf.folder, prefix: BUILD_PREFIX });
  try {
    await build(folder);
  } catch (error) {
    await discard(folder);
    throw error;
  }
  writeWhole(shelf.pointer, basename(folder));
  return folder;
}
