/** Gives Markdown that is taken out of its notebook, as a pin is, the macros and equation numbers of the other cells. */
import { formulasInMarkdown } from "./formulas.ts";
import { codeOr } from "./outside_code.ts";

/** A definition up to the brace that opens its body. */
const DEFINITION =
  /\\(?:(?:re)?newcommand|DeclareMathOperator|[gex]?def)\*?\s*(?:\{\s*(\\[a-zA-Z]+)\s*\}|(\\[a-zA-Z]+))(?:\s|\[[^\]]*\]|#\d)*\{/g;
const REFERENCE = codeOr(/\\(?<command>(?:eq)?ref)\s*\{(?<label>[^{}]*)\}/);

const texIn = (markdown: string): string[] => formulasInMarkdown(markdown).map(({ tex }) => tex);

function endOfGroup(tex: string, from: number): number | undefined {
  let depth = 1;
  for (const { 0: token, index } of tex.slice(from).matchAll(/\\.|[{}]/gs)) {
    depth += token === "{" ? 1 : token === "}" ? -1 : 0;
    if (depth === 0) return from + index + 1;
  }
}

/** The last definition of each macro, by its name. */
function definitionsIn(formulas: readonly string[]): Map<string, string> {
  return new Map(
    formulas.flatMap((tex) =>
      [...tex.matchAll(DEFINITION)].flatMap(({ 0: head, 1: braced, 2: bare, index }): [string, string][] => {
        const end = endOfGroup(tex, index + head.length);
        return end === undefined ? [] : [[braced ?? bare, tex.slice(index, end).replace(/(?<!\\)%.*|\s+/g, " ")]];
      })
    ),
  );
}

/** The tag in the label's own row, or else the formula's only one. */
function tagOf(label: string, formulas: readonly string[]): string | undefined {
  const hasLabel = (tex: string): boolean => tex.includes(`\\label{${label}}`);
  const tagsIn = (tex = ""): string[] => [...tex.matchAll(/\\tag\*?\s*\{([^{}]*)\}/g)].map(([, tag]) => tag);
  const formula = formulas.find(hasLabel);
  const tags = tagsIn(formula);
  return tags.length === 1 ? tags[0] : tagsIn(formula?.split("\\\\").find(hasLabel))[0];
}

/** `all` and `above` are sources of the notebook's Markdown cells. */
export function withStandaloneMaths(markdown: string, all: readonly string[], above: readonly string[]): string {
  if (!markdown.includes("\\")) return markdown;
  const labelled = all.filter((source) => source.includes("\\label")).flatMap(texIn);
  const numbered = markdown.replace(REFERENCE, (whole, ...rest) => {
    const { command, label } = rest.at(-1);
    const tag = command && tagOf(label, labelled);
    return !tag ? whole : command === "eqref" ? `(${tag})` : tag;
  });
  const definitions = definitionsIn(above.flatMap(texIn));
  const commandsIn = (tex = ""): string[] => tex.match(/\\[a-zA-Z]+/g) ?? [];
  const used = new Set(texIn(numbered).flatMap((tex) => commandsIn(tex)));
  // A set's loop also visits what it gains, so macros that these macros use come along.
  for (const name of used) for (const inner of commandsIn(definitions.get(name))) used.add(inner);
  const needed = [...definitions].flatMap(([name, definition]) => used.has(name) ? definition : []);
  return needed.length > 0 ? `$${needed.join("")}$\n\n${numbered}` : numbered;
}
