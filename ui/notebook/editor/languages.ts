import { type Language, StreamLanguage } from "@codemirror/language";
import { Later } from "../later.ts";
import type { Cell } from "../model/cell.ts";
import type { Session } from "../session.ts";

type Loader = () => Promise<Language>;

/** A longer source is data, and if it is one string, all of that is parsed again at each key. */
const LONGEST_HIGHLIGHTED = 500_000;

const clike = () => import("@codemirror/legacy-modes/mode/clike");
const script = () => import("@codemirror/legacy-modes/mode/javascript");

/** By the names that notebooks give their languages. None is loaded until a cell needs it. */
const LANGUAGES = new Map(
  Object.entries<Loader>({
    python: async () => (await import("@codemirror/lang-python")).pythonLanguage,
    markdown: async () => (await import("@codemirror/lang-markdown")).markdownLanguage,
    r: async () => StreamLanguage.define((await import("@codemirror/legacy-modes/mode/r")).r),
    julia: async () => StreamLanguage.define((await import("@codemirror/legacy-modes/mode/julia")).julia),
    bash: async () => StreamLanguage.define((await import("@codemirror/legacy-modes/mode/shell")).shell),
    rust: async () => StreamLanguage.define((await import("@codemirror/legacy-modes/mode/rust")).rust),
    javascript: async () => StreamLanguage.define((await script()).javascript),
    typescript: async () => StreamLanguage.define((await script()).typescript),
    "c++": async () => StreamLanguage.define((await clike()).cpp),
    java: async () => StreamLanguage.define((await clike()).java),
    scala: async () => StreamLanguage.define((await clike()).scala),
    c: async () => StreamLanguage.define((await clike()).c),
    "c#": async () => StreamLanguage.define((await clike()).csharp),
    kotlin: async () => StreamLanguage.define((await clike()).kotlin),
    go: async () => StreamLanguage.define((await import("@codemirror/legacy-modes/mode/go")).go),
    ruby: async () => StreamLanguage.define((await import("@codemirror/legacy-modes/mode/ruby")).ruby),
    sql: async () => StreamLanguage.define((await import("@codemirror/legacy-modes/mode/sql")).standardSQL),
    octave: async () => StreamLanguage.define((await import("@codemirror/legacy-modes/mode/octave")).octave),
  }).map(([name, load]) => [name, new Later(load)]),
);

const ALIASES = new Map(Object.entries({
  ipython: "python",
  sage: "python",
  sh: "bash",
  shell: "bash",
  cpp: "c++",
  csharp: "c#",
  matlab: "octave",
}));

/** The name in {@link LANGUAGES} for one such as "python3" or "c++17". */
function familyOf(language: string): string {
  const name = language.replace(/[ \d.]+$/, "");
  return ALIASES.get(name) ?? name;
}

/** Nothing until it has loaded, and the session is then drawn again. */
export function syntaxOf(session: Session, { type, text }: Cell): Language | undefined {
  if (text.length > LONGEST_HIGHLIGHTED) return undefined;
  return LANGUAGES.get(type === "code" ? familyOf(session.model.language) : type)?.for(session);
}
