/// <reference lib="dom" />
/** The steps that actions on files and folders share. */
import { prompt } from "../kit/dialog.ts";
import { codeOf } from "../kit/error_code.ts";
import { focusedElement } from "../kit/overlay.ts";
import { showError, toast, type ToastOptions } from "../kit/toast.ts";
import type { Desk } from "./desk.ts";
import { numbered, pathIn } from "./paths.ts";
import { fileText } from "./text.ts";

export async function attempt(desk: Desk, name: string, work: () => Promise<unknown>): Promise<void> {
  try {
    await work();
  } catch (error) {
    showError(desk, error, fileText(desk.context.language).failedTo(name));
  }
  desk.refreshFiles();
}

export function offerUndo(desk: Desk, message: string, undo: () => unknown, kind?: ToastOptions["kind"]): void {
  const run = desk.undoFileAction = (): void => {
    if (desk.undoFileAction === run) desk.undoFileAction = undefined;
    dismiss();
    undo();
  };
  const dismiss = toast(desk, message, { kind, action: { label: fileText(desk.context.language).undo, run } });
}

/** Calls `make` with "a.csv", "a 2.csv" and so on, until the name is free. Gives the path that it took. */
export async function underFreeName(
  folder: string,
  name: string,
  make: (path: string) => Promise<unknown>,
): Promise<string> {
  for (let number = 1;; number++) {
    const path = pathIn(folder, numbered(name, number));
    try {
      await make(path);
      return path;
    } catch (error) {
      if (codeOf(error) !== "already_exists") throw error;
    }
  }
}

/** The list would hide a folder or notebook whose name starts with a dot. `use` may give a complaint. */
export async function askForName(
  desk: Desk,
  { allowsDot, ...options }: {
    title: string;
    confirmLabel: string;
    value?: string;
    selected?: number;
    allowsDot?: boolean;
  },
  use: (name: string) => Promise<string | void>,
): Promise<void> {
  const { name: label, badName, noSlash } = fileText(desk.context.language);
  const submit = (name: string) => {
    const isBad = /[\\/]/.test(name) || (name.startsWith(".") && !allowsDot);
    return isBad ? (allowsDot ? noSlash : badName) : use(name);
  };
  const focused = focusedElement();
  await prompt(desk, { ...options, label, submit });
  // The list may have dropped the row with the old name while the dialog still waited for the answer.
  if (focused?.isConnected === false) await desk.showInFiles();
}
