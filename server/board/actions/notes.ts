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
import type { Draft } from "../pending_change.ts";
import { findPinnedNotebook } from "../moved_notebook.ts";
import { type NoteChanges, tidyList } from "../note_file.ts";
import { atPath, bodyWithPin, isPinned, type Pin, takePin } from "../pins.ts";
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

function create(draft: Draft, canvas: CanvasEditor, input: NoteInput, color: NoteColor, pin?: Pin): Note {
  checkText(input);
  const { title = "", body = "", tags = [], derivedFrom = [] } = input;
  const id = draft.newNoteId(canvas);
  return draft.createNote({
    id,
    title: title.trim() || pin?.title || oneLine(/[^\s#].*/.exec(body)?.[0] ?? "", 60),
    body: pin ? bodyWithPin(draft, id, body, pin) : body,
    tags: tidyList(tags),
    color: input.color ?? color,
    created: new Date().toISOString(),
    source: pin?.source ?? checkSource(input.source),
    derivedFrom: [...new Set(derivedFrom)].map((id) => draft.state.note(id).id),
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
  return await boardOf(call.client).change(call.client, (draft) => {
    const canvas = draft.canvas(input.canvas);
    const note = create(draft, canvas, input, readSettings().noteColor, pin);
    canvas.place([note], input.at);
    draft.deed = { verb: pin ? "pinned" : "added", object: nameNotes([note]) };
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
  return boardOf(client).change(client, (draft) => {
    const canvas = draft.canvas(input.canvas);
    const there = input.deduplicate ? canvas.nodes.all.filter(isNoteNode) : [];
    const known = new Map(
      there.flatMap(({ id }) => draft.state.notes.get(id) ?? []).map((note) => [likeness(note), note.id]),
    );
    const { noteColor } = readSettings();
    const notes: Note[] = [];
    const skipped: { index: number; id: string }[] = [];
    input.notes.forEach((one, index) => {
      const id = input.deduplicate && known.get(likeness(one));
      if (id) return void skipped.push({ index, id });
      const note = create(draft, canvas, { ...one, source: sourceOf(one, input.source) }, noteColor);
      known.set(likeness(one), note.id);
      notes.push(note);
    });
    canvas.place(notes);
    draft.deed = { verb: "added", object: nameNotes(notes) };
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
  return await boardOf(client).change(client, (draft) => {
    const notes = notesAt(draft.state, input.notes).map((note, index) => {
      const { title, body, color = input.color, tags: given = note.tags } = input.notes[index];
      const tags = tidyList([...given, ...addTags]).filter((tag) => !tidyList(removeTags).includes(tag));
      checkText({ title, body, tags });
      const changes = { title: title?.trim(), body, tags, color };
      const pin = pins.get(input.notes[index].id);
      return pin ? updateWithPin(draft, note, pin, changes) : draft.updateNote(note, changes);
    });
    draft.deed = { verb: pins.size === notes.length ? "refreshed" : "edited", object: nameNotes(notes) };
    const [{ id, title, body }] = input.notes;
    if (client.name === PERSON && (title ?? body) !== undefined) draft.spell = `typing in ${id}`;
    // A new colour changes the canvas, whose version the next layout needs.
    const isRecolored = notes.some((note) => note.color !== draft.state.note(note.id).color);
    const hasCanvas = draft.state.canvases.get(draft.state.activeCanvas) instanceof Canvas;
    return { notes, ...isRecolored && hasCanvas && draft.canvas().outcome };
  });
}

export function deleteNotes(input: { notes: readonly NoteRef[] }, { client }: Call): Promise<Changed> {
  return boardOf(client).change(client, (draft) => {
    const notes = notesAt(draft.state, input.notes);
    for (const { id, path } of notes) {
      draft.write(path, undefined);
      for (const canvas of draft.canvasesWith(id)) canvas.removeNodes([id]);
    }
    draft.dropFigures(notes);
    draft.deed = { verb: "deleted", object: nameNotes(notes) };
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
  const { path } = await findPinnedNotebook(client.root, [note], (path) => notebookAt(call, path).document.read());
  return await takePin(notebookAt(call, path), client, { ...note.source, notebook: path });
}

function updateWithPin(draft: Draft, old: Note, pin: Pin, changes: NoteChanges = {}): Note {
  const { notebook, cellId, rev, index, text, shown } = pin.source;
  const body = bodyWithPin(draft, old.id, changes.body ?? old.body, pin);
  const source = { ...isPinned(old) && atPath(old.source, notebook), cellId, rev, index, text, shown };
  const note = draft.updateNote(old, { ...changes, body, source });
  draft.dropFigures([old]);
  return note;
}

export async function refreshPin({ id }: { id: string }, call: Call): Promise<NoteChanged> {
  const pin = await retakePin(id, call);
  return await boardOf(call.client).change(call.client, (draft) => {
    const note = updateWithPin(draft, draft.state.note(id), pin);
    draft.deed = { verb: "refreshed", object: nameNotes([note]) };
    return { note };
  });
}
