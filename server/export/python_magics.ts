/** What stands in a script for IPython's own syntax. */
import { type Piece, SHELL_ALIASES, TARGET } from "./python_lines.ts";

/** Magics that only set up or fill the notebook's display, so that a script computes the same without them. */
const ONLY_SHOWS = new RegExp(
  "^(?:\\?|[\\w.*%]+\\?\\??\\s*$|%%(?:time|prun|debug)\\b|%(?:matplotlib|gui|autoreload|(?:re)?load_ext +autoreload|" +
    "config +(?:Inline|(?:IP)?Completer)\\w*|pinfo2?|pdoc|pdef|psource|whos?|(?:ls)?magic|history|" +
    "xmode|pdb|debug|colors|pprint|load|autosave|clear)(?!\\w))",
);
const ONLY_SHOWN_CELL = /^%%(?:html|HTML|javascript|js|latex|svg|SVG|markdown)\b/;
const ASSIGNMENT = new RegExp(`^(${TARGET}=\\s*)([%!][^]*)`, "u");

/** Comments that jupytext would take for a commented magic and uncomment, unless they get a second sign. */
const MAGIC_LOOKALIKES = [
  /^\s*(?:# ?)+%{1,3}[a-z]/i,
  /^\s*(?:# ?)+\s*[!?]\s*[a-z.~$\\/{}]/i,
  /^(?:# ?)+\s*[a-z_][\w$]*\s*=\s*(?:%{1,3}|!)[a-z]/i,
  /^\s*(?:# )*\S*\?\s*$/,
  new RegExp(`^(?:# ?)*(?:${SHELL_ALIASES})(?:\\s?$|\\s[^=,])`),
];

export function looksLikeMagic(comment: string): boolean {
  return MAGIC_LOOKALIKES.some((pattern) => pattern.test(comment));
}

export function commentedMagic({ lines, indent }: Piece): string[] {
  return lines.map((line, at) => at > 0 ? `# ${line}` : `${indent}# ${line.trimStart()}`);
}

/** A Python string, with a line of the script for each of its own. JSON's escapes are all Python's too. */
function literal(text: string): string {
  const lines = text.split(/(?<=\n)/).map((line) => JSON.stringify(line));
  return lines.length === 1 ? lines[0] : `(\n${lines.map((line) => `    ${line}\n`).join("")})`;
}

/** One line of Python that does what a line of IPython does. Nothing for one that only shows something. */
export function pythonForMagic(magic: string): string | undefined {
  const [, target = "", command = magic] = ASSIGNMENT.exec(magic) ?? [];
  if (!target && ONLY_SHOWS.test(command)) return undefined;
  if (command.startsWith("!")) {
    const method = target || command.startsWith("!!") ? "getoutput" : "system";
    return `${target}get_ipython().${method}(${literal(command.replace(/^!!?/, ""))})`;
  }
  const [, name, rest] = /^%?(\S*)\s*([^]*)/.exec(command)!;
  // What is timed is ordinary code, which needs no IPython.
  if (name === "time" && rest && !rest.startsWith("--")) {
    return /^[%!]/.test(rest) || ASSIGNMENT.test(rest) ? pythonForMagic(target + rest) : target + rest;
  }
  return `${target}get_ipython().run_line_magic(${literal(name)}, ${literal(rest)})`;
}

/** The same for a cell that starts with `%%name`. */
export function pythonForCellMagic(source: string): string | undefined {
  if (ONLY_SHOWN_CELL.test(source)) return undefined;
  const [, name, line, body] = /^%%(\S*)[ \t]*(.*)\n?([^]*)/.exec(source)!;
  const ended = body.endsWith("\n") ? body : `${body}\n`;
  return `get_ipython().run_cell_magic(${literal(name)}, ${literal(line.trimEnd())}, ${literal(ended)})`;
}

/** Has IPython run the whole cell. It prints an error, and the script then ends unless `mayFail`. */
export function pythonForCell(source: string, mayFail: boolean): string {
  return `get_ipython().run_cell(${literal(source)}, silent=True)${mayFail ? "" : ".raise_error()"}`;
}

/** The shell shares the script's variables. A script has no event loop for `%pylab` to join, and saves no history. */
export const START_IPYTHON = `import sys as _sys
from IPython import InteractiveShell as _Shell, get_ipython
from traitlets.config import Config as _Config

if get_ipython() is None:
    _Shell.instance(user_module=_sys.modules[__name__], config=_Config(HistoryManager={"hist_file": ":memory:"}))
    get_ipython().enable_gui = lambda gui=None: None`;
