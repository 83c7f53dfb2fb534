/** Which controller a notebook has. VS Code has no call that tells. */
import * as vscode from "vscode";
import { delay } from "../../server/common/delay.ts";
import { Failure } from "../../server/common/failure.ts";
import { type Controller, OWN_CONTROLLER, type SelectedKernel } from "../../server/common/vscode/protocol.ts";
import { JupyterKernel } from "./jupyter.ts";
import manifest from "./manifest.json" with { type: "json" };
import { languageOf } from "./nbformat.ts";
import { NOTEBOOK_TYPE, withEditor } from "./tabs.ts";
import type { TrackedNotebook } from "./tracked_notebook.ts";

const OWN_ID = `${manifest.publisher}.${manifest.name}/${OWN_CONTROLLER}`;
const PICKER_GRACE_MS = 300;

const { executeCommand } = vscode.commands;

/** The controllers that there were when a notebook was last known to have another's. The selected one may have gone. */
const confirmedAmong = new WeakMap<TrackedNotebook, string>();

/** Those of other extensions. */
export async function listControllers({ document: { uri } }: TrackedNotebook): Promise<Controller[]> {
  const all = await executeCommand<Controller[]>("_resolveNotebookKernels", { viewType: NOTEBOOK_TYPE, uri });
  return all.filter(({ id }) => id !== OWN_ID).map(({ id, label }) => ({ id, label }));
}

export function extensionOf({ id }: { id: string }): string {
  return id.slice(0, id.indexOf("/"));
}

export async function select(notebook: TrackedNotebook, wanted: string): Promise<void> {
  const full = wanted === OWN_CONTROLLER ? OWN_ID : wanted;
  if (full === OWN_ID && notebook.selection === "own") return;
  const extension = extensionOf({ id: full });
  const id = full.slice(extension.length + 1);
  // Without a real editor, the command changes the kernel of the notebook in front.
  const isKnown = await withEditor(
    notebook,
    (notebookEditor) => executeCommand<boolean>("notebook.selectKernel", { notebookEditor, id, extension }),
  );
  if (!isKnown) throw new Failure("not_found", `VS Code has no kernel "${wanted}". kernel_status lists those it has.`);
  notebook.selection = full === OWN_ID ? "own" : "other";
}

/** The picker returns at once if there is a selection, and otherwise opens. It is closed again before it takes typing. */
function hasSelection(notebook: TrackedNotebook): Promise<boolean> {
  return withEditor(notebook, async (notebookEditor) => {
    const answer = executeCommand<boolean>("notebook.selectKernel", { notebookEditor, skipIfAlreadySelected: true });
    // The window takes commands in order, so this wait is as long as the window is slow.
    const silence = listControllers(notebook).then(() => delay(PICKER_GRACE_MS)).then(() => listControllers(notebook));
    if (await Promise.race([answer, silence]) === true) return true;
    await executeCommand("workbench.action.closeQuickOpen");
    return false;
  });
}

export async function findKernel(notebook: TrackedNotebook, wantsOwn: boolean): Promise<SelectedKernel> {
  if (notebook.selection === "own") return { selection: "own" };
  const [others, jupyter] = await Promise.all([listControllers(notebook), JupyterKernel.of(notebook.document)]);
  const ids = others.map(({ id }) => id).join();
  const isKnown = jupyter || (notebook.selection === "other" && (confirmedAmong.get(notebook) ?? ids) === ids);
  const isSelected = others.length > 0 && (isKnown || await hasSelection(notebook));
  // The person may have chosen meanwhile.
  if (notebook.selection as string === "own") return { selection: "own" };
  if (isSelected) {
    notebook.selection = "other";
    confirmedAmong.set(notebook, ids);
    const language = jupyter?.language ?? languageOf(notebook.document);
    return { selection: "other", label: others.length === 1 ? others[0].label : undefined, language };
  }
  notebook.selection = "unknown";
  if (wantsOwn || others.length === 0) await select(notebook, OWN_CONTROLLER);
  return { selection: notebook.selection };
}
