/** Shortens what installed libraries add to a run's errors and warnings. The notebook keeps all of it. */
import { countOf } from "../quantities.ts";
import type { OutputText } from "./texts.ts";

/** The folder of installed packages or of the standard library, with all that leads to it. */
const LIBRARY_FOLDER = /^.*[/\\](?:(?:site|dist)-packages|lib(?:64)?[/\\]python3\.\d+t?|Python3\d+[/\\]Lib)[/\\]/;
/** Compiled modules are named by a path from their package, and Python's frozen ones by none. */
const WITHOUT_SOURCE = /^<frozen |\.(?:pyx|pxi|pxd)$/;
/** One of IPython's frames: a heading, then numbered lines that begin with padding or the arrow. */
const FRAME = /^File (.+?):(\d+), in ([^(\n]+).*\n?((?:(?: |-*> ).*\n)*)/gm;
const FRAMES = new RegExp(`(?:${FRAME.source})+`, "gm");
const NO_SOURCE = /^.*'Could not get source, probably due dynamically evaluated source code\.'\n/m;
/** As Python's warnings module writes one: where, what, and then the line that it blames. */
const WARNING = /^(\S.{0,500}?\.py):(\d+): (\w*Warning: .*)\n(?: {2}\S.*\n)?/gm;

interface Frame {
  readonly text: string;
  readonly path: string;
  readonly line: string;
  readonly name: string;
  readonly source: string;
}

export function isLibraryPath(path: string): boolean {
  return LIBRARY_FOLDER.test(path) || WITHOUT_SOURCE.test(path);
}

function folded(frames: readonly Frame[]): string {
  if (frames.length === 0) return "";
  return `[… ${countOf(frames.length, "library frame")}, from ${frames[0].name} …]\n`;
}

/** The user's own frames stay, and so does the one that raised, whose source often tells what was checked. */
function shortFrames(text: string, endsTraceback: boolean): string {
  const frames = [...text.matchAll(FRAME)].map(([text, path, line, name, source]) => ({
    text,
    path,
    line,
    name,
    source,
  }));
  let short = "";
  const passed: Frame[] = [];
  for (const frame of frames) {
    const { path, line, name, source } = frame;
    if (!isLibraryPath(path)) short += folded(passed.splice(0)) + frame.text;
    else if (endsTraceback && frame === frames.at(-1)) {
      const heading = `File ${path.replace(LIBRARY_FOLDER, "")}:${line}, in ${name}\n`;
      short += folded(passed.splice(0)) + heading + source.replace(NO_SOURCE, "");
    } else passed.push(frame);
  }
  return short + folded(passed);
}

function shortTraceback(traceback: string): string {
  return traceback.replace(FRAMES, (frames, ...rest) => {
    const end = rest.at(-2) + frames.length;
    return shortFrames(frames, !traceback.startsWith("Cell ", end));
  });
}

/** A library's warning loses its folder and the library's own line, and is not repeated if it is in `said`. */
function shortWarnings(text: string, said: Set<string>): string {
  return text.replace(WARNING, (whole, path: string, line: string, message: string) => {
    if (!LIBRARY_FOLDER.test(path)) return whole;
    if (said.has(message)) return "";
    said.add(message);
    return `${path.replace(LIBRARY_FOLDER, "")}:${line}: ${message}\n`;
  });
}

/** The text of each of one cell's outputs. */
export function withoutLibraryNoise(texts: readonly OutputText[]): string[] {
  const said = new Set<string>();
  return texts.map(({ type, text, isStderr }) =>
    type === "error" ? shortTraceback(text) : isStderr ? shortWarnings(text, said) : text
  );
}
