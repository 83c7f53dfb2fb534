/** VS Code's notebook commands act on an editor, and on the one in front if the notebook that they are given has none. */
import * as vscode from "vscode";
import type { TrackedNotebook } from "./tracked_notebook.ts";

export const NOTEBOOK_TYPE = "jupyter-notebook";

/** Nothing scrolls away under a person who typed this recently. */
const TYPING_MS = 5_000;

export type NotebookTab = vscode.Tab & { readonly input: vscode.TabInputNotebook };

/** A tab gets its editor when it is first shown, and keeps it in the background. */
const shown = new WeakSet<vscode.Tab>();

export function notebookTabs(): NotebookTab[] {
  return vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs).filter((tab): tab is NotebookTab =>
    tab.input instanceof vscode.TabInputNotebook && tab.input.notebookType === NOTEBOOK_TYPE
  );
}

export function tabsOf({ uri }: { uri: string }): NotebookTab[] {
  return notebookTabs().filter(({ input }) => input.uri.toString() === uri);
}

function visibleEditor({ document }: TrackedNotebook): vscode.NotebookEditor | undefined {
  return vscode.window.visibleNotebookEditors.find(({ notebook }) => notebook === document);
}

export function noteShownTabs(): void {
  for (const { notebook, viewColumn } of vscode.window.visibleNotebookEditors) {
    const tab = tabsOf({ uri: notebook.uri.toString() }).find(({ group }) => group.viewColumn === viewColumn);
    if (tab) shown.add(tab);
  }
}

async function bringBack({ input, group: { viewColumn }, isPreview: preview }: vscode.Tab): Promise<void> {
  const options = { viewColumn, preview, preserveFocus: true };
  if (input instanceof vscode.TabInputNotebook) {
    await vscode.commands.executeCommand("vscode.openWith", input.uri, input.notebookType, options);
  } else if (input instanceof vscode.TabInputText) await vscode.window.showTextDocument(input.uri, options);
}

let detours = 0;

/** Whether the tab in front is there only for a moment, and not by the person's choice. */
export function isOnDetour(): boolean {
  return detours > 0;
}

/** Does work with the notebook's editor visible, and then puts back the tab that it covered. */
export async function withEditor<T>(
  notebook: TrackedNotebook,
  work: (editor: vscode.NotebookEditor) => PromiseLike<T>,
): Promise<T> {
  const visible = visibleEditor(notebook);
  if (visible) return await work(visible);
  const [tab] = tabsOf(notebook);
  const covered = tab?.group.activeTab;
  detours++;
  try {
    const options = { viewColumn: tab?.group.viewColumn, preview: tab?.isPreview, preserveFocus: true };
    const editor = await vscode.window.showNotebookDocument(notebook.document, options);
    noteShownTabs();
    return await work(editor);
  } finally {
    try {
      if (covered && covered !== tab) await bringBack(covered);
    } finally {
      detours--;
    }
  }
}

export async function ensureEditor(notebook: TrackedNotebook): Promise<void> {
  if (!tabsOf(notebook).some((tab) => shown.has(tab))) await withEditor(notebook, () => Promise.resolve());
}

export function reveal(notebook: TrackedNotebook, cell: vscode.NotebookCell | undefined): void {
  if (!cell || Date.now() - notebook.editedByPersonAt < TYPING_MS) return;
  const range = new vscode.NotebookRange(cell.index, cell.index + 1);
  visibleEditor(notebook)?.revealRange(range, vscode.NotebookEditorRevealType.InCenterIfOutsideViewport);
}
