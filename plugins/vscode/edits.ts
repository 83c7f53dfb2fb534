import * as vscode from "vscode";
import { Failure } from "../../server/common/failure.ts";
import { safeCut } from "../../server/common/notebook/stream_text.ts";
import { commonEnds } from "../../server/common/notebook/text_patch.ts";
import type { CellKey, Edit } from "../../server/common/vscode/protocol.ts";
import { cellFrom, copyOutputs, languageId, languageOf, metadataFrom } from "./nbformat.ts";
import { reveal } from "./tabs.ts";
import { keyOf, type TrackedNotebook } from "./tracked_notebook.ts";

const { NotebookEdit, NotebookRange } = vscode;

/** Only the stretch that differs is replaced, so that the person's cursor stays where it is. */
function textEdit(document: vscode.TextDocument, source: string): vscode.TextEdit {
  const old = document.getText();
  const text = source.replace(/\r\n?|\n/g, document.eol === vscode.EndOfLine.CRLF ? "\r\n" : "\n");
  const { prefix, suffix } = commonEnds(old, text);
  const start = safeCut(old, prefix);
  const kept = safeCut(old, old.length - suffix) < old.length - suffix ? suffix - 1 : suffix;
  const range = new vscode.Range(document.positionAt(start), document.positionAt(old.length - kept));
  return vscode.TextEdit.replace(range, text.slice(start, text.length - kept));
}

function workspaceEdit(notebook: TrackedNotebook, { frame, texts, metadata, splices }: Edit): vscode.WorkspaceEdit {
  const { document } = notebook;
  const edit = new vscode.WorkspaceEdit();
  const newMetadata = new Map<vscode.NotebookCell, Record<string, unknown>>();
  // Text goes first: VS Code refuses it if the person has just typed there, and then nothing else has been done.
  for (const { key, source } of texts) {
    const cell = notebook.cell(key)!;
    edit.set(cell.document.uri, [textEdit(cell.document, source)]);
    // Text alone can be undone only from inside its cell.
    newMetadata.set(cell, cell.metadata);
  }
  for (const { key, json } of metadata) {
    const cell = notebook.cell(key)!;
    const { attachments: _, ...kept } = cell.metadata;
    newMetadata.set(cell, { ...kept, ...metadataFrom(json) });
  }
  const language = frame ? languageId(frame.language) : languageOf(document);
  edit.set(document.uri, [
    ...splices.map(({ index, count, cells }) => {
      const added = cells.map(({ json, outputsOf }) => {
        const cell = cellFrom(json, language);
        if (outputsOf === undefined) return cell;
        const old = notebook.cell(outputsOf)!;
        return Object.assign(cell, { outputs: copyOutputs(old), executionSummary: old.executionSummary });
      });
      return NotebookEdit.replaceCells(new NotebookRange(index, index + count), added);
    }),
    // Of two edits that end at one position VS Code makes the later first, and these must come before cells shift.
    ...[...newMetadata].map(([cell, value]) => NotebookEdit.updateCellMetadata(cell.index, value)),
    // An edit of nothing but new cells' metadata would be merged into the undo step that inserted them.
    NotebookEdit.updateNotebookMetadata({ ...document.metadata, ...frame && { metadata: frame.metadata } }),
  ]);
  return edit;
}

/** Makes the edit as one undo step, and gives the cells' keys. Does nothing if the host has yet to see another edit. */
export function applyEdit(notebook: TrackedNotebook, edit: Edit): Promise<CellKey[] | undefined> {
  return notebook.exclusively(async () => {
    const { document } = notebook;
    if (notebook.isEdited) return undefined;
    const expected: (CellKey | undefined)[] = document.getCells().map(keyOf);
    for (const { index, count, cells } of edit.splices.toReversed()) {
      expected.splice(index, count, ...cells.map(() => undefined));
    }
    const before = notebook.editedByPersonAt;
    if (!await notebook.apply(workspaceEdit(notebook, edit))) {
      if (notebook.isEdited || notebook.editedByPersonAt !== before) return undefined;
      throw new Failure("permission_denied", "VS Code refused the edit. Ask the person if the notebook is read-only.");
    }
    const order = document.getCells().map(keyOf);
    // VS Code takes positions on trust, and the person's own edit may have got there first.
    if (order.length !== expected.length || expected.some((key, at) => key !== undefined && key !== order[at])) {
      notebook.notePersonsEdit();
      throw new Failure(
        "revision_conflict",
        "The person moved cells in the same instant, so the edit may have hit the wrong ones. It was not saved. " +
          "Call open_notebook to check; one Undo in VS Code takes it back.",
      );
    }
    const firstNew = edit.frame ? undefined : order[expected.indexOf(undefined)];
    reveal(notebook, notebook.cell(firstNew ?? edit.texts[0]?.key));
    return order;
  });
}
