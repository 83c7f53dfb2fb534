/** Calls back with the paths in a folder that may have changed, until the returned function is called. */
export function watchFolder(folder: string, onChange: (paths: string[]) => void): () => void {
  // Its own error for a missing folder has no code.
  Deno.statSync(folder);
  const watcher = Deno.watchFs(folder, { recursive: false });
  (async () => {
    for await (const { kind, paths } of watcher) if (kind !== "access") onChange(paths);
  })().catch(() => {});
  return () => watcher.close();
}
