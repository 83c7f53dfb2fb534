/** Writes all of the bytes. A reader that has had enough, as `head` soon has, is no failure. */
export async function pipe(chunks: readonly Uint8Array[], destination: Pick<Deno.FsFile, "write">): Promise<void> {
  try {
    for (const bytes of chunks) {
      for (let at = 0; at < bytes.length;) at += await destination.write(bytes.subarray(at));
    }
  } catch (error) {
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
  }
}
