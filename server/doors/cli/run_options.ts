/** The command line of `notebench run`, which is also papermill's. */
import type { parseArgs } from "node:util";
import { type SharedOptions, usage } from "./options.ts";

const TEXT = { type: "string" } as const;
const TEXTS = { type: "string", multiple: true } as const;
const FLAG = { type: "boolean" } as const;

export const RUN_OPTIONS = {
  output: TEXT,
  "allow-errors": FLAG,
  timeout: TEXT,
  parameter: { ...TEXTS, short: "p" },
  parameters: TEXTS,
  parameters_raw: TEXTS,
  parameters_file: { ...TEXTS, short: "f" },
  parameters_yaml: { ...TEXTS, short: "y" },
  parameters_base64: { ...TEXTS, short: "b" },
  "inject-input-path": FLAG,
  "inject-output-path": FLAG,
  "inject-paths": FLAG,
  kernel: { ...TEXT, short: "k" },
  language: { ...TEXT, short: "l" },
  cwd: TEXT,
  "execution-timeout": TEXT,
  "prepare-only": FLAG,
  "report-mode": FLAG,
  "progress-bar": FLAG,
  "no-progress-bar": FLAG,
  "log-output": FLAG,
  "stdout-file": TEXT,
  "stderr-file": TEXT,
  // The rest change nothing: they name a default, or tune what needs no tuning here.
  "prepare-execute": FLAG,
  "no-report-mode": FLAG,
  "no-log-output": FLAG,
  "log-level": TEXT,
  "start-timeout": TEXT,
  start_timeout: TEXT,
  "autosave-cell-every": TEXT,
  "request-save-on-cell-execute": FLAG,
  "no-request-save-on-cell-execute": FLAG,
} as const;

export type RunOptions = SharedOptions & ReturnType<typeof parseArgs<{ options: typeof RUN_OPTIONS }>>["values"];

const PAIRED = new Map([
  ["-p", "--parameters"],
  ["--parameters", "--parameters"],
  ["-r", "--parameters_raw"],
  ["--parameters_raw", "--parameters_raw"],
]);

/** Makes one word of each option that takes two, which `parseArgs` cannot read. `-p NAME=VALUE` is left as it is. */
export function joinPairs(args: readonly string[]): string[] {
  const [rest, joined]: string[][] = [[...args], []];
  while (rest.length > 0 && rest[0] !== "--") {
    const word = rest.shift()!;
    const option = PAIRED.get(word);
    if (!option || rest[0]?.includes("=")) joined.push(word === "-r" ? option! : word);
    else if (rest.length < 2) throw usage(`${word} takes a name and a value.`);
    else joined.push(`${option}=${rest.splice(0, 2).join("=")}`);
  }
  return [...joined, ...rest];
}
