/** Turns the edits that a client asks for into cell changes. */
import { Failure } from "../failure.ts";
import { type Cell, unknownCell } from "./cell.ts";
import { type CellChange, WorkingCopy } from "./changes.ts";
import { cellFaults, forbiddenMetadata, isValidTag } from "./faults.ts";
import type { CellType } from "./format.ts";
import { OPEN_OBJECT } from "./json_spans.ts";
import { encode } from "../bytes.ts";
import { type MemberValue, type MemberWriter, setMembers } from "./json_splice.ts";
import type { CellFields, Notebook } from "./notebook.ts";

/** Quoting a cell up to this length costs less than the call that would read it. */
const QUOTED_SOURCE_LIMIT = 2_000;

/** At most one is given. `index` is where the cell ends up, counted from 0. */
export interface Position {
  readonly after?: string;
  readonly before?: string;
  readonly index?: number;
}

/** The rest of a cell that is pasted, split or merged. What its type has no place for is left out. */
export interface Content {
  readonly metadata?: object;
  readonly attachments?: object;
  readonly outputs?: readonly Record<string, unknown>[];
  readonly executionCount?: number | null;
}

export type CellEdit =
  & { readonly cellId: string; readonly expectedRevision?: string }
  & (
    | { readonly op: "update"; readonly source: string; readonly content?: Content }
    | { readonly op: "replace"; readonly oldText: string; readonly newText: string }
    | { readonly op: "move" } & Position
    | { readonly op: "delete" | "clear_outputs" }
    | { readonly op: "set_type"; readonly type: CellType }
    | { readonly op: "set_tags"; readonly tags: readonly string[] }
  );

export type Edit =
  | CellEdit
  | { readonly op: "insert"; readonly source: string; readonly type?: CellType; readonly content?: Content } & Position
  | { readonly op: "clear_outputs"; readonly cellId?: undefined };

/** Throws to refuse an edit. `current` differs from `original` where the batch has changed the cell already. */
export type EditGuard = (edit: CellEdit, original: Cell, current: Cell) => void;

/** Plans all the edits or throws. Each sees the result of those before it. */
export function planEdits(notebook: Notebook, edits: readonly Edit[], guard?: EditGuard): CellChange[] {
  const draft = new WorkingCopy(notebook.cells);
  const replace = (cell: Cell, revised: Cell): void => {
    if (revised !== cell) draft.apply({ kind: "replace", cell: revised });
  };
  const revise = (cell: Cell, fields: CellFields): void => replace(cell, notebook.revise(cell, fields));

  const plan = (edit: Edit): void => {
    if (edit.op === "insert") {
      const after = predecessorAt(draft.cells, edit);
      const cell = withContent(notebook, notebook.newCell(edit.type ?? "code", edit.source), edit.content);
      return draft.apply({ kind: "insert", cell, after });
    }
    if (edit.cellId === undefined) return draft.cells.forEach((cell) => revise(cell, withoutOutputs(cell)));
    const index = indexIn(draft.cells, edit.cellId);
    const cell = draft.cells[index];
    guard?.(edit, notebook.cell(cell.id) ?? cell, cell);
    switch (edit.op) {
      case "update":
        return replace(cell, withContent(notebook, notebook.revise(cell, { source: edit.source }), edit.content));
      case "replace":
        return revise(cell, { source: replaceOnce(cell, edit.oldText, edit.newText) });
      case "move": {
        if (edit.after === cell.id || edit.before === cell.id) return;
        const after = predecessorAt(draft.cells.toSpliced(index, 1), edit);
        if (after !== (draft.cells[index - 1]?.id ?? null)) draft.apply({ kind: "move", id: cell.id, after });
        return;
      }
      case "delete":
        return draft.apply({ kind: "remove", id: cell.id });
      case "set_type":
        return revise(cell, asType(cell, edit.type));
      case "set_tags":
        return revise(cell, withTags(cell, edit.tags));
      case "clear_outputs":
        return revise(cell, withoutOutputs(cell));
    }
  };

  edits.forEach((edit, index) => {
    try {
      plan(edit);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      const where = edits.length > 1 ? `Operation ${index + 1} of ${edits.length} (${edit.op})` : `The ${edit.op}`;
      throw new Failure(error.code, `${where} failed, and nothing was changed. ${error.message}`);
    }
  });
  return draft.changes;
}

function indexIn(cells: readonly Cell[], id: string): number {
  const index = cells.findIndex((cell) => cell.id === id);
  if (index < 0) throw unknownCell(cells, id);
  return index;
}

function predecessorAt(cells: readonly Cell[], { after, before, index = cells.length }: Position): string | null {
  if (after !== undefined) index = indexIn(cells, after) + 1;
  if (before !== undefined) index = indexIn(cells, before);
  if (index > cells.length) {
    throw new Failure("invalid_arguments", `The index ${index} is past the end. Give one from 0 to ${cells.length}.`);
  }
  return cells[index - 1]?.id ?? null;
}

function replaceOnce({ id, source }: Cell, oldText: string, newText: string): string {
  // A model does not see the carriage returns in a source that was saved on Windows, and does not send them.
  if (source.includes("\r\n") && !source.includes(oldText)) {
    [oldText, newText] = [oldText, newText].map((text) => text.replace(/\r?\n/g, "\r\n"));
  }
  const at = source.indexOf(oldText);
  if (at < 0) {
    const next = source.length > QUOTED_SOURCE_LIMIT
      ? "Copy it exactly from read_notebook, or use update."
      : `Copy it exactly from its text, as any earlier operations in this call would leave it:\n${source}`;
    throw new Failure("no_match", `Cell ${id} does not hold oldText. ${next}`);
  }
  const lines: number[] = [];
  for (let match = at; match >= 0 && lines.length < 10; match = source.indexOf(oldText, match + 1)) {
    lines.push(source.slice(0, match).split("\n").length);
  }
  if (lines.length > 1) {
    throw new Failure(
      "ambiguous_match",
      `oldText matches more than once in cell ${id} (lines ${lines.join(", ")}). Add the text around the one you mean.`,
    );
  }
  return source.slice(0, at) + newText + source.slice(at + oldText.length);
}

function withContent(notebook: Notebook, cell: Cell, content?: Content): Cell {
  if (!content) return cell;
  const { metadata, attachments = {}, outputs, executionCount } = content;
  const given = cell.type === "code"
    ? { metadata, outputs, execution_count: executionCount }
    : { metadata, attachments: Object.keys(attachments).length > 0 ? attachments : undefined };
  const filled = notebook.revise(
    cell,
    Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
  );
  const known = new Set(cellFaults(notebook, cell, "the cell"));
  const fault = [...cellFaults(notebook, filled, "the cell")].find((fault) => !known.has(fault));
  if (fault) throw new Failure("invalid_arguments", `With that content ${fault}. Leave that part out.`);
  return filled;
}

function withoutOutputs(cell: Cell): CellFields {
  const hasOutputs = cell.type === "code" && (cell.outputs.length > 0 || cell.executionCount !== null);
  return hasOutputs ? { outputs: [], execution_count: null } : {};
}

function metadataWith(values: Record<string, MemberValue>): MemberWriter {
  return (old, layout) => setMembers(old?.[0] === OPEN_OBJECT ? old : encode("{}"), values, layout);
}

function withTags(cell: Cell, tags: readonly string[]): CellFields {
  const bad = tags.find((tag) => !isValidTag(tag));
  if (bad !== undefined) {
    throw new Failure("invalid_arguments", `The tag ${JSON.stringify(bad)} is empty or has a comma. Choose another.`);
  }
  const unique = [...new Set(tags)];
  if (JSON.stringify(unique) === JSON.stringify(cell.metadata.tags ?? [])) return {};
  return { metadata: metadataWith({ tags: unique.length > 0 ? unique : undefined }) };
}

function asType(cell: Cell, type: CellType): CellFields {
  if (type === cell.type) return {};
  const forbidden = forbiddenMetadata(cell, type).filter((key) => key !== "tags");
  return {
    cell_type: type,
    ...(type === "code"
      ? { attachments: undefined, execution_count: null, outputs: [] }
      : { execution_count: undefined, outputs: undefined }),
    ...(forbidden.length > 0 &&
      { metadata: metadataWith(Object.fromEntries(forbidden.map((key) => [key, undefined]))) }),
  };
}
