/** Guesses how large a note's card has to be. The host has no fonts, so it errs on the roomy side. */
import { CARD, GRID, PIN_LINK } from "../common/board/choices.ts";
import type { Note } from "../common/board/types.ts";
import { withoutCellStyles } from "../common/outputs/styled_cells.ts";

/** Each is tried in turn, until the card is not much higher than it is wide. */
const WIDTHS = [CARD.width, 360, 480];
const MAX_HEIGHT = 720;
const PADDING = 32;
const BODY = { letter: 7.4, line: 21 };
const TITLE = { letter: 8.6, line: 24 };
const FOOTER_LINE = 26;
const TABLE_ROW = 28;
/** Height to width of a matplotlib figure once its margins are cut, as a notebook shows it. */
const FIGURE_SHAPE = 0.85;
/** Text beyond this cannot fit the largest card anyway. */
const MOST_MEASURED = 6_000;

/** Scripts and symbols whose characters are twice as wide as a Latin letter. */
const WIDE =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}\u3000-\u30ff\uff00-\uff60]/gu;
const IMAGE = /!\[[^\]\n]*\]\([^)\n]*\)/g;
/** It takes about the room of a figure. */
const DIAGRAM = /^```mermaid\n[^]*?(?:^```$|(?![^]))/gm;

function lettersIn(text: string): number {
  return [...text].length + (text.match(WIDE)?.length ?? 0);
}

function measuredPart(body: string): string {
  return withoutCellStyles(body).slice(0, MOST_MEASURED).replace(DIAGRAM, "![]()");
}

function heightAt(width: number, { title, body, tags, source }: Note): number {
  const room = width - PADDING;
  const linesFor = (text: string, letter: number): number => Math.ceil(lettersIn(text) * letter / room);
  const shown = measuredPart(body).replace(PIN_LINK, "").replace(/<!--[^]*?-->|^(?:```|\|?-{3}).*$/gm, "");
  let height = PADDING + Math.max(1, linesFor(title, TITLE.letter)) * TITLE.line;
  const text = shown.replace(IMAGE, "").replace(/\]\([^)\n]*\)/g, "").replace(/\n{3,}/g, "\n\n").trim();
  for (const line of text.split("\n")) {
    height += line.startsWith("|") ? TABLE_ROW : Math.max(0.4, linesFor(line, BODY.letter)) * BODY.line;
  }
  height += (shown.match(IMAGE)?.length ?? 0) * room * FIGURE_SHAPE;
  return height + (linesFor(tags.join("    "), BODY.letter) + (source ? 1 : 0)) * FOOTER_LINE;
}

/** Figures, tables and code cannot be wrapped. */
function leastWidth(body: string): number {
  const measured = measuredPart(body);
  const rigid = measured.match(/^\|.*|^```[^]*?^```/gm)?.flatMap((block) => block.split("\n")) ??
    [];
  return Math.max(
    body.search(IMAGE) >= 0 || measured.search(IMAGE) >= 0 ? WIDTHS[1] : 0,
    ...rigid.map((line) => PADDING + lettersIn(line) * BODY.letter),
  );
}

export function cardSize(note: Note): { width: number; height: number } {
  const least = leastWidth(note.body);
  const width = WIDTHS.find((width) => width >= least && heightAt(width, note) <= width * 1.3) ?? WIDTHS.at(-1)!;
  return { width, height: cardHeight(note, width) };
}

export function cardHeight(note: Note, width: number): number {
  const height = heightAt(Math.max(width, 2 * PADDING), note);
  return height <= CARD.height ? CARD.height : Math.min(MAX_HEIGHT, Math.ceil(height / GRID) * GRID);
}
