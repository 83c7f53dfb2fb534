import { defaultKeymap, deleteLine, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { theme } from "./theme.ts";

/** What a cell's editor has wherever it is shown. */
export const basics: Extension = [
  theme,
  history(),
  bracketMatching(),
  indentOnInput(),
  indentUnit.of("    "),
  EditorView.lineWrapping,
  keymap.of([...defaultKeymap.filter(({ key }) => key !== "Escape"), ...historyKeymap, indentWithTab, {
    key: "Mod-d",
    run: deleteLine,
  }]),
];
