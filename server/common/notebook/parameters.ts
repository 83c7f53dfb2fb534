/** Gives a notebook parameters as papermill does: in a cell of their own, after the one tagged `parameters`. */
import { isRecord } from "../is_record.ts";
import type { Cell } from "./cell.ts";
import { type CellChange, WorkingCopy } from "./changes.ts";
import type { Notebook } from "./notebook.ts";
import { assignments, type Parameters } from "./parameter_code.ts";

const INJECTED = "injected-parameters";

export function planParameters(notebook: Notebook, parameters: Parameters, language: string): CellChange[] {
  const draft = new WorkingCopy(notebook.cells);
  const tagged = (tag: string): string[] => notebook.cells.filter(({ tags }) => tags.includes(tag)).map(({ id }) => id);
  const cell = notebook.newCell("code", assignments(parameters, language), { tags: [INJECTED] });
  draft.apply({ kind: "insert", cell, after: tagged("parameters")[0] ?? tagged(INJECTED)[0] ?? null });
  for (const id of tagged(INJECTED)) draft.apply({ kind: "remove", id });
  return draft.changes;
}

/** Jupyter then folds the code away. */
export function withHiddenSource(notebook: Notebook, cell: Cell): Cell {
  const jupyter = { ...isRecord(cell.metadata.jupyter) && cell.metadata.jupyter, source_hidden: true };
  return notebook.revise(cell, { metadata: { ...cell.metadata, jupyter } });
}

/** What a person should know before these names are set, since a misspelt one would change nothing. */
export function parameterWarnings({ cells }: Notebook, names: readonly string[]): string[] {
  const defaults = cells.find(({ tags }) => tags.includes("parameters"));
  if (!defaults) return ['No cell is tagged "parameters", so they go at the top, where later cells may replace them.'];
  const targets = defaults.source.matchAll(/(?:^|;|(?<==))(?:va[lr] |let )?\(?([^=#:;\n"'(]+)(?::[^=\n]+)?(?:=|<-)/gm);
  const defined = new Set([...targets].flatMap(([, text]) => text.match(/[\p{ID_Continue}.]+/gu) ?? []));
  const known = defined.size > 0 ? `sets ${[...defined].join(", ")}` : "sets nothing";
  return names.filter((name) => !defined.has(name) && !/^PAPERMILL_(IN|OUT)PUT_PATH$/.test(name))
    .map((name) => `Passed unknown parameter: ${name}. The cell tagged "parameters" ${known}.`);
}
