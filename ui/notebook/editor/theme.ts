import { syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { highlighter } from "./highlight.ts";

export const theme = [
  syntaxHighlighting(highlighter),
  EditorView.theme({
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": { font: "13px/20px var(--nb-mono)", overflow: "visible" },
    ".cm-content": { padding: "7px 0", caretColor: "var(--nb-text)", outline: "none" },
    ".cm-line": { padding: "0 10px" },
    ".cm-gutters": { border: "0", color: "var(--nb-muted)", background: "none", paddingLeft: "4px" },
    "&.cm-focused .cm-matchingBracket": { background: "var(--nb-hover)", outline: "1px solid var(--nb-border)" },
    "&.cm-focused .cm-nonmatchingBracket": { background: "none" },
    ".cm-found": { borderRadius: "2px", background: "light-dark(#ffeeaa, #4a3d14)" },
    ".cm-found-current": { outline: "2px solid var(--nb-warning)" },
    ".cm-tooltip": {
      border: "1px solid var(--nb-border)",
      borderRadius: "var(--nb-radius)",
      color: "var(--nb-text)",
      background: "var(--nb-bg)",
      boxShadow: "var(--nb-shadow)",
      overflow: "hidden",
    },
    ".cm-tooltip.cm-tooltip-autocomplete > ul": { font: "12.5px var(--nb-mono)", maxHeight: "230px", padding: "3px" },
    ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { display: "flex", padding: "3px 8px", borderRadius: "4px" },
    ".cm-tooltip.cm-tooltip-autocomplete > ul > li[aria-selected]": {
      color: "inherit",
      background: "var(--nb-accent-soft)",
    },
    ".cm-completionMatchedText": { color: "var(--nb-accent)", textDecoration: "none" },
    ".cm-completionDetail": { marginLeft: "auto", paddingLeft: "20px", color: "var(--nb-muted)", fontStyle: "normal" },
    ".cm-tooltip.cm-help": {
      maxWidth: "min(680px, 80cqw)",
      maxHeight: "300px",
      padding: "8px 12px",
      overflow: "auto",
      font: "12px/18px var(--nb-mono)",
      whiteSpace: "pre-wrap",
    },
  }),
];
