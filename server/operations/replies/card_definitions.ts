import type { Card, CardCell } from "../../common/card.ts";
import { definingFormulas } from "../../common/html/formulas.ts";
import type { Output } from "../../common/notebook/format.ts";
import type { Notebook } from "../../common/notebook/notebook.ts";
import { bundleOf } from "../../common/outputs/mime.ts";
import { maskJson } from "../../common/secrets/mask.ts";

/** In characters. A formula is kept whole or not at all. */
const BUDGET = 50_000;

function mayHaveMaths(output: CardCell["outputs"][number]): boolean {
  return Object.keys(bundleOf(output as Output)).some((mime) => /^text\/(latex|markdown|html)$/.test(mime));
}

/** The macros and labels of a notebook's Markdown, if these outputs could use them. */
export async function definitionsFor({ cells }: Notebook, outputs: CardCell["outputs"]): Promise<Card["definitions"]> {
  if (!outputs.some(mayHaveMaths)) return undefined;
  let room = BUDGET;
  const definitions = cells.flatMap(({ type, source }, index) =>
    type === "markdown" ? definingFormulas(source).map((formula) => ({ index, source: formula })) : []
  ).filter(({ source }) => (room -= source.length) >= 0);
  return definitions.length > 0 ? await maskJson(definitions) : undefined;
}
