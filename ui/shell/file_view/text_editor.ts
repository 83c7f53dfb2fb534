/// <reference lib="dom" />
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { openSearchPanel, search, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension, Prec, Transaction } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import type { Language } from "../../kit/context.ts";
import { outsideChange } from "../../kit/outside_change.ts";
import { syntaxOfFile } from "../../notebook/editor/languages.ts";
import { theme } from "../../notebook/editor/theme.ts";
import { nameOf } from "../paths.ts";
import { SEARCH_IN_CHINESE } from "./text.ts";

export interface EditorSettings {
  readonly path: string;
  readonly language: Language;
  readonly readOnly: boolean;
  readonly wraps: boolean;
}

const look = Prec.high(EditorView.theme({
  "&": { height: "100%" },
  ".cm-scroller": { overflow: "auto" },
  ".cm-gutters": { background: "var(--nb-bg)" },
  ".cm-panels": { color: "inherit", background: "var(--nb-surface)", borderColor: "var(--nb-border)" },
  ".cm-panel.cm-search": { padding: "6px 28px 4px 10px" },
  ".cm-panel.cm-search label, .cm-textfield, .cm-button": { fontSize: "12px" },
  ".cm-panel.cm-search [name=close]": { top: "4px", color: "inherit", fontSize: "16px" },
  ".cm-textfield, .cm-button": {
    border: "1px solid var(--nb-border)",
    borderRadius: "var(--nb-radius)",
    background: "var(--nb-bg)",
  },
  ".cm-searchMatch": { background: "light-dark(#ffeeaa, #4a3d14)" },
  ".cm-searchMatch-selected": { outline: "2px solid var(--nb-warning)" },
}));

/** As the first line that is indented has it. A Makefile needs its tabs, and YAML is mostly written with two spaces. */
function indentOf(path: string, text: string): string {
  if (/(^|\/)makefile$|\.tsv$/i.test(path)) return "\t";
  return /^(\t| {2}(?=\S)| {4})/m.exec(text)?.[0] ?? (/\.ya?ml$/i.test(path) ? "  " : "    ");
}

/** CodeMirror, for a whole file. */
export class TextEditor {
  readonly view: EditorView;
  readonly #settings = new Compartment();
  readonly #syntax = new Compartment();
  #text: string;
  #applied?: EditorSettings;

  constructor(root: ShadowRoot, text: string, onType: (text: string) => void) {
    this.#text = text;
    this.view = new EditorView({
      root,
      doc: text,
      extensions: [
        theme,
        look,
        history(),
        lineNumbers(),
        highlightSpecialChars(),
        bracketMatching(),
        indentOnInput(),
        search({ top: true }),
        keymap.of([...searchKeymap, ...defaultKeymap, ...historyKeymap, indentWithTab]),
        this.#settings.of([]),
        this.#syntax.of([]),
      ],
      dispatchTransactions: (transactions, view) => {
        view.update(transactions);
        if (!transactions.some((one) => one.docChanged && !one.annotation(Transaction.remote))) return;
        onType(this.#text = view.state.doc.toString());
      },
    });
  }

  /** Undo takes back the person's own choices, and nobody else's changes. */
  show(text: string, { isOwn = false } = {}): void {
    if (text === this.#text) return;
    const change = outsideChange(this.view.state, this.#text = text);
    this.view.dispatch({ ...change, annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(isOwn)] });
  }

  configure(settings: EditorSettings): void {
    if (JSON.stringify(settings) === JSON.stringify(this.#applied)) return;
    const { path, language, readOnly, wraps } = this.#applied = settings;
    this.#reconfigure(this.#settings, [
      EditorState.readOnly.of(readOnly),
      indentUnit.of(indentOf(path, this.#text)),
      wraps ? EditorView.lineWrapping : [],
      language === "zh" ? EditorState.phrases.of(SEARCH_IN_CHINESE) : [],
      EditorView.contentAttributes.of({ "aria-label": nameOf(path), tabindex: "0" }),
    ]);
    // Text without colours is still text.
    syntaxOfFile(path, this.#text).then((syntax) => this.#reconfigure(this.#syntax, syntax ?? []), () => {});
  }

  find(): void {
    openSearchPanel(this.view);
  }

  #reconfigure(part: Compartment, extension: Extension): void {
    this.view.dispatch({ effects: part.reconfigure(extension) });
  }
}
