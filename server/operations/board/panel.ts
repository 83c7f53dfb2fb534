/** What the canvas needs beyond the tools. Only the JSON API has these. */
import * as z from "zod";
import { SETTING_GROUPS, type SettingGroup } from "../../common/board/choices.ts";
import type {
  BoardSettings,
  BoardView,
  CanvasChanged,
  Changed,
  NoteChanged,
  Restored,
} from "../../common/board/types.ts";
import { actions, canvas, defineBoardOperation, ids, noteFields, strings } from "./shared.ts";

const at = z.strictObject({ x: z.number(), y: z.number() }).optional();
const itemPatches = z.array(z.looseObject({ id: z.string().min(1), unset: strings.optional() })).optional();

export const boardRead = defineBoardOperation({
  name: "board_read",
  description: "One canvas, with all notes, the states of pins and the settings.",
  effect: "read",
  input: z.strictObject({ canvas }),
  run: async (input, call): Promise<BoardView> => (await actions()).readBoard(input, call),
});

export const boardReadFile = defineBoardOperation({
  name: "board_read_file",
  description: "The start of a Markdown file that a file node on the canvas names.",
  effect: "read",
  input: z.strictObject({ nodeId: z.string(), canvas }),
  run: async (input, call): Promise<{ text: string }> => (await actions()).readNodeFile(input, call),
});

export const boardEditCanvas = defineBoardOperation({
  name: "board_edit_canvas",
  description: "One batch of changes, merged by id and key with those of others. An item with a new id is added if " +
    "it is whole, and passed over if not, since someone has removed it. `unset` names keys to drop.",
  effect: "destroy",
  input: z.strictObject({
    canvas,
    nodes: itemPatches,
    edges: itemPatches,
    removeNodes: strings.optional(),
    removeEdges: strings.optional(),
    expected: z.strictObject({ id: z.string(), text: z.string() }).optional()
      .describe("An item's text or label as it was read. Nothing is changed if it now has another"),
    nudge: z.boolean().optional().describe("Nudges of the same nodes that follow each other are one entry in history"),
  }),
  run: async (input, call): Promise<CanvasChanged> => (await actions()).editCanvas(input, call),
});

export const boardNewNote = defineBoardOperation({
  name: "board_new_note",
  description: "Makes a note in the free space nearest to a point, which is its top left corner.",
  effect: "write",
  input: z.strictObject({
    ...noteFields,
    canvas,
    at,
    id: z.string().regex(/^[\da-f]{8}$/).optional()
      .describe("Chosen by the caller, so that a repeated request fails with already_exists and makes no second note"),
  }),
  run: async (input, call): Promise<CanvasChanged & NoteChanged> => (await actions()).addNote(input, call),
});

export const boardPlaceNotes = defineBoardOperation({
  name: "board_place_notes",
  description: "As noteboard_add, near a point.",
  effect: "write",
  input: z.strictObject({ ids, canvas, at }),
  run: async (input, call): Promise<CanvasChanged> => (await actions()).placeNotes(input, call),
});

export const boardDeleteNotes = defineBoardOperation({
  name: "board_delete_notes",
  description: "Deletes notes' files, and takes them off every canvas.",
  effect: "destroy",
  input: z.strictObject({ notes: z.array(z.strictObject({ id: z.string(), version: z.string() })).min(1) }),
  run: async (input, call): Promise<Changed> => (await actions()).deleteNotes(input, call),
});

export const boardRefreshPin = defineBoardOperation({
  name: "board_refresh_pin",
  description: "Puts what a pinned cell shows now in its note. The rest of the note stays.",
  effect: "destroy",
  input: z.strictObject({ id: z.string() }),
  run: async (input, call): Promise<NoteChanged> => (await actions()).refreshPin(input, call),
});

export const boardManageCanvas = defineBoardOperation({
  name: "board_manage_canvas",
  description: "Makes a canvas the active one, creates an empty one, or deletes one. Notes stay.",
  effect: "destroy",
  input: z.strictObject({ action: z.enum(["switch", "create", "delete"]), name: z.string() }),
  run: async (input, call): Promise<Changed & { activeCanvas: string }> => (await actions()).manageCanvas(input, call),
});

export const boardUndo = defineBoardOperation({
  name: "board_undo",
  description: "Undoes or redoes the caller's own latest change, keeping what others have done since.",
  effect: "destroy",
  input: z.strictObject({
    redo: z.boolean().optional(),
    canvas: z.string().optional().describe("The one in view. Changes to others are passed over"),
  }),
  run: async (input, call): Promise<Restored> => (await actions()).undoOwn(input, call),
});

export const boardSettings = defineBoardOperation({
  name: "board_settings",
  description: "The user's settings for all boards, after changing those in `set` and resetting a group.",
  effect: "write",
  mostlyReads: true,
  input: z.strictObject({
    set: z.record(z.string(), z.unknown()).optional(),
    reset: z.enum(Object.keys(SETTING_GROUPS) as SettingGroup[]).optional(),
  }),
  run: async (input, call): Promise<BoardSettings> => (await actions()).changeSettings(input, call),
});
