/** Lists a board's history, and undoes entries of it. */
import { Failure } from "../../common/failure.ts";
import { prefixLines, showPatch } from "../../common/outputs/diff.ts";
import type { Call } from "../../clients/call.ts";
import type { Client } from "../../clients/client.ts";
import { nextInStack } from "../../history/undo_stack.ts";
import { boardOf } from "../board.ts";
import { type BoardRecord, type FileRecord, readEntries } from "../history.ts";
import { revert } from "../revert.ts";
import { canvasKey } from "../folder.ts";
import type { BoardState } from "../state.ts";
import { inEnglish, nameNotes } from "../summaries.ts";
import { UndoScope } from "../undo_scope.ts";
import type { ChangeSummary, HistoryEntry, Restored } from "../../common/board/types.ts";

/** The entries that each client's undo has been refused, and now goes past. */
const passedOver = new WeakMap<Client, Set<number>>();

function find(entries: readonly BoardRecord[], number: number): BoardRecord {
  const found = entries.find(({ entry }) => entry === number);
  if (found) return found;
  throw new Failure("not_found", `The board's history has no entry ${number}. noteboard_history lists those it has.`);
}

function summaryOf({ entry, time, who, what, deed, undoes, undoneBy, files }: BoardRecord): HistoryEntry {
  return {
    entry,
    time,
    who,
    what,
    deed,
    undoes,
    undoneBy,
    files: files.map(({ path, before, after }) => ({ path, before, after })),
  };
}

/** Titles and the names of files and canvases are text too, so a reader is given only those that the board has now. */
function forReader(state: BoardState): (entry: HistoryEntry) => HistoryEntry {
  const notes = [...state.notes.values()];
  const objects = new Set(notes.map((note) => JSON.stringify(nameNotes([note]))));
  const paths = new Set([...notes.map(({ path }) => path), ...[...state.canvases.keys()].map(canvasKey)]);
  const shownPart = ({ verb, object, canvas }: ChangeSummary): ChangeSummary => ({
    verb,
    object: "title" in object && !objects.has(JSON.stringify(object))
      ? { count: 1, unit: "note" }
      : "canvas" in object && !state.canvases.has(object.canvas)
      ? { canvas: "…" }
      : object,
    canvas: state.canvases.has(canvas!) ? canvas : undefined,
  });
  return (entry) => {
    const deed = entry.deed && shownPart(entry.deed);
    const files = entry.files.filter(({ path }) => paths.has(path));
    return { ...entry, deed, what: deed ? inEnglish(deed) : entry.what, files };
  };
}

async function diffOf({ before, after, patches = [] }: FileRecord): Promise<string> {
  const shown = patches.map((patch) => {
    if (before === null) return prefixLines("+", patch.after);
    return after === null ? prefixLines("-", patch.before) : showPatch(patch);
  });
  return (await Promise.all(shown)).join("\n");
}

export async function readHistory(
  { entry }: { entry?: number },
  { client }: Call,
): Promise<{ entries: HistoryEntry[] }> {
  const board = boardOf(client);
  const entries = await readEntries(board.folder);
  if (client.grant.readOnly) {
    const wanted = entry === undefined ? entries : [find(entries, entry)];
    return { entries: wanted.map(summaryOf).map(forReader(await board.read(client))) };
  }
  if (entry === undefined) return { entries: entries.map(summaryOf) };
  const record = find(entries, entry);
  const summary = summaryOf(record);
  const files = summary.files.map(async (file, index) => ({ ...file, diff: await diffOf(record.files[index]) }));
  return { entries: [{ ...summary, files: await Promise.all(files) }] };
}

export function restoreEntry({ entry }: { entry: number }, { client }: Call): Promise<Restored> {
  const board = boardOf(client);
  return board.change(client, async (pending) => {
    const entries = await readEntries(board.folder);
    const record = find(entries, entry);
    if (record.undoneBy !== undefined) {
      throw new Failure(
        "revision_conflict",
        `Entry ${record.undoneBy} has undone entry ${entry}. Restore that to redo it.`,
        {
          forPerson: {
            en: "That has already been undone.",
            zh: "此更改已被撤销。",
          },
        },
      );
    }
    revert(pending, record, entries);
    return { undid: { entry, what: record.what } };
  });
}

/** With a `canvas`, it passes over what was done to others, which whoever looks at this one would not see undone. */
export function undoOwn(
  { redo = false, canvas }: { redo?: boolean; canvas?: string },
  { client }: Call,
): Promise<Restored> {
  const board = boardOf(client);
  const passed = passedOver.get(client) ?? passedOver.set(client, new Set()).get(client)!;
  return board.change(client, async (pending): Promise<Restored> => {
    const entries = await readEntries(board.folder);
    const scope = canvas === undefined ? undefined : new UndoScope(pending, canvas);
    const record = nextInStack(
      entries,
      redo,
      (one) => one.who === client.name && !passed.has(one.entry) && (scope?.includes(one) ?? true),
    );
    if (!record) return {};
    try {
      scope?.requireNoLossElsewhere(record);
      revert(pending, record, entries, { amongOthers: true });
    } catch (error) {
      passed.add(record.entry);
      throw error;
    }
    return { undid: { entry: record.entry, what: record.what } };
  });
}
