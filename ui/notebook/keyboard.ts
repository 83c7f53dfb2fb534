/// <reference lib="dom" />
import { type CommandName, commands, perform } from "./commands.ts";
import type { Session } from "./session.ts";

const IS_MAC = /Mac|iPhone|iPad/.test(navigator.userAgent);
const SECOND_KEY_MS = 1_000;
const SIGNS: Record<string, string> = {
  Mod: IS_MAC ? "⌘" : "Ctrl",
  Alt: IS_MAC ? "⌥" : "Alt",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Escape: "Esc",
};

/** "Mod-Shift-z" as a person reads it. */
export function spellKeys(keys: string): string {
  const spell = (key: string): string => SIGNS[key] ?? (key.length === 1 ? key.toUpperCase() : key);
  return keys.replace("Shift-?", "?").split(" ").map((chord) => chord.split(/-(?!$)/).map(spell).join("+")).join(" ");
}

/** Safari ends a composition before the keydown that confirms it, which then has only its key code to show for it. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

function chordOf(event: KeyboardEvent): string {
  const { key, code, ctrlKey, metaKey, altKey, shiftKey } = event;
  const isOtherScript = /^\P{ASCII}$/u.test(key) && code.startsWith("Key");
  const name = key === "_" ? "-" : isOtherScript ? code[3].toLowerCase() : key.length === 1 ? key.toLowerCase() : key;
  // Some layouts need Shift for the digits.
  const isShifted = shiftKey && !/^\d$/.test(key);
  return [(ctrlKey || metaKey) && "Mod", altKey && "Alt", isShifted && "Shift", name].filter(Boolean).join("-");
}

/** Turns keys into commands. */
export class Keyboard {
  #last?: { chord: string; at: number };

  /** `place` is "elsewhere" in the toolbar, a field or an output, where only saving and finding apply. */
  handle(session: Session, event: KeyboardEvent, place: "command" | "edit" | "elsewhere"): void {
    if (isComposing(event) || event.defaultPrevented) return;
    const chord = chordOf(event);
    const isSecond = this.#last && !event.repeat && event.timeStamp - this.#last.at < SECOND_KEY_MS;
    const pair = isSecond ? `${this.#last!.chord} ${chord}` : undefined;
    const name = (Object.keys(commands) as CommandName[]).find((name) => {
      const { keys, mode = "command" } = commands[name];
      const applies = place === "elsewhere" ? name === "save" || name === "find" : mode === place || mode === "both";
      return applies && keys?.some((keys) => keys === chord || keys === pair);
    });
    this.#last = name || place !== "command" ? undefined : { chord, at: event.timeStamp };
    if (!name) return;
    event.preventDefault();
    event.stopPropagation();
    perform(session, name, chord);
  }
}
