/** Reads and searches a board, and its settings. */
import { Failure } from "../../common/failure.ts";
import { type Call, notebookAt } from "../../clients/call.ts";
import { boardOf } from "../board.ts";
import { Canvas, isNoteNode } from "../canvas_file.ts";
import type { SettingGroup } from "../../common/board/choices.ts";
import { readOrdinary } from "../folder.ts";
import { pinStates } from "../pin_states.ts";
import { type SearchText, searchTextOf, wordsOf } from "../../common/board/search_text.ts";
import { readSettings, saveSettings } from "../settings.ts";
import type { BoardState } from "../state.ts";
import type { BoardSettings, BoardView, FoundNote, Note, QueryResult } from "../../common/board/types.ts";
import { viewOf } from "../view.ts";

const PAGE = 100;
const NODE_FILE_LENGTH = 20_000;

const searchedBoards = new WeakMap<BoardState["notes"], SearchText[]>();

/** Notes that have every word, with those first whose title and tags have them. */
function search({ notes }: BoardState, query: string): Note[] {
  const words = wordsOf(query);
  if (words.length === 0) return [...notes.values()];
  if (!searchedBoards.has(notes)) searchedBoards.set(notes, Array.from(notes.values(), searchTextOf));
  let found = searchedBoards.get(notes)!;
  for (const word of words) found = found.filter(({ whole }) => whole.includes(word));
  const { best = [], rest = [] } = Object.groupBy(
    found,
    ({ head }) => words.every((word) => head.includes(word)) ? "best" : "rest",
  );
  return [...best, ...rest].map(({ note }) => note);
}

function readPins(notes: Iterable<Note>, call: Call): ReturnType<typeof pinStates> {
  return pinStates(call.client.root, notes, (path) => notebookAt(call, path).sync.read());
}

export async function queryNotes(
  { query = "", ids = [], canvas: wanted, offset = 0 }: {
    query?: string;
    ids?: string[];
    canvas?: string;
    offset?: number;
  },
  call: Call,
): Promise<QueryResult> {
  const state = await boardOf(call.client).read(call.client);
  const name = state.canvasName(wanted);
  // A broken canvas is among the broken files, and should not hide the notes.
  const stored = state.canvases.get(name);
  const canvas = stored instanceof Canvas ? stored : Canvas.EMPTY;
  const all = ids.length > 0 ? ids.map((id) => state.note(id)) : search(state, query);
  const page = ids.length === 1 ? all : all.slice(offset, offset + (ids.length || PAGE));
  const found = await readPins(page, call);
  const [pins, places] = [new Map(Object.entries(found.pins)), new Map(Object.entries(found.pinnedCells))];
  const notes = page.map((note): FoundNote => {
    const node = canvas.nodes.get(note.id);
    const box = isNoteNode(node) ? { x: node.x, y: node.y, width: node.width, height: node.height } : undefined;
    const source = places.has(note.id) ? { ...note.source, ...places.get(note.id) } : note.source;
    return { ...state.listed(note), source, box, pin: pins.get(note.id) };
  });
  const canvases = [...state.canvases.keys()];
  return { canvas: name, canvasVersion: canvas.version, canvases, broken: state.broken, total: all.length, notes };
}

export async function readBoard({ canvas }: { canvas?: string }, call: Call): Promise<BoardView> {
  const state = await boardOf(call.client).read(call.client);
  const { view, problem } = viewOf(state, canvas);
  if (problem) throw problem;
  return { ...view, ...await readPins(state.notes.values(), call), settings: readSettings() };
}

/** Only Markdown that a canvas names, so that this does not open every file under the root. */
export async function readNodeFile(
  { nodeId, canvas }: { nodeId: string; canvas?: string },
  { client }: Call,
): Promise<{ text: string }> {
  const state = await boardOf(client).read(client);
  const file = state.canvas(state.canvasName(canvas)).nodes.get(nodeId)?.file;
  const path = file && client.root.resolve(file);
  if (!path || !/\.(?:md|markdown)$/i.test(path)) {
    throw new Failure(
      "not_found",
      `${JSON.stringify(nodeId)} is not a node that names a Markdown file. Choose one that is.`,
    );
  }
  const text = new TextDecoder().decode(readOrdinary(path, Deno.statSync(path)));
  return { text: text.slice(0, NODE_FILE_LENGTH).toWellFormed() };
}

export async function changeSettings(
  { set, reset }: { set?: Record<string, unknown>; reset?: SettingGroup },
  { client }: Call,
): Promise<BoardSettings> {
  if (set || reset) {
    client.requireWrite("change the board's settings");
    await saveSettings(set ?? {}, reset);
  }
  return readSettings();
}
