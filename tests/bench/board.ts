/** A board of 5,000 notes: calls over MCP, beside reading its notes afresh in this process, with no transport. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { loadLibraries } from "../../server/board/libraries.ts";
import { parseNote } from "../../server/board/note_file.ts";
import type { Environment } from "./environment.ts";
import type { Row, Sampler, Side } from "./measure.ts";
import { startNotebench } from "./notebench.ts";
import type { ToolClient } from "./product.ts";
import { timed } from "./timing.ts";

const NOTES = 5_000;
const BATCH = 200;

interface Board extends Pick<ToolClient, "call"> {
  readonly folder: string;
}

const boards = new WeakMap<AsyncDisposableStack, Board>();

/** The sides of a row share one board, which notebench writes itself. */
async function boardFor(environment: Environment, cleanUp: AsyncDisposableStack): Promise<Board> {
  if (boards.has(cleanUp)) return boards.get(cleanUp)!;
  await loadLibraries();
  const root = environment.newFolder();
  const { call } = cleanUp.use(await startNotebench(environment, root));
  for (let first = 0; first < NOTES; first += BATCH) {
    const notes = Array.from({ length: BATCH }, (_, at) => ({
      title: `Finding ${first + at}`,
      body: `Sales in region_${first + at}_ rose over the quarter. Small teams led, and returns stayed flat.\n`.repeat(
        3,
      ),
      tags: [`topic${at % 12}`],
    }));
    await call("noteboard_create", { notes, source: { path: "report.md", startLine: 1, endLine: 9, label: "Report" } });
  }
  return boards.set(cleanUp, { call, folder: join(root, ".noteboard", "notes") }).get(cleanUp)!;
}

function side(name: string, sampler: (board: Board) => Sampler): Side {
  return { name, prepare: async (environment, cleanUp) => sampler(await boardFor(environment, cleanUp)) };
}

function readingAll(name: string, use: (bytes: Uint8Array, name: string) => unknown): Side {
  return side(name, ({ folder }) => () =>
    timed(() => {
      const read = Array.from(Deno.readDirSync(folder), ({ name }) => use(Deno.readFileSync(join(folder, name)), name));
      assert.ok(read.length >= NOTES && read.every(Boolean));
    }));
}

const anyQuery = (): { query: string } => ({ query: `region_${Math.floor(Math.random() * NOTES)}_` });

const query = side(
  "notebench",
  ({ call }) => () => timed(async () => assert.match(await call("noteboard_query", anyQuery()), /^1 note\./)),
);

function editing(changes: (note: { color: string }) => object): Side {
  return side("notebench", ({ call }) => async () => {
    const { notes: [note] } = JSON.parse(await call("noteboard_query", { ...anyQuery(), responseFormat: "json" }));
    const notes = [{ id: note.id, version: note.version, ...changes(note) }];
    return await timed(async () => assert.match(await call("noteboard_update", { notes }), /^History entry/));
  });
}

const adding = side(
  "notebench",
  ({ call }) => () => timed(async () => assert.match(await call("canvas_add_note", { title: "One more" }), /^Added/)),
);

function row(key: string, action: string, own: Side): Row {
  const references = [readingAll("reading the files, unparsed", Boolean)];
  const comparisons = [{ sides: [readingAll("reading the notes afresh", parseNote)], target: 10 }];
  return { key, title: `Board of 5,000: ${action}`, unit: "ms", samples: 9, warmUps: 2, own, comparisons, references };
}

export const BOARD_ROWS: readonly Row[] = [
  row("board-query", "a warm query", query),
  row("board-edit", "editing a note", editing(() => ({ title: crypto.randomUUID() }))),
  row("board-color", "recolouring a note", editing(({ color }) => ({ color: color === "blue" ? "pink" : "blue" }))),
  row("board-add", "adding a note", adding),
];
