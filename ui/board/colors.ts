/// <reference lib="dom" />
import { html } from "lit";
import { COLOR_CODES, NOTE_COLORS, type NoteColor } from "../../server/common/board/choices.ts";
import type { Language } from "../kit/context.ts";
import { colorText } from "./text.ts";

/** One strong shade of each, which is mixed with the theme's ground for fills. */
export const TINTS: Readonly<Record<NoteColor, string>> = {
  yellow: "#e0b014",
  pink: "#ec5f8f",
  orange: "#f0822d",
  green: "#35b06b",
  blue: "#3d9be9",
  purple: "#9b70ea",
  gray: "#8a93a3",
};

export function colorOfCode(code: unknown): NoteColor | undefined {
  return NOTE_COLORS.find((color) => COLOR_CODES[color] === code);
}

/** For a JSON Canvas colour. It goes into a style, so all but a preset or a hex colour is gray. */
export function tintOfCode(code: unknown): string {
  return typeof code === "string" && /^#([\da-f]{3}){1,2}$/i.test(code) ? code : TINTS[colorOfCode(code) ?? "gray"];
}

export function swatches(
  language: Language,
  label: string,
  chosen: string | undefined,
  choose: (color: NoteColor) => unknown,
): unknown {
  const names = colorText(language);
  return html`
    <div class="swatches" role="group" aria-label=${label}>
      ${NOTE_COLORS.map((color) =>
        html`
          <button class="swatch" style="--tint: ${TINTS[color]}" title=${names[color]} aria-label=${names[color]}
            aria-pressed=${color === chosen} @click=${() => choose(color)}></button>
        `
      )}
    </div>
  `;
}
