/** Finds a pinned notebook again that another program has renamed or moved. */
import { basename } from "node:path";
import { within } from "../common/delay.ts";
import { asFailure, Failure } from "../common/failure.ts";
import { attempt } from "../files/lenient.ts";
import { CLOCK_TICK_MS } from "../files/stat.ts";
import type { Notebook } from "../common/notebook/notebook.ts";
import { parseNotebook } from "../common/notebook/parse.ts";
import { findNotebooks } from "../backends/find_notebooks.ts";
import type { RootSource } from "../live/source.ts";
import { NAMED_PATH } from "../common/named_path.ts";
import { hasPinnedCell, type PinnedNote } from "./pins.ts";

/** A cell that the notebook had, and when. */
type Sighting = Pick<PinnedNote, "created" | "source">;

const MOST_SEARCHED_BYTES = 64_000_000;
/** A search that takes longer goes on, and a later call has its result. */
const SEARCH_PATIENCE_MS = 2_000;
/** A search that finds nothing is followed by a rest this many times as long, up to a limit. */
const REST = { factor: 100, longestMs: 20_000 };

export type NotebookReader = (path: string) => Promise<Notebook>;

interface Search {
  readonly ended: Promise<void>;
  path?: string;
  /** No other is begun before this time. */
  lastsUntil: number;
}

/** For each notebook that is missing, by its root and its path. */
const searches = new Map<string, Search>();

/** Those that have one of the cells, or undefined if there is too much to read. */
async function withPinnedCell(
  { files }: RootSource,
  candidates: readonly { key: string; size: number }[],
  notes: readonly Sighting[],
): Promise<string[] | undefined> {
  if (candidates.length > 1 && candidates.reduce((sum, { size }) => sum + size, 0) > MOST_SEARCHED_BYTES) return;
  const keys: string[] = [];
  for (const { key } of candidates) {
    const notebook = await files.read(key).then((bytes) => parseNotebook(bytes)).catch(() => undefined);
    if (notebook && notes.some(({ source }) => hasPinnedCell(notebook, source))) keys.push(key);
  }
  return keys;
}

/** The only notebook of the same name that has one of the cells, or else the only one of another name. */
async function search(root: RootSource, notes: readonly Sighting[]): Promise<string | undefined> {
  const { found, isPartial } = await findNotebooks(root.files, root.path);
  if (isPartial) return undefined;
  const pinnedAt = Math.min(...notes.map(({ created }) => Date.parse(created) || 0));
  const { namesakes = [], renamed = [] } = Object.groupBy(
    found.map(({ name, key }) => {
      const { size = 0, ctime } = attempt(() => Deno.statSync(key)) ?? {};
      return { name, key, size, changedAt: Number(ctime ?? Infinity) };
    }),
    // A rename sets a file's ctime, so one that has been left alone since before the pin is another notebook.
    ({ name, changedAt }) =>
      name === basename(notes[0].source.notebook)
        ? "namesakes"
        : changedAt > pinnedAt - CLOCK_TICK_MS
        ? "renamed"
        : "others",
  );
  let keys = await withPinnedCell(root, namesakes, notes);
  if (keys?.length === 0) keys = await withPinnedCell(root, renamed, notes);
  return keys?.length === 1 ? root.show(keys[0]) : undefined;
}

function beginSearch(root: RootSource, notes: readonly Sighting[]): Search {
  const start = performance.now();
  const ended = search(root, notes).then((path) => {
    const now = performance.now();
    const rest = path === undefined ? Math.min(REST.longestMs, (now - start) * REST.factor) : 0;
    Object.assign(begun, { path, lastsUntil: now + rest });
  });
  const begun: Search = { ended, lastsUntil: Infinity };
  return begun;
}

/** The notebook that these notes all name, and its path, which is another if it has been moved. */
export async function findPinnedNotebook(
  root: RootSource,
  notes: readonly Sighting[],
  read: NotebookReader,
): Promise<{ path: string; notebook: Notebook | Failure }> {
  const named = notes[0].source.notebook;
  const key = `${root.path}\0${named}`;
  const at = async (path: string): Promise<{ path: string; notebook: Notebook | Failure }> => (
    { path, notebook: await Promise.resolve(path).then(read).catch(asFailure) }
  );
  const asNamed = await at(named);
  if (!isMissing(named, asNamed.notebook)) {
    searches.delete(key);
    return asNamed;
  }
  const earlier = searches.get(key);
  if (earlier?.path !== undefined) {
    const asFound = await at(earlier.path);
    if (!isMissing(asFound.path, asFound.notebook)) return asFound;
  }
  const latest = earlier && performance.now() < earlier.lastsUntil ? earlier : beginSearch(root, notes);
  searches.set(key, latest);
  await within(SEARCH_PATIENCE_MS, latest.ended);
  return latest.path === undefined ? asNamed : await at(latest.path);
}

/** A server that is not connected also gives `not_found`, which says nothing of its notebooks. */
export function isMissing(path: string, notebook: Notebook | Failure): boolean {
  return notebook instanceof Failure && notebook.code === "not_found" && !NAMED_PATH.test(path);
}
