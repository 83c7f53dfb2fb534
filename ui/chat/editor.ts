/// <reference lib="dom" />
import { pythonLanguage } from "@codemirror/lang-python";
import { Prec, Transaction } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { outsideChange } from "../kit/outside_change.ts";
import { basics } from "../notebook/editor/basics.ts";

export interface EditorOptions {
  readonly root: ShadowRoot;
  readonly text: string;
  readonly label: string;
  readonly isPython: boolean;
  onType(text: string): void;
  onRun(): void;
  onLeave(): void;
}

/** The panel's editor, without what needs a connection to the kernel. */
export function createEditor({ root, text, label, isPython, onType, onRun, onLeave }: EditorOptions): EditorView {
  const run = (): boolean => {
    onRun();
    return true;
  };
  return new EditorView({
    root,
    doc: text,
    extensions: [
      Prec.high(keymap.of([{ key: "Shift-Enter", run }, { key: "Mod-Enter", run }])),
      basics,
      isPython ? pythonLanguage : [],
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.domEventHandlers({ blur: () => void onLeave() }),
    ],
    dispatchTransactions(transactions, view) {
      view.update(transactions);
      const isTyped = transactions.some((one) => one.docChanged && !one.annotation(Transaction.remote));
      if (isTyped) onType(view.state.doc.toString());
    },
  });
}

/** Another's change keeps the caret at its words, and is not the person's to undo. */
export function showText(view: EditorView, text: string): void {
  const change = outsideChange(view.state, text);
  if (!change) return;
  view.dispatch({ ...change, annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)] });
}
