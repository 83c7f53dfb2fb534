/** Words the board's notes, changes and history for a model. */
import { SHORT_VERSION } from "../../board/state.ts";
import type * as Board from "../../common/board/types.ts";
import { safeCut } from "../../common/notebook/stream_text.ts";
import { clipWithNote, fairShare } from "../../common/outputs/budget.ts";
import { oneLine } from "../../common/outputs/clip.ts";
import { withoutCellStyles } from "../../common/outputs/styled_cells.ts";
import { countOf } from "../../common/quantities.ts";
import { type Reply, suggestCall } from "./reply.ts";

const EXCERPT = 120;
const LISTED_BROKEN = 10;
const LISTED_FILES = 3;
/** What the lines that follow a list may take. */
const CLOSING = 600;
export const HOW_TO_REFRESH = "noteboard_update with refresh: true on a note pins what its cell shows now.";

const quoted = (title: string, limit = 100): string => JSON.stringify(oneLine(title, limit));
const canvasLine = ({ canvas, canvasVersion }: Partial<Board.CanvasChanged>): string =>
  `canvas ${JSON.stringify(canvas)}, canvasVersion=${canvasVersion?.slice(0, SHORT_VERSION)}`;
const entryLine = ({ entry }: Board.Changed): string =>
  entry === undefined ? "Nothing had to change." : `History entry ${entry}. noteboard_restore undoes it.`;

function briefly({ id, version, title }: Board.Note, titleLimit?: number): string {
  return `id=${id} version=${version.slice(0, SHORT_VERSION)} ${quoted(title, titleLimit)}`;
}

function pinRemark({ pin = "current", source }: Board.FoundNote): string {
  const notebook = quoted(source?.notebook ?? "", 300);
  const remark = {
    current: "",
    changed: "the cell has changed since",
    gone: "the cell is gone",
    moved: `its notebook has been moved to ${notebook}`,
    missing: `${notebook} has been deleted or moved; if moved, put the new path in the note's file`,
    unknown: "the notebook cannot be read now",
  }[pin];
  return remark && ` (${remark})`;
}

function factsOf({ color, tags, box, unplaced }: Board.FoundNote): string {
  const place = box
    ? `at ${box.x},${box.y} size ${box.width}x${box.height}`
    : unplaced
    ? "on no canvas"
    : "on another canvas";
  return `color=${color} tags=${oneLine(JSON.stringify(tags), 300)} ${place}`;
}

export function presentAdded(data: Board.CanvasChanged & Board.NoteChanged, reply: Reply): void {
  reply.card?.addNotes([data.note], data.canvas);
  reply.add(`Added note ${briefly(data.note)}, in ${data.note.path}.`);
  reply.advise(`It is on ${canvasLine(data)}. ${entryLine(data)}`);
}

export function presentCreated(data: Board.NotesCreated, reply: Reply): void {
  reply.card?.addNotes(data.notes, data.canvas);
  reply.card?.set({ duplicates: data.skipped.length });
  reply.add(`Created ${countOf(data.notes.length, "note")} on ${canvasLine(data)}. ${entryLine(data)}`);
  for (const note of data.notes) reply.add(briefly(note, 50));
  for (const { index, id } of data.skipped) reply.add(`Skipped index ${index}: a duplicate of id=${id}`);
}

export function presentUpdated(data: Board.NotesUpdated, reply: Reply): void {
  reply.card?.addNotes(data.notes, data.canvas);
  reply.add(`${entryLine(data)} ${countOf(data.notes.length, "note")}, as now:`);
  for (const note of data.notes) reply.add(briefly(note, 50));
  if (data.canvas) reply.add(`Cards have changed too, on ${canvasLine(data)}.`);
}

export function presentCanvas(data: Board.CanvasChanged, reply: Reply, done: string): void {
  reply.card?.set({ canvas: data.canvas });
  reply.add(`${done} ${canvasLine(data)}. ${entryLine(data)}`);
}

export function presentRestored({ entry, undid }: Board.Restored, reply: Reply): void {
  reply.add(`Undid entry ${undid!.entry} (${undid!.what}). That is entry ${entry}, which can be restored in turn.`);
}

type Shown = { text: string; json: object };

function inList(note: Board.FoundNote): Shown {
  const { body, source: _source, ...facts } = note;
  const excerpt = oneLine(withoutCellStyles(body).slice(0, EXCERPT * 10).replace(/<!--.*?-->/g, ""), EXCERPT);
  return {
    text: `${briefly(note)} ${factsOf(note)}${pinRemark(note)}${excerpt && `\n  ${excerpt}`}`,
    json: { ...facts, excerpt },
  };
}

/** `start` and `room` choose the part of the body. */
function inFull(note: Board.FoundNote, start: number, room: number, reply: Reply): Shown {
  const { id, path, created, source, derivedFrom } = note;
  const fullSource = JSON.stringify(source) ?? "";
  const sourceText = clipWithNote(fullSource, room / 4, () => "the file has it");
  const head = [
    briefly(note, 500),
    `${factsOf(note)} created=${oneLine(created, 40)} file=${path}`,
    ...source ? [`source=${sourceText}${pinRemark(note)}`] : [],
    ...derivedFrom.length > 0 ? [`derivedFrom=${oneLine(JSON.stringify(derivedFrom), 3_000)}`] : [],
  ].join("\n");
  let body = note.body.slice(start, start + room);
  while (body.length > 1 && reply.costOf(body, body) > room - head.length) {
    body = body.slice(0, safeCut(body, Math.floor(body.length * 0.9)));
  }
  const end = start + body.length;
  const next = end < note.body.length ? { ids: [id], offset: end } : undefined;
  const rest = next ? `\n[… ${note.body.length - end} more characters: ${suggestCall("noteboard_query", next)}]` : "";
  return {
    text: `\n${head}\n\n${body}${rest}`,
    json: { ...note, body, source: sourceText === fullSource ? source : sourceText, next },
  };
}

export function presentQuery(
  data: Board.QueryResult,
  reply: Reply,
  input: { query?: string; ids?: string[]; canvas?: string; offset?: number },
): void {
  const { ids = [], offset = 0 } = input;
  const broken = data.broken.slice(0, LISTED_BROKEN).map(({ path, message }) => ({
    path,
    message: oneLine(message, 300),
  }));
  const others = data.canvases.filter((name) => name !== data.canvas);
  reply.add(`${countOf(data.total, "note")}. Places are on ${canvasLine(data)}.`);
  if (others.length > 0) reply.add(`Other canvases: ${oneLine(JSON.stringify(others), 1_000)}`);
  for (const { path, message } of broken) reply.add(`Cannot read ${path}. ${message}`);
  if (data.broken.length > broken.length) reply.add(`${data.broken.length - broken.length} more files cannot be read.`);

  const [skipped, start] = ids.length === 1 ? [0, offset] : [offset, 0];
  const room = reply.room - CLOSING;
  const notes: object[] = [];
  for (const note of data.notes) {
    const { text, json } = ids.length > 0 ? inFull(note, start, room, reply) : inList(note);
    if (notes.length > 0 && reply.costOf(text, json) > reply.room - CLOSING) break;
    reply.addSource(text, json);
    notes.push(json);
  }
  reply.card?.addNotes(data.notes.slice(0, notes.length), data.canvas);
  const shown = skipped + notes.length;
  const nextOffset = shown < data.total ? shown : undefined;
  if (nextOffset) reply.add(`${data.total - shown} more: call again with offset ${nextOffset}.`);
  else if (ids.length === 0 && notes.length > 0) reply.add("ids reads notes in full.");
  const states = data.notes.slice(0, notes.length).map(({ pin }) => pin);
  if (states.includes("changed") || states.includes("moved")) reply.advise(HOW_TO_REFRESH);
  reply.json = { ...data, broken, notes, nextOffset };
}

function entryHeading({ entry, time, who, what, undoneBy }: Board.HistoryEntry): string {
  return `Entry ${entry}, ${time}, ${who}: ${what}${undoneBy ? ` (undone by ${undoneBy})` : ""}`;
}

function fileLine({ path, before, after }: Board.FileChange): string {
  return `${path} ${before?.slice(0, SHORT_VERSION) ?? "(none)"} -> ${after?.slice(0, SHORT_VERSION) ?? "(none)"}`;
}

/** As many items as fit, in the form for JSON. */
function addFitting(reply: Reply, items: readonly Shown[], noun: string): object[] {
  const fitting: object[] = [];
  for (const { text, json } of items) {
    if (reply.costOf(text, json) > reply.room) break;
    reply.add(text, json);
    fitting.push(json);
  }
  if (fitting.length < items.length) reply.add(`${countOf(items.length - fitting.length, `more ${noun}`)} not shown.`);
  return fitting;
}

export function presentHistory(
  { entries }: { entries: Board.HistoryEntry[] },
  reply: Reply,
  input: { entry?: number },
): void {
  if (input.entry !== undefined) {
    const [{ files, ...entry }] = entries;
    reply.add(entryHeading(entries[0]));
    const share = Math.max(500, fairShare(files.map(({ diff }) => diff!.length), reply.room / 2));
    const shown = files.map((file) => {
      const diff = clipWithNote(file.diff!, share, () => "the panel's history has all");
      return { text: `\n${fileLine(file)}\n${diff}`, json: { ...file, diff } };
    });
    reply.json = { entries: [{ ...entry, fileCount: files.length, files: addFitting(reply, shown, "file") }] };
    return;
  }
  if (entries.length === 0) reply.add("The board has no history yet.");
  const shown = entries.map((entry) => {
    const files = entry.files.slice(0, LISTED_FILES);
    const more = entry.files.length > files.length ? [`and ${entry.files.length - files.length} more`] : [];
    const text = [entryHeading(entry), ...files.map(fileLine), ...more].join("\n  ");
    return { text, json: { ...entry, fileCount: entry.files.length, files } };
  });
  reply.json = { total: entries.length, entries: addFitting(reply, shown, "operation") };
}
