/** Makes cell changes in a shared notebook, touching as little as it can: all the rest merges with the person's edits. */
import type { SharedCell as CellJson, YCellType, YCodeCell, YMarkdownCell, YNotebook } from "@jupyter/ydoc";
import { diffWordsWithSpace } from "diff";
import type * as Y from "yjs";
import type { Cell } from "../../../common/notebook/cell.ts";
import type { CellChange } from "../../../common/notebook/changes.ts";
import { compare } from "../../../common/notebook/delta.ts";
import { fingerprint } from "../../../common/notebook/fingerprint.ts";
import type { Notebook } from "../../../common/notebook/notebook.ts";
import { attachmentsOf, outputsOf, plain } from "./shared_json.ts";
import { writeOutputs } from "./write_outputs.ts";

const DIFF_PATIENCE_MS = 50;

export type SharedCell = Y.Map<unknown>;

export function sharedCells({ ydoc }: YNotebook): Y.Array<SharedCell> {
  return ydoc.getArray("cells");
}

function writeSource(model: YCellType, before: string, after: string): void {
  const parts = diffWordsWithSpace(before, after, { timeout: DIFF_PATIENCE_MS });
  if (!parts) return model.setSource(after);
  let at = 0;
  for (const { value, added, removed } of parts) {
    if (removed) model.updateSource(at, at + value.length);
    else if (added) model.updateSource(at, at, value);
    if (!removed) at += value.length;
  }
}

function writeMetadata(model: YCellType, { metadata: before }: Cell, { metadata: after }: Cell): void {
  for (const key of Object.keys({ ...before, ...after })) {
    if (after[key] === undefined) model.deleteMetadata(key);
    else if (fingerprint(before[key]) !== fingerprint(after[key])) model.setMetadata(key, plain(after[key]) as string);
  }
}

function writeFields(model: YCellType, before: Cell, after: Cell, fields: readonly string[]): void {
  for (const field of fields) {
    if (field === "source") writeSource(model, before.source, after.source);
    else if (field === "metadata") writeMetadata(model, before, after);
    else if (field === "outputs") writeOutputs(model as YCodeCell, before.outputs, after.outputs);
    else if (field === "execution_count") (model as YCodeCell).execution_count = after.executionCount;
    else if (field === "attachments") (model as YMarkdownCell).attachments = attachmentsOf(after);
  }
}

function newCell(cell: Cell): CellJson.Cell {
  return {
    id: cell.id,
    cell_type: cell.type,
    source: cell.source,
    metadata: plain(cell.metadata),
    attachments: attachmentsOf(cell),
    outputs: outputsOf(cell.outputs),
    execution_count: cell.executionCount,
  } as CellJson.Cell;
}

/** `base` must be the shared notebook as it is now. All the changes reach the others as one update. */
export function writeChanges(shared: YNotebook, base: Notebook, next: Notebook, changes: readonly CellChange[]): void {
  const cells = sharedCells(shared);
  // Yjs cannot move a cell, and JupyterLab cannot change one's type, so those are taken out and put in again.
  const takenOut = new Map<string, SharedCell | undefined>();
  const putBack = new Set(changes.flatMap((change) => change.kind === "insert" ? [change.cell.id] : []));
  shared.transact(() => {
    for (const { id, before, after, moved, fields } of compare(base, next, changes)) {
      const model = shared.cells[base.indexOf(id)];
      if (!before) continue;
      if (before.type !== after?.type) takenOut.set(id, undefined);
      else {
        writeFields(model, before, after, fields);
        if (moved) takenOut.set(id, model.ymodel.clone());
      }
    }
    for (const id of putBack) {
      if (base.cell(id) && !takenOut.has(id)) takenOut.set(id, cells.get(base.indexOf(id)).clone());
    }
    for (let at = base.cells.length - 1; at >= 0; at--) if (takenOut.has(base.cells[at].id)) cells.delete(at);
    next.cells.forEach((cell, at) => {
      const copy = takenOut.get(cell.id);
      if (copy) cells.insert(at, [copy]);
      else if (takenOut.has(cell.id) || !base.cell(cell.id)) shared.insertCell(at, newCell(cell));
    });
    for (const change of changes) {
      if (change.kind === "metadata") shared.updateMetadata(plain(change.values) as YNotebook["metadata"]);
    }
    shared.dirty = true;
  }, false);
}
