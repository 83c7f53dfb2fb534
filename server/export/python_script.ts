/** Decides how each Python cell stands in a script, so that the script computes what the notebook does. */
import { type CellContent, tagsOf } from "../common/notebook/format.ts";
import type { NoteOmission } from "./omissions.ts";
import { type Piece, readPieces } from "./python_lines.ts";
import {
  commentedMagic,
  looksLikeMagic,
  pythonForCell,
  pythonForCellMagic,
  pythonForMagic,
  START_IPYTHON,
} from "./python_magics.ts";

/** With neither field, the script does not run the cell. */
export interface ScriptCell {
  /** The cell's own lines, where those run and read back as the cell. */
  readonly own?: string[];
  /** Else, what runs in its place. */
  readonly generated?: string[];
}

type Escape = (comment: string) => string;

const FUTURE = /^from\s+__future__\s+import\s+(?:\(([^)]*)\)|([^;]*))/;
const OTHER_CELL_MAGIC = /^%%(?!(?:time|prun|debug)\b(?!.*\n\s*%%))/;
/** A line that IPython takes for a magic without its `%`, unless a variable has that name. */
const AUTOMAGIC =
  /^(?:ls|pwd|cd|env|whos?|history|(?!(?:import|from|del|assert|raise|not|global|await|async|lambda|type|def|class|if|for|while|with)\b)[a-z_]+ +(?!(?:if|in|is|not|and|or)\b)[\w"'~$].*|(?:run|timeit|pip|conda|reset) +-\w.*)$/;
/** Without a shell, `display` gives no handle to update. */
const NEEDS_SHELL = /\bget_ipython\(|\bdisplay_id\b/;
const AWAITS = /(?<![\w.])(?:await|async\s+(?:for|with))\b/;
const EARLIER_RESULT = /(?<![\w.])(?:(?:Out|In|_oh|_ih)\[|(?:_{1,3}|_i?\d+)(?![\w(]))/g;

/** Whether a statement that is in no function waits. */
function awaitsAtTop(pieces: readonly Piece[]): boolean {
  let functionIndent = Infinity;
  return pieces.some(({ kind, indent, code }) => {
    if (kind !== "statement" || indent.length > functionIndent) return false;
    functionIndent = /^\s*(?:async\s+)?def\b/.test(code) ? indent.length : Infinity;
    return functionIndent === Infinity && AWAITS.test(code);
  });
}

/** Whether Python would refuse the cell, and with it the whole script, or read it as part of the one before. */
function needsIPython({ source, outputs }: CellContent, pieces: readonly Piece[]): boolean {
  const first = pieces.find(({ kind }) => kind !== "other");
  const isAutomagic = first?.kind === "statement" && AUTOMAGIC.test(source.trim());
  const wasRefused = outputs.some((output) =>
    output?.output_type === "error" && ["SyntaxError", "IndentationError", "TabError"].includes(output.ename)
  );
  return Boolean(first?.indent) || /^\s*(?:>>>|In \[\d+\]:)/.test(source) || isAutomagic || wasRefused ||
    awaitsAtTop(pieces);
}

function fromPieces(pieces: readonly Piece[], movesFutures: boolean, escape: Escape): ScriptCell {
  const lines: string[] = [];
  let isOwn = true;
  let opensBlock = false;
  for (const [at, piece] of pieces.entries()) {
    const { kind, indent, code, comments } = piece;
    if (kind === "magic") {
      const python = pythonForMagic(piece.lines.join("\n").replace(/\\\s*\n/g, " ").trim());
      const next = (): Piece | undefined => pieces.slice(at + 1).find(({ kind }) => kind === "statement");
      const emptiesBlock: boolean = opensBlock && (next()?.indent.length ?? 0) < indent.length;
      const comment = commentedMagic(piece).map(escape);
      if (python) lines.push(indent + python);
      else lines.push(...comment, ...emptiesBlock ? [`${indent}pass`] : []);
      isOwn &&= !python && !emptiesBlock && looksLikeMagic(comment[0]);
      opensBlock &&= !python && !emptiesBlock;
    } else if (movesFutures && FUTURE.test(code)) {
      lines.push(piece.lines.join("\n").replace(FUTURE, "").replace(/^\s*;\s*/, ""));
      isOwn = false;
    } else {
      for (const [row, line] of piece.lines.entries()) {
        const isComment = comments.includes(row);
        lines.push(!isComment ? line : looksLikeMagic(line) ? line.replace("#", "# #") : escape(line));
      }
    }
    if (kind === "statement") opensBlock = code.trimEnd().endsWith(":");
  }
  return isOwn ? { own: lines } : { generated: lines.join("\n").replace(/^\n+/, "").split("\n") };
}

function scriptCell(cell: CellContent, movesFutures: boolean, escape: Escape): ScriptCell {
  const source = cell.source.replace(/\r\n?/g, "\n");
  const generated = (python?: string): ScriptCell => ({ generated: python?.split("\n") });
  if (tagsOf(cell).includes("raises-exception")) return generated(pythonForCell(source, true));
  if (OTHER_CELL_MAGIC.test(source.trimStart())) return generated(pythonForCellMagic(source.trimStart()));
  const pieces = readPieces(source);
  if (!pieces || needsIPython(cell, pieces)) return generated(pythonForCell(source, false));
  const form = fromPieces(pieces, movesFutures, escape);
  // What a magic wraps may leave a string or a bracket open.
  return !form.generated || readPieces(form.generated.join("\n")) ? form : generated(pythonForCell(source, false));
}

function statementsIn(source: string): string[] {
  return (readPieces(source) ?? []).flatMap(({ kind, code }) => kind === "statement" ? code : []);
}

/** What IPython gives every cell, and this code takes before it has a name of its own for it. */
function preludeFor(statements: readonly string[]): string[] {
  if (statements.some((code) => NEEDS_SHELL.test(code))) return START_IPYTHON.split("\n");
  const use = statements.findIndex((code) => /(?<![\w.]|def )display\(/.test(code));
  const isOwn = statements.slice(0, use).some((code) => /^(?:from\b[^]*\bimport\b[^]*|def )\bdisplay\b/.test(code));
  return use < 0 || isOwn ? [] : ["from IPython.display import display"];
}

const earlierResultsIn = (code: string): string[] =>
  Array.from(code.matchAll(EARLIER_RESULT), ([found]) => found.replace("[", ""));

/** The names such as `_`, `_3` and `Out` that the code takes from IPython, which in a script keeps no results. */
function unboundResults(allCode: string): Set<string> {
  return new Set([...new Set(earlierResultsIn(allCode))].filter((name) => {
    const bound = `\\b(?:for|as|import|def|lambda|case)\\b[^\\n]*\\b${name}\\b|(?<![\\w.])${name}\\b[\\w ,*)]*=(?!=)`;
    return !new RegExp(bound).test(allCode);
  }));
}

function namesOfShell(allCode: string): Set<string> {
  const aliases = Array.from(allCode.matchAll(/\b(\w+)\s*=\s*[\w.]*get_ipython\(\)/g), ([, name]) => name);
  return new Set(["get_ipython", ...aliases]);
}

/** Whether a cell reads `get_ipython().kernel`, perhaps through a name for the shell. */
function takesKernel(code: string, shells: ReadonlySet<string>): boolean {
  return code.matchAll(/\b(\w+)(?:\(\))?\.kernel\b/g).some(([, name]) => shells.has(name));
}

/** The lines that have to come first, and the form of each cell for which `runs` holds. */
export function planPython(
  cells: readonly CellContent[],
  runs: (cell: CellContent) => boolean,
  escape: Escape,
  omit: NoteOmission,
): { opening: string[]; forms: ScriptCell[] } {
  const plan = (movesFutures: boolean): ScriptCell[] =>
    cells.map((cell) => runs(cell) ? scriptCell(cell, movesFutures, escape) : {});
  const inPlace = plan(false);
  const byCell = inPlace.map(({ own, generated }) => statementsIn((own ?? generated ?? []).join("\n")));
  const statements = byCell.flat();
  const allCode = statements.join("");
  const [results, shells] = [unboundResults(allCode), namesOfShell(allCode)];
  byCell.forEach((own, index) => {
    if (earlierResultsIn(own.join("")).some((name) => results.has(name))) {
      omit(index, "code", "it reads an earlier result, such as _ or Out[1]");
    }
    if (takesKernel(own.join(""), shells)) omit(index, "code", "it uses the kernel itself, and a script has none");
  });

  const prelude = preludeFor(statements);
  const lastFuture = statements.findLastIndex((code) => FUTURE.test(code));
  // Python takes these only at the top of a file, where a docstring alone may come before them.
  const areAtTop = prelude.length === 0 && statements.slice(0, Math.max(0, lastFuture))
    .every((code, at) => FUTURE.test(code) || (at === 0 && /^r?["']+\s*$/.test(code)));
  if (lastFuture < 0 || areAtTop) return { opening: prelude, forms: inPlace };
  const features = statements.flatMap((code) => FUTURE.exec(code)?.slice(1).join("").split(",") ?? [])
    .map((feature) => feature.replace(/[\s\\]+/g, " ").trim()).filter(Boolean);
  return { opening: [`from __future__ import ${[...new Set(features)].join(", ")}`, ...prelude], forms: plan(true) };
}
