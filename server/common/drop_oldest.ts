/** Leaves a map or a set with no more than this many entries, those that were added last. */
export function dropOldest<Key>(entries: Map<Key, unknown> | Set<Key>, most: number): void {
  while (entries.size > most) entries.delete(entries.keys().next().value!);
}
