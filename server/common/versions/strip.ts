/** Takes out of a notebook what nbstripout does, and honours the same marks. All else keeps its bytes, ids included. */
import { concat } from "../bytes.ts";
import { Cell } from "../notebook/cell.ts";
import { OPEN_ARRAY, OPEN_OBJECT, scan } from "../notebook/json_spans.ts";
import { type MemberWriter, setMembers } from "../notebook/json_splice.ts";
import type { Notebook } from "../notebook/notebook.ts";
import { membersOf } from "./merge_members.ts";

const CELL_KEYS = ["collapsed", "ExecuteTime", "execution", "heading_collapsed", "hidden", "scrolled"];
const NOTEBOOK_KEYS = ["signature", "widgets"];

function dropping(keys: readonly string[], from: object): Record<string, undefined> | undefined {
  const present = keys.filter((key) => key in from);
  return present.length > 0 ? Object.fromEntries(present.map((key) => [key, undefined])) : undefined;
}

const withoutCounts: MemberWriter = (list, layout) => {
  if (list![0] !== OPEN_ARRAY) return list!;
  let copied = 0;
  const parts = scan(list!).items.flatMap(({ start, end }) => {
    const [gap, output] = [list!.subarray(copied, start), list!.subarray(start, copied = end)];
    const isCounted = membersOf(output).has("execution_count");
    return [gap, isCounted ? setMembers(output, { execution_count: null }, layout) : output];
  });
  return concat([...parts, list!.subarray(copied)]);
};

function stripCell(cell: Cell, keepsByDefault: unknown): Cell {
  const { metadata, tags, json, bytes } = cell;
  if (bytes[0] !== OPEN_OBJECT) return cell;
  const keeps = metadata.init_cell ?? metadata.keep_output ?? (tags.includes("keep_output") || keepsByDefault);
  const dropped = dropping(CELL_KEYS, metadata);
  const values = {
    ..."outputs" in json && { outputs: keeps ? withoutCounts : [] },
    ..."execution_count" in json && { execution_count: null },
    ...dropped && { metadata: ((old, layout) => setMembers(old!, dropped, layout)) satisfies MemberWriter },
  };
  // No value that is written here spans lines, so none needs the file's layout.
  return new Cell(cell.id, setMembers(bytes, values, { margin: "", step: "" }), undefined);
}

/** The file's bytes. It needs no outputs to have been parsed. */
export function strippedFile(notebook: Notebook): Uint8Array {
  const values = dropping(NOTEBOOK_KEYS, notebook.metadata);
  const frame = values ? notebook.apply([{ kind: "metadata", values }]) : notebook;
  return concat(frame.withCells(notebook.cells.map((cell) => stripCell(cell, notebook.metadata.keep_output))).chunks());
}
