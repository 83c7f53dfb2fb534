import { formatSize } from "../quantities.ts";
import { type Figure, SVG } from "./mime.ts";

const BASE64_URI = /(data:[\w.+/=;-]{0,100};base64,)\s?([\w+/=%-]+)/gi;
const WRAPPED_LINE = /(?:\r?\n|\\n)([A-Za-z0-9+/]{1,76}={0,2})(?=[\r\n"')\\]|$)/y;
/** A payload goes on in the next line only after a line as long as base64 encoders make them. */
const WRAP_WIDTHS = [60, 64, 72, 76];

/** Puts its size in place of the payload of each base64 data: URI. */
export function withoutDataUris(text: string): string {
  if (!text.includes(";base64,")) return text;
  let kept = "";
  let position = 0;
  for (const { 0: uri, 1: prefix, 2: firstLine, index } of text.matchAll(BASE64_URI)) {
    const end = endOfWrappedLines(text, index + uri.length, firstLine);
    kept += `${text.slice(position, index)}${prefix}[${formatSize((end - index - prefix.length) * 0.75)}]`;
    position = end;
  }
  return kept + text.slice(position);
}

function endOfWrappedLines(text: string, start: number, firstLine: string): number {
  let end = start;
  for (let line = firstLine; WRAP_WIDTHS.includes(line.length) && !line.endsWith("=");) {
    WRAPPED_LINE.lastIndex = end;
    const next = WRAPPED_LINE.exec(text);
    if (!next) break;
    end += next[0].length;
    line = next[1];
  }
  return end;
}

/** The first image that HTML or Markdown embeds as a data: URI. */
export function embeddedFigure(markup: string): Figure | undefined {
  const match = /(?:\ssrc=["']?|\]\()data:(image\/[\w+]+)(?:;[\w=-]+)?;base64,([A-Za-z0-9+/=\s]+)/i.exec(markup);
  if (!match) return undefined;
  const mime = match[1].toLowerCase();
  if (mime !== SVG) return { mime, data: match[2] };
  try {
    return { mime, data: new TextDecoder().decode(Uint8Array.fromBase64(match[2])) };
  } catch {
    return undefined;
  }
}
