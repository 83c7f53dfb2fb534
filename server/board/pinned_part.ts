/** The part of a note that a refresh replaces, and what the person has typed into it. */
import type { CellSource } from "../common/board/types.ts";
import { fingerprint } from "../common/notebook/fingerprint.ts";
import { linkTo } from "./pin_content.ts";

const [START, END] = ["<!-- pinned cell -->", "<!-- end of pinned cell -->"];
const FIGURE = /!\[([^\]\n]*)\]\(\.\.\/assets\/[^)\s]*-[\da-f]{8}\.\w+\)/;
const BLOCKS = [/^ {0,3}(?<fence>`{3,}|~{3,})[^]*?^ {0,3}\k<fence>[`~]*$/, /^\|.*(?:\n\|.*)*/, /^<.*(?:\n[\t <].*)*/];
/** Fenced code, a table, some HTML, a figure, or else the rest of a line. */
const PIECE = new RegExp([...BLOCKS, FIGURE, /\S.*/].map(({ source }) => source).join("|"), "gm");
const LINK = /^From \[.*?\]\(\.\.\/\.\.\/[^)\s]*\)/m;

/** A formatter may have padded a table since. */
const markOf = (piece: string): string => fingerprint(piece.replace(/[\s:-]+/g, "")).slice(2);
const wordsIn = (piece: string): string => piece.replace(/[^\p{L}]/gu, "");
const piecesOf = (text: string): RegExpExecArray[] => [...text.matchAll(PIECE)];
const endOf = ({ index, 0: piece }: RegExpExecArray): number => index + piece.length;

function split(body: string): { head: string; part?: string; tail: string } {
  const end = body.lastIndexOf(END);
  const start = body.lastIndexOf(START, end);
  if (start < 0 || end <= start) return { head: body.trim() && `${body.trimEnd()}\n\n`, tail: "\n" };
  return {
    head: body.slice(0, start),
    part: body.slice(start + START.length, end),
    tail: body.slice(end + END.length),
  };
}

export function pinnedPartOf(body: string): string {
  return split(body).part ?? "";
}

export function showsFigure(body: string): boolean {
  return FIGURE.test(pinnedPartOf(body));
}

/** A pin without `written` is taken to have made all that is not prose, and prose whose words it makes again. */
function wasWritten({ written }: CellSource, text: string): (piece: string) => boolean {
  if (written !== undefined) {
    const marks = new Set(written.split(" "));
    return (piece) => marks.has(markOf(piece));
  }
  const words = new Set(piecesOf(text).map(([piece]) => wordsIn(piece)));
  return (piece) => /^(?:```|\||<|!\[Output\]|\*The notebook has|\[…)/.test(piece) || words.has(wordsIn(piece));
}

/** Each passage that was typed, by the number of the pin's own pieces above it. After them all, that is Infinity. */
function typedIn(part: string, source: CellSource, text: string): Map<number, string> {
  const isOwn = wasWritten(source, text);
  const link = linkTo(source);
  const content = part.replace(part.includes(link) ? link : LINK, "");
  const passages = new Map<number, string>();
  let [count, from] = [0, 0];
  const keep = (place: number, passage: string): void => {
    if (passage.trim()) passages.set(place, passage.replace(/^\s*\n|^ (?! )/, "").trimEnd());
  };
  let caption = "";
  for (const piece of piecesOf(content)) {
    const figure = piece[0].startsWith("![") ? FIGURE.exec(piece[0]) : null;
    if (!isOwn(piece[0]) && !figure) continue;
    keep(count++, caption + content.slice(from, piece.index));
    // The figure has to go, but not a description that was typed between its brackets.
    caption = isOwn(piece[0]) ? "" : figure![1];
    from = endOf(piece);
  }
  keep(Infinity, caption + content.slice(from));
  return passages;
}

/** Puts `text` in the body as its pinned part. All that the person wrote stays, also inside an `old` pin's part. */
export function withPinnedPart(
  body: string,
  text: string,
  source: CellSource,
  old?: CellSource,
): { body: string; written: string } {
  const { head, part, tail } = split(body);
  const pieces = piecesOf(text);
  const blocks: string[] = [];
  let from = 0;
  for (const [place, passage] of part && old ? typedIn(part, old, text) : []) {
    const to = place === 0 ? 0 : place < pieces.length ? endOf(pieces[place - 1]) : text.length;
    blocks.push(text.slice(from, to).replace(/^\n+/, ""), passage);
    from = to;
  }
  blocks.push(text.slice(from).replace(/^\n+/, ""));
  return {
    body: head + [START, ...blocks.filter(Boolean), linkTo(source), END].join("\n\n") + tail,
    written: [...new Set(pieces.map(([piece]) => markOf(piece)))].join(" "),
  };
}
