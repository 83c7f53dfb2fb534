/** The tags and comments by which nbval and nbclient are told how to treat a cell. */
import type { Cell } from "../common/notebook/cell.ts";

type Setting = "skip" | "mayRaise" | "ignoreOutput" | "checkOutput";

/** Each holds the mark that set it, in words such as "tagged nbval-skip". */
export type Marks = Partial<Record<Setting, string>>;

const COMMENTS = new Map<string, Setting>([
  ["NBVAL_SKIP", "skip"],
  ["NBVAL_RAISES_EXCEPTION", "mayRaise"],
  ["NBVAL_IGNORE_OUTPUT", "ignoreOutput"],
  ["PYTEST_VALIDATE_IGNORE_OUTPUT", "ignoreOutput"],
  ["NBVAL_CHECK_OUTPUT", "checkOutput"],
]);

const TAGS = new Map<string, Setting>([
  ...[...COMMENTS].map(([comment, setting]) => [comment.toLowerCase().replaceAll("_", "-"), setting] as const),
  ["skip-execution", "skip"],
  ["raises-exception", "mayRaise"],
]);

/** As in nbval, a comment is a line of its own and overrules a tag, and of two that disagree the later counts. */
export function marksOf({ tags, source }: Pick<Cell, "tags" | "source">): Marks {
  const marks: Marks = {};
  const set = (setting: Setting | undefined, mark: string): void => {
    if (setting === "checkOutput") delete marks.ignoreOutput;
    if (setting === "ignoreOutput") delete marks.checkOutput;
    if (setting) marks[setting] = mark;
  };
  for (const tag of tags) set(TAGS.get(tag), `tagged ${tag}`);
  for (const [, comment] of source.matchAll(/^[^\S\n]*#+[^\S\n]*(\w+)[^\S\n]*$/gm)) {
    set(COMMENTS.get(comment), `marked # ${comment}`);
  }
  return marks;
}
