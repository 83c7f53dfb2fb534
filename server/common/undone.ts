/** Gives each entry of a history, newest first, the one that undid it, unless that was undone in turn. */
export function markUndone<Entry extends { readonly entry: number; readonly undoes?: number }>(
  entries: readonly Entry[],
): (Entry & { undoneBy?: number })[] {
  const undoneBy = new Map<number, number>();
  return entries.map((one) => {
    if (one.undoes !== undefined && !undoneBy.has(one.entry)) undoneBy.set(one.undoes, one.entry);
    return { ...one, undoneBy: undoneBy.get(one.entry) };
  });
}
