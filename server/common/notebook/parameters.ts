/** Gives a notebook parameters as papermill does: in a cell of their own, after the one tagged `parameters`. */
import { type CellChange, WorkingCopy } from "./changes.ts";
import type { Notebook } from "./notebook.ts";

const INJECTED = "injected-parameters";

/** Numbers, True, False and None keep their meaning. All else is a string, and never code. */
function pythonLiteral(text: string): string {
  const isLiteral = /^(True|False|None|-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?|-?\.\d+)$/.test(text);
  return isLiteral ? text : JSON.stringify(text);
}

export function planParameters(notebook: Notebook, parameters: ReadonlyMap<string, string>): CellChange[] {
  const draft = new WorkingCopy(notebook.cells);
  for (const { id, tags } of notebook.cells) if (tags.includes(INJECTED)) draft.apply({ kind: "remove", id });
  const lines = [...parameters].map(([name, value]) => `${name} = ${pythonLiteral(value)}`);
  const cell = notebook.newCell("code", ["# Parameters", ...lines].join("\n"), { tags: [INJECTED] });
  draft.apply({ kind: "insert", cell, after: draft.cells.find(({ tags }) => tags.includes("parameters"))?.id ?? null });
  return draft.changes;
}
