import { patch } from "../patch.ts";

interface SharedModule {
  readonly source: string;
  readonly file: string;
  /** What its library imports and we never use. Each megabyte costs the single file time and memory at every start. */
  readonly unused: readonly string[];
  /** Takes out the imports of those, which the bundler leaves behind. */
  mend(code: string): string;
}

/** MathJax and Mermaid are large, so each is bundled once, among the panel's files. Exports load them from there. */
export const SHARED_MODULES: readonly SharedModule[] = [
  {
    source: "server/common/html/typeset.ts",
    file: "typeset.js",
    // It is given JupyterLab's font instead.
    unused: ["*/svg/DefaultFont.js"],
    mend: (code) =>
      patch(
        code,
        /import\{DefaultFont as ([\w$]+)\}from"[^"]*"/g,
        (_, name) => `var ${name}`,
        "leave out MathJax's default font",
      ),
  },
  {
    source: "server/common/html/diagram.ts",
    file: "diagram.js",
    // Its renderers that draw with letters, and the types of diagram that JupyterLab lacks too.
    unused: [
      "*/ascii/generated/loaders.js",
      ...["agentflow", "json", "usecase", "zenuml"].map((type) => `@mermaid-js/diagram-${type}`),
    ],
    mend: (code) =>
      patch(
        code,
        /import\("[^"]*"\)/g,
        () => 'Promise.reject(Error("notebench lacks this type of diagram."))',
        "leave out parts of Mermaid",
      ),
  },
];

const NAMES = SHARED_MODULES.map(({ file }) => file.replace(/\.js$/, ""));
const IMPORTS = new RegExp(String.raw`import\("[^"]*/(${NAMES.join("|")})\.ts"\)`, "g");

/** The bundler's flags that leave them out. */
export const WITHOUT_SHARED: string[] = NAMES.map((name) => `--external=*/${name}.ts`);

/** Puts the code that `load` gives in place of each import that those flags have left. */
export function loadingShared(code: string, load: (file: string) => string): string {
  return code.replace(IMPORTS, (_, name) => load(`${name}.js`));
}
