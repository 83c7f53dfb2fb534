/** `12 B`, `1.2 KB`, `98 KB`, `1.3 MB`, in powers of 1,000. */
export function formatSize(bytes: number): string {
  const units = ["B", "KB", "MB", "GB", "TB"];
  let size = bytes;
  let unit = 0;
  for (; size >= 999.5 && unit < units.length - 1; unit++) size /= 1000;
  return `${size < 10 ? Math.round(size * 10) / 10 : Math.round(size)} ${units[unit]}`;
}

export function countOf(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** `a, b and 3 more`. */
export function abridge<Item>(items: readonly Item[], limit: number, word: (item: Item) => string = String): string {
  const list = items.slice(0, limit).map(word).join(", ");
  return items.length > limit ? `${list} and ${items.length - limit} more` : list;
}
