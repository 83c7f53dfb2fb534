/// <reference lib="dom" />
const IS_MAC = /Mac|iPhone|iPad/.test(navigator.userAgent);
const SIGNS: Record<string, string> = {
  Mod: IS_MAC ? "⌘" : "Ctrl",
  Alt: IS_MAC ? "⌥" : "Alt",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Escape: "Esc",
};

/** "Mod-Shift-z" as a person reads it. */
export function formatKeys(keys: string): string {
  const labelOf = (key: string): string => SIGNS[key] ?? (key.length === 1 ? key.toUpperCase() : key);
  return keys.replace("Shift-?", "?").split(" ").map((chord) => chord.split(/-(?!$)/).map(labelOf).join("+")).join(" ");
}

/** Safari ends a composition before the keydown that confirms it, which then has only its key code to show for it. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

/** A key press as commands name it, such as "Mod-Shift-z". */
export function chordOf(event: KeyboardEvent): string {
  const { key, code, ctrlKey, metaKey, altKey, shiftKey } = event;
  const isOtherScript = /^\P{ASCII}$/u.test(key) && code.startsWith("Key");
  const name = key === "_" ? "-" : isOtherScript ? code[3].toLowerCase() : key.length === 1 ? key.toLowerCase() : key;
  // Some layouts need Shift for the digits.
  const isShifted = shiftKey && !/^\d$/.test(key);
  return [(ctrlKey || metaKey) && "Mod", altKey && "Alt", isShifted && "Shift", name].filter(Boolean).join("-");
}
