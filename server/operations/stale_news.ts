import type { StaleCell } from "./replies/staleness.ts";
import type { Call } from "../clients/call.ts";
import type { LiveNotebook } from "../live/live_notebook.ts";
import type { View } from "../clients/view.ts";

/** The key of each finding that a client has been told, by cell id. */
const told = new WeakMap<View, ReadonlyMap<string, string>>();

/**
 * The cells that have become stale, or been hit by a further change, since this client last heard.
 * After a stale run, it also hears of those that are not known to be fresh.
 */
export async function staleNews(
  notebook: LiveNotebook,
  { client }: Call,
  { withCaveats = false } = {},
): Promise<StaleCell[] | undefined> {
  const { freshness, sync } = notebook;
  await freshness.settle({ isBrief: !withCaveats });
  const view = client.view(notebook);
  const [findings, earlier, now] = [freshness.findings(), told.get(view), new Map<string, string>()];
  told.set(view, now);
  if (findings.size === 0) return undefined;
  const statusOf = notebook.cellStatuses();
  const news: StaleCell[] = [];
  for (const [id, { key }] of findings) {
    const cell = sync.known!.cell(id);
    const { staleNames, missingNames, caveat } = (cell && statusOf(cell)) ?? {};
    if (withCaveats && caveat) news.push({ index: sync.known!.indexOf(id), id, caveat });
    if (!staleNames && !missingNames) continue;
    now.set(id, key);
    if (earlier?.get(id) !== key) news.push({ index: sync.known!.indexOf(id), id, staleNames, missingNames });
  }
  return news.length > 0 ? news.sort((a, b) => a.index - b.index) : undefined;
}

export function forgetStaleNews(notebook: LiveNotebook, { client }: Call): void {
  told.delete(client.view(notebook));
}
