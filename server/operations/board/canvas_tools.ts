/** The tools that place notes, and those for the board's history. */
import * as z from "zod";
import type { CanvasChanged, HistoryEntry, Restored } from "../../common/board/types.ts";
import { NO_DIFFS } from "../replies/history.ts";
import { actions, canvas, defineBoardOperation, ids, presenters } from "./shared.ts";

const entry = z.number().int().min(1);

export const noteboardAdd = defineBoardOperation({
  name: "noteboard_add",
  description: "Puts existing notes on a canvas, in free space.",
  effect: "write",
  input: z.strictObject({ ids, canvas }),
  run: async (input, call): Promise<CanvasChanged> => (await actions()).placeNotes(input, call),
  present: async (data, reply) => (await presenters()).presentCanvas(data, reply, "The notes are on"),
});

export const noteboardRemove = defineBoardOperation({
  name: "noteboard_remove",
  description: "Takes notes off a canvas, with their edges. Their files stay.",
  effect: "destroy",
  input: z.strictObject({ ids, canvas }),
  run: async (input, call): Promise<CanvasChanged> => (await actions()).removeNotes(input, call),
  present: async (data, reply) => (await presenters()).presentCanvas(data, reply, "The files stay. The notes are off"),
});

export const noteboardLayout = defineBoardOperation({
  name: "noteboard_layout",
  description:
    "Moves notes, keeping their sizes and avoiding other objects. rearrange groups them by first tag under " +
    "headings; ordered puts them in the order of ids, row by row; align and distribute take side and direction.",
  effect: "destroy",
  input: z.strictObject({
    action: z.enum(["rearrange", "ordered", "align", "distribute"]),
    canvasVersion: z.string().describe("From noteboard_query or your last change"),
    ids: ids.optional().describe("Default: all notes on the canvas"),
    columns: z.number().int().min(1).optional().describe("Default: a near square"),
    side: z.enum(["left", "right", "top", "bottom", "centerX", "centerY"]).optional().describe("Default: left"),
    direction: z.enum(["horizontal", "vertical"]).optional().describe("Default: the longer way"),
    canvas,
  }),
  run: async (input, call): Promise<CanvasChanged> => (await actions()).layOut(input, call),
  present: async (data, reply) => (await presenters()).presentCanvas(data, reply, "Laid out"),
});

export const noteboardSaveAs = defineBoardOperation({
  name: "noteboard_save_as",
  description: "Copies a canvas's layout under a new name. Both show the same notes.",
  effect: "write",
  input: z.strictObject({ name: z.string(), canvas }),
  run: async (input, call): Promise<CanvasChanged> => (await actions()).copyCanvas(input, call),
  present: async (data, reply) => (await presenters()).presentCanvas(data, reply, "Saved as"),
});

export const noteboardHistory = defineBoardOperation({
  name: "noteboard_history",
  description: "Lists the board's operations, newest first, or shows one entry's files before and after, as diffs.",
  effect: "read",
  input: z.strictObject({ entry: entry.optional() }),
  run: async (input, call): Promise<{ entries: HistoryEntry[] }> => (await actions()).readHistory(input, call),
  async present(data, reply, input, { client: { grant: { readOnly } } }) {
    (await presenters()).presentHistory(data, reply, readOnly ? {} : input);
    if (readOnly && input.entry !== undefined) reply.add(NO_DIFFS);
  },
});

export const noteboardRestore = defineBoardOperation({
  name: "noteboard_restore",
  description: "Undoes one entry of noteboard_history. Refuses if its notes or cards have changed since.",
  effect: "destroy",
  input: z.strictObject({ entry }),
  run: async (input, call): Promise<Restored> => (await actions()).restoreEntry(input, call),
  present: async (data, reply) => (await presenters()).presentRestored(data, reply),
});
