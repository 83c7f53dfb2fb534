import * as z from "zod";
import { Failure } from "../common/failure.ts";
import type { Edit } from "../common/notebook/edit.ts";
import { CELL_TYPES } from "../common/notebook/format.ts";

const POSITION = ["after", "before", "index"];

/** The fields that each op needs, then those it may have. */
const FIELDS = {
  insert: [["source"], ["type", ...POSITION]],
  update: [["cellId", "source"], []],
  replace: [["cellId", "oldText", "newText"], []],
  move: [["cellId"], POSITION],
  delete: [["cellId"], []],
  set_type: [["cellId", "type"], []],
  set_tags: [["cellId", "tags"], []],
  clear_outputs: [[], ["cellId"]],
} satisfies Record<Edit["op"], [string[], string[]]>;

/** Python cannot write half of a surrogate pair, so Jupyter could not save the notebook again. */
export const sourceText = z.string().refine((text) => text.isWellFormed(), "has half of a character; send whole ones");

export const editSchema = z.strictObject({
  op: z.enum(Object.keys(FIELDS) as Edit["op"][]),
  cellId: z.string().optional(),
  source: sourceText.optional(),
  type: z.enum(CELL_TYPES).optional(),
  after: z.string().optional().describe("A cell id"),
  before: z.string().optional().describe("A cell id"),
  index: z.number().int().min(0).optional().describe("From 0"),
  oldText: sourceText.min(1).optional(),
  newText: sourceText.optional(),
  tags: z.array(sourceText).optional(),
  expectedRevision: z.string().optional().describe("The cell's rev"),
});

/** The schema is flat for the sake of clients, so which fields go with which op is checked here. */
export function checkEdit(edit: z.output<typeof editSchema>, at: number): Edit {
  const { op } = edit;
  const [needed, optional]: string[][] = FIELDS[op];
  const given = Object.keys(edit).filter((key) => key !== "op" && !(key === "expectedRevision" && "cellId" in edit));
  const missing = needed.find((key) => !given.includes(key));
  const stray = given.find((key) => !needed.includes(key) && !optional.includes(key));
  const positions = POSITION.filter((key) => key in edit).length;
  const problem = missing
    ? `needs ${missing}`
    : stray
    ? `does not take ${stray}`
    : (positions > 1 || (op === "move" && positions === 0)) && "takes just one of after, before and index";
  if (!problem) return edit as Edit;
  throw new Failure("invalid_arguments", `operations[${at}] (${op}) ${problem}. Nothing was changed; send it again.`);
}
