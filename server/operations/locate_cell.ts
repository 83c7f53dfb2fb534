import * as z from "zod";
import { type Call, notebookAt } from "../clients/call.ts";
import type { CellSource } from "../common/board/types.ts";
import { asFailure, Failure } from "../common/failure.ts";
import { NAMED_PATH } from "../common/named_path.ts";
import type { Cell } from "../common/notebook/cell.ts";
import type { Notebook } from "../common/notebook/notebook.ts";
import { defineOperation } from "./operation.ts";

/** Without `path` the notebook is gone, and without `cellId` the cell is. */
export interface Whereabouts {
  readonly path?: string;
  readonly cellId?: string;
}

export const knownCell = z.strictObject({ id: z.string(), index: z.int().min(0), rev: z.string(), text: z.string() });

export async function findKnownCell(
  snapshot: Notebook,
  path: string,
  cellId: string,
  known?: z.output<typeof knownCell>,
): Promise<Cell | undefined> {
  const { findCell } = await import("../board/pins.ts");
  // Only a cell without a stored id can have come by another.
  const index = snapshot.cells.every((cell) => cell.hasStoredId) ? undefined : known?.index;
  return findCell(snapshot, { notebook: path, cellId, rev: known?.rev, text: known?.text, index });
}

/** The names that a notebook may have now, the likeliest first. */
async function* candidates(path: string, cells: CellSource[], time: number, call: Call): AsyncGenerator<string> {
  const { client, workspace } = call;
  yield path;
  const renamed = workspace.renamedTo(client.resolveNotebook(path));
  if (renamed !== undefined && client.reaches(renamed)) yield client.show(renamed);
  if (cells.length === 0 || NAMED_PATH.test(path)) return;
  const { findPinnedNotebook } = await import("../board/moved_notebook.ts");
  const pins = cells.map((source) => ({ created: new Date(time).toISOString(), source }));
  yield (await findPinnedNotebook(client.root, pins, (one) => notebookAt(call, one).sync.read())).path;
}

/** For a card in a conversation, which outlasts renames and deletions. */
export const locateCell = defineOperation({
  name: "locate_cell",
  description: "Finds where a notebook, and a cell of it, are now. `cells` are some that it had at `time`.",
  effect: "read",
  input: z.strictObject({
    path: z.string(),
    cellId: z.string().optional(),
    cells: z.array(knownCell).max(200).default([]),
    time: z.number().min(0).max(8e15).default(0),
  }),
  async run({ path, cellId, cells, time }, call): Promise<Whereabouts> {
    const sources = cells.map(({ id, rev, text }) => ({ notebook: path, cellId: id, rev, text }));
    const known = cells.find(({ id }) => id === cellId);
    let withoutCell: string | undefined;
    for await (const candidate of candidates(path, sources, time, call)) {
      const snapshot = await notebookAt(call, candidate).sync.read().catch(asFailure);
      if (snapshot instanceof Failure && snapshot.code === "not_found") continue;
      // The panel explains a file that does not open.
      if (snapshot instanceof Failure || cellId === undefined) return { path: candidate, cellId };
      const cell = await findKnownCell(snapshot, path, cellId, known);
      if (cell) return { path: candidate, cellId: cell.id };
      withoutCell ??= candidate;
    }
    return { path: withoutCell };
  },
});
