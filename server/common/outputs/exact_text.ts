/** Writes a table's values, and code, so that those which differ look different. */

/** Whatever shows as nothing or as a plain space, without being one. */
const UNSEEN = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]|(?! )\p{Zs}/gu;
/** What would hide a part of a line, or draw it in another order. */
const MISLEADING = /(?![\t\n])[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;
const SHORT_ESCAPES: Record<string, string> = { "\t": "\\t", "\n": "\\n", "\r": "\\r" };
const QUOTED = /^(["']).*\1$/s;

function escaped(character: string): string {
  const code = character.codePointAt(0)!;
  const [letter, width] = code < 0x100 ? ["x", 2] : code < 0x10000 ? ["u", 4] : ["U", 8];
  return SHORT_ESCAPES[character] ?? `\\${letter}${code.toString(16).padStart(width, "0")}`;
}

/** With Python's escapes for what cannot be seen, such as an accent that is apart from its letter. */
function withEscapes(text: string): string {
  const seen = text.replace(UNSEEN, escaped);
  return seen === seen.normalize() ? seen : seen.replace(/(?<=\p{Script=Latin})\p{M}/gu, escaped);
}

/** For a person who judges code by its look. A lone carriage return ends a comment, and a browser draws none. */
export function exactCode(source: string): string {
  return source.replace(/\r\n?/g, "\n").replace(MISLEADING, escaped);
}

function hidesSomething(text: string): boolean {
  return text.startsWith(" ") || text.endsWith(" ") || withEscapes(text) !== text;
}

function quoted(text: string): string {
  return `"${withEscapes(text.replace(/["\\]/g, "\\$&"))}"`;
}

/** A raw value, as a string literal if it could otherwise pass for another or for a missing one. */
export function exactValue(value: string | null): string {
  if (value === null) return "null";
  return value === "" || value === "null" || QUOTED.test(value) || hidesSomething(value) ? quoted(value) : value;
}

/** A column's name. A series has none. */
export function exactName(name: string): string {
  return name && exactValue(name);
}

/** The HTML of a data frame, by whose habits it was written. */
export type FrameStyle = "pandas" | "polars" | "styler";

/** R's tables have the class too, but no border, and pad their values with spaces that mean nothing. */
export function frameStyleOf(attributes: Record<string, string>, html: string): FrameStyle | undefined {
  if (attributes.id?.startsWith("T_")) return "styler";
  if (attributes.border !== "1" || !/\bdataframe\b/.test(attributes.class ?? "")) return undefined;
  return html.includes("<small>shape: ") ? "polars" : "pandas";
}

/** Both libraries write a run of spaces as entities, and a real no-break space as itself. Parsing would mix them up. */
export function withPlainSpaces(html: string): string {
  if (!html.includes("&nbsp;")) return html;
  return html.replace(
    /<table border="1" class="dataframe[^]*?(?:<\/table>|$)/g,
    (table) => table.replaceAll("&nbsp;", " "),
  );
}

/** The text of a data frame's cell, which its library has formatted already. `classes` are the cell's. */
export function exactCell(text: string, style: FrameStyle, classes = ""): string {
  switch (style) {
    case "pandas": {
      // pandas strips its values, so what is left at their ends is an old version's padding.
      const value = text.replace(/^[ \n]+|(?<![ \n])[ \n]+$/g, "");
      return hidesSomething(value) ? `"${withEscapes(value)}"` : value;
    }
    case "polars":
      // Strings are in quotes already, alone or in a list or a struct, but nothing in them is escaped.
      if (/^[[{]*"/.test(text)) return withEscapes(text.replaceAll("\\", "\\\\"));
      return hidesSomething(text) ? quoted(text) : text;
    case "styler": {
      const isLayout = /\bblank\b/.test(classes) || /^\s*\n[^]*\n\s*$|^ +[-+]?[\d,]+\.\d+%?$/.test(text);
      return isLayout ? text.trim() : hidesSomething(text) ? quoted(text) : text;
    }
  }
}
