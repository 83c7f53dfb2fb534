/** What the board's operations have in common. Only their schemas load at start; the rest does at the first call. */
import * as z from "zod";
import { NOTE_COLORS } from "../../common/board/choices.ts";
import type { Operation } from "../operation.ts";

export const MAX_BATCH = 200;

export const color = z.enum(NOTE_COLORS);
export const strings = z.array(z.string());
export const ids = strings.min(1).describe("Note ids");
export const canvas = z.string().optional().describe("Default: the active canvas");
export const text = z.string().optional();
const count = z.number().int().min(0).optional();

/** Keys that are left out here pass too, and all are checked when the source is used. */
const briefSource = z.looseObject({ label: text, url: text });
export const source = briefSource.extend({
  text,
  sessionId: text,
  seq: count,
  path: text,
  startLine: count,
  endLine: count,
});

export const noteFields = {
  title: z.string(),
  body: text,
  tags: strings.optional(),
  color: color.optional(),
  source: briefSource.optional(),
  derivedFrom: strings.optional(),
};

type Actions = typeof import("../../board/actions/mod.ts");
type Presenters = typeof import("../replies/board.ts");

export const actions = (): Promise<Actions> => import("../../board/actions/mod.ts");
export const presenters = (): Promise<Presenters> => import("../replies/board.ts");

export function defineBoardOperation<const Name extends string, Input extends z.ZodObject, Data>(
  operation: Omit<Operation<Name, Input, Data>, "set">,
): Operation<Name, Input, Data> {
  return { set: "board", effectOf: () => operation.effect === "read" ? "reads" : "writes", ...operation };
}
