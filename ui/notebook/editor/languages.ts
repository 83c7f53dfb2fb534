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
const LOADERS = new Map(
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
    json: async () => StreamLanguage.define((await script()).json),
    yaml: async () => StreamLanguage.define((await import("@codemirror/legacy-modes/mode/yaml")).yaml),
    toml: async () => StreamLanguage.define((await import("@codemirror/legacy-modes/mode/toml")).toml),
    xml: async () => StreamLanguage.define((await import("@codemirror/legacy-modes/mode/xml")).xml),
  }),
);
const LANGUAGES = new Map([...LOADERS].map(([name, load]) => [name, new Later(load)]));

const ALIASES = new Map(Object.entries({
  ipython: "python",
  sage: "python",
  sh: "bash",
  shell: "bash",
  cpp: "c++",
  csharp: "c#",
  matlab: "octave",
}));

/** The endings of files, where they are not a language's name. */
const ENDINGS = new Map(Object.entries({
  py: "python",
  pyi: "python",
  md: "markdown",
  qmd: "markdown",
  rmd: "markdown",
  jl: "julia",
  rs: "rust",
  js: "javascript",
  mjs: "javascript",
  ts: "typescript",
  h: "c",
  rb: "ruby",
  yml: "yaml",
  jsonl: "json",
  html: "xml",
  svg: "xml",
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

export async function syntaxOfFile(path: string, text: string): Promise<Language | undefined> {
  const ending = /\.(\w+)$/.exec(path)?.[1].toLowerCase() ?? "";
  return text.length > LONGEST_HIGHLIGHTED ? undefined : await LOADERS.get(ENDINGS.get(ending) ?? familyOf(ending))?.();
}
