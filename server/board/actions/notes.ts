/** Makes, changes and deletes notes. */
import { Failure } from "../../common/failure.ts";
import { oneLine } from "../../common/outputs/clip.ts";
import { countOf } from "../../common/quantities.ts";
import { type Call, notebookAt } from "../../clients/call.ts";
import { PERSON } from "../../clients/client.ts";
import { boardOf } from "../board.ts";
import type { CanvasEditor } from "../canvas_editor.ts";
import { Canvas, isNoteNode } from "../canvas_file.ts";
import { checkSource, checkText } from "../checks.ts";
import { nameNotes } from "../summaries.ts";
import type { PendingChange } from "../pending_change.ts";
import { findPinnedNotebook } from "../moved_notebook.ts";
import { type NoteChanges, tidyList } from "../note_file.ts";
import { isPinned, type Pin, takePin, withPin } from "../pins.ts";
import { readSettings } from "../settings.ts";
import type { Point } from "../../common/board/space.ts";
import { type BoardState, isVersion } from "../state.ts";
import { withLf } from "../text.ts";
import type {
  CanvasChanged,
  Changed,
  Note,
  NoteChanged,
  NoteColor,
  NotesCreated,
  NoteSource,
  NotesUpdated,
} from "../../common/board/types.ts";

const PLACE_KEYS = ["sessionId", "path", "url", "notebook"];

interface NoteInput {
  readonly id?: string;
  readonly title?: string;
  readonly body?: string;
  readonly tags?: readonly string[];
  readonly color?: NoteColor;
  readonly source?: unknown;
  readonly derivedFrom?: readonly string[];
}

interface NoteRef {
  readonly id: string;
  readonly version: string;
}

function create(pending: PendingChange, canvas: CanvasEditor, input: NoteInput, color: NoteColor, pin?: Pin): Note {
  checkText(input);
  const { title = "", body = "", tags = [], derivedFrom = [] } = input;
  const id = input.id ?? pending.newNoteId(canvas);
  if (pending.state.notes.has(id)) throw new Failure("already_exists", `There is a note ${id}. Update that instead.`);
  return pending.createNote({
    id,
    title: title.trim() || pin?.title || oneLine(/[^\s#].*/.exec(body)?.[0] ?? "", 60),
    ...pin ? withPin(pending, { id, body }, pin) : { body, source: checkSource(input.source) },
    tags: tidyList(tags),
    color: input.color ?? color,
    created: new Date().toISOString(),
    derivedFrom: [...new Set(derivedFrom)].map((id) => pending.state.note(id).id),
  });
}

export async function addNote(
  input: NoteInput & { canvas?: string; at?: Point; notebook?: string; cellId?: string; output?: number },
  call: Call,
): Promise<CanvasChanged & NoteChanged> {
  const { notebook, cellId, output } = input;
  let pin: Pin | undefined;
  if (notebook && cellId && Number.isInteger(output ?? 0)) {
    pin = await takePin(notebookAt(call, notebook), call.client, { notebook, cellId, output });
  } else if (notebook || cellId || output) {
    throw new Failure("invalid_arguments", "To pin a cell, give both notebook and cellId; output is a whole number.");
  } else if (input.title === undefined && !input.body?.trim()) {
    throw new Failure("invalid_arguments", "The note would be empty. Give title and body, or notebook and cellId.");
  }
  return await boardOf(call.client).change(call.client, (pending) => {
    const canvas = pending.canvas(input.canvas);
    const note = create(pending, canvas, input, readSettings().noteColor, pin);
    canvas.place([note], input.at);
    pending.summary = { verb: pin ? "pinned" : "added", object: nameNotes([note]) };
    return { note, ...canvas.outcome };
  });
}

/** A note that names no place of its own, but only lines or a passage, is from the shared one. */
function sourceOf(note: NoteInput, shared: unknown): NoteSource | undefined {
  const own = checkSource(note.source);
  return own && PLACE_KEYS.some((key) => key in own) ? own : { ...shared as object, ...own };
}

export function createNotes(
  input: { notes: readonly NoteInput[]; source?: unknown; deduplicate?: boolean; canvas?: string },
  { client }: Call,
): Promise<NotesCreated> {
  const likeness = ({ title = "", body = "" }: NoteInput): string => `${title.trim()}\0${withLf(body).trim()}`;
  return boardOf(client).change(client, (pending) => {
    const canvas = pending.canvas(input.canvas);
    const there = input.deduplicate ? canvas.nodes.all.filter(isNoteNode) : [];
    const known = new Map(
      there.flatMap(({ id }) => pending.state.notes.get(id) ?? []).map((note) => [likeness(note), note.id]),
    );
    const { noteColor } = readSettings();
    const notes: Note[] = [];
    const skipped: { index: number; id: string }[] = [];
    input.notes.forEach((one, index) => {
      const id = input.deduplicate && known.get(likeness(one));
      if (id) return void skipped.push({ index, id });
      const note = create(pending, canvas, { ...one, source: sourceOf(one, input.source) }, noteColor);
      known.set(likeness(one), note.id);
      notes.push(note);
    });
    canvas.place(notes);
    pending.summary = { verb: "added", object: nameNotes(notes) };
    return { notes, skipped, ...canvas.outcome };
  });
}

function notesAt(state: BoardState, refs: readonly NoteRef[]): Note[] {
  const notes = refs.map(({ id }) => state.note(id));
  if (new Set(notes).size < notes.length) {
    throw new Failure("invalid_arguments", "A note is given twice. Give each once.");
  }
  const stale = notes.filter((note, index) => !isVersion(refs[index].version, note.version)).map(({ id }) => id);
  if (stale.length === 0) return notes;
  throw new Failure(
    "revision_conflict",
    `${countOf(stale.length, "note")} changed since that version was read, so nothing was done. ` +
      `Read again with noteboard_query ${JSON.stringify({ ids: stale })}.`,
  );
}

export async function updateNotes(
  input: {
    notes: readonly (NoteRef & NoteChanges & { refresh?: boolean })[];
    color?: NoteColor;
    addTags?: string[];
    removeTags?: string[];
  },
  call: Call,
): Promise<NotesUpdated> {
  const [{ client }, { addTags = [], removeTags = [] }] = [call, input];
  const pins = new Map<string, Pin>();
  for (const { id, refresh } of input.notes) if (refresh) pins.set(id, await retakePin(id, call));
  return await boardOf(client).change(client, (pending) => {
    const notes = notesAt(pending.state, input.notes).map((note, index) => {
      const { title, body, color = input.color, tags: given = note.tags } = input.notes[index];
      const tags = tidyList([...given, ...addTags]).filter((tag) => !tidyList(removeTags).includes(tag));
      checkText({ title, body, tags });
      const changes = { title: title?.trim(), body, tags, color };
      const pin = pins.get(input.notes[index].id);
      return pin ? updateWithPin(pending, note, pin, changes) : pending.updateNote(note, changes);
    });
    pending.summary = { verb: pins.size === notes.length ? "refreshed" : "edited", object: nameNotes(notes) };
    const [{ id, title, body }] = input.notes;
    if (client.name === PERSON && (title ?? body) !== undefined) pending.undoGroup = `typing in ${id}`;
    // A new colour or a longer text changes the canvas, whose version the next layout needs.
    const hasCanvas = pending.state.canvases.get(pending.state.activeCanvas) instanceof Canvas;
    return { notes, ...hasCanvas && pending.canvas().finish().changes && pending.canvas().outcome };
  });
}

export function deleteNotes(input: { notes: readonly NoteRef[] }, { client }: Call): Promise<Changed> {
  return boardOf(client).change(client, (pending) => {
    const notes = notesAt(pending.state, input.notes);
    for (const { id, path } of notes) {
      pending.write(path, undefined);
      for (const canvas of pending.canvasesWith(id)) canvas.removeNodes([id]);
    }
    pending.dropFigures(notes);
    pending.summary = { verb: "deleted", object: nameNotes(notes) };
    return {};
  });
}

async function retakePin(id: string, call: Call): Promise<Pin> {
  const { client } = call;
  const note = (await boardOf(client).read(client)).note(id);
  if (!isPinned(note)) {
    throw new Failure(
      "invalid_arguments",
      `Note ${id} is not of a cell, so it cannot be refreshed. Choose a pinned one.`,
    );
  }
  const { path } = await findPinnedNotebook(client.root, [note], (path) => notebookAt(call, path).sync.read());
  return await takePin(notebookAt(call, path), client, { ...note.source, notebook: path }, note.body);
}

function updateWithPin(pending: PendingChange, old: Note, pin: Pin, changes: NoteChanges = {}): Note {
  const was = { id: old.id, body: changes.body ?? old.body, source: isPinned(old) ? old.source : undefined };
  const note = pending.updateNote(old, { ...changes, ...withPin(pending, was, pin) });
  pending.dropFigures([old]);
  return note;
}

export async function refreshPin({ id }: { id: string }, call: Call): Promise<NoteChanged> {
  const pin = await retakePin(id, call);
  return await boardOf(call.client).change(call.client, (pending) => {
    const note = updateWithPin(pending, pending.state.note(id), pin);
    pending.summary = { verb: "refreshed", object: nameNotes([note]) };
    return { note };
  });
}
