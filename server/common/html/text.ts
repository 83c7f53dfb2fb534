import Anser from "anser";
import { applyRedraws, terminalText } from "../outputs/terminal_text.ts";

const DECORATIONS = new Set(["bold", "dim", "italic", "underline", "strikethrough"]);

export function escapeHtml(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll('"', "&quot;");
}

/** Terminal output with its colours. They are set as variables, which the style sheet fits to the theme. */
export function terminalHtml(text: string): string {
  return Anser.ansiToJson(applyRedraws(withOnlyColourCodes(text)), { remove_empty: true }).map((run) => {
    const content = escapeHtml(terminalText(run.content));
    const colours = Object.entries({ fg: run.fg, bg: run.bg }).filter(([, rgb]) => /^[\d, ]+$/.test(rgb));
    const classes = [...colours.map(([name]) => name), ...run.decorations.filter((name) => DECORATIONS.has(name))];
    if (classes.length === 0) return content;
    const style = colours.map(([name, rgb]) => `--${name}:rgb(${rgb})`).join(";");
    return `<span class="${classes.join(" ")}"${style && ` style="${style}"`}>${content}</span>`;
  }).join("");
}

/** Anser would leave the remains of private codes, such as those that hide the cursor, in the text. */
function withOnlyColourCodes(text: string): string {
  // deno-lint-ignore no-control-regex
  return text.replace(/\x1b\[\?[\d;]*[a-z]/gi, "");
}
