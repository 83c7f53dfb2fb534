/** The cells that a call would run without holding their code. DSH may be asking the person to allow just that. */
import type { Arguments } from "../../harness.ts";
import { callApi } from "../routes.ts";
import type { LiveCell, Place } from "./sources.ts";

export type Edit = { readonly [Field in "op" | "cellId" | "source" | "oldText" | "newText"]?: unknown };

export interface NamedCell {
  readonly id: string;
  readonly index: number;
  readonly source: string;
}

/** Or the ids. */
type Named = "all" | "stale" | unknown[];

export function editsOf({ operations }: Arguments): Edit[] {
  return Array.isArray(operations) ? operations.map((edit) => edit ?? {}) : [];
}

/** An edit that replaces a few words runs the whole of that cell. */
export function namedBy(tool: string | undefined, args: Arguments): Named {
  if (tool === "restart_kernel") return args.runAll ? "all" : [];
  if (tool === "verify_notebook") return args.stop ? [] : "all";
  if (tool === "execute_cells" && args.stale) return "stale";
  if (tool === "execute_cells") return args.all ? "all" : Array.isArray(args.cellIds) ? args.cellIds : [];
  if (!args.run || args.dryRun) return [];
  return editsOf(args).filter(({ op }) => op === "replace").map(({ cellId }) => cellId);
}

/** In the order of the run. Gives none if the notebook cannot be read, and then the call will fail too. */
export async function readNamed(named: Named, { rootKey, path }: Required<Place>): Promise<NamedCell[]> {
  const { cells } = await callApi<{ cells: LiveCell[] }>(rootKey, "read_notebook", { path })
    .catch(() => ({ cells: [] }));
  const ids = named !== "stale" ? named : await callApi<{ cellIds: string[] }>(rootKey, "due_cells", { path })
    .then(({ cellIds }) => cellIds, () => "all" as const);
  const chosen = ids === "all"
    ? cells.filter(({ cell }) => cell.type === "code" && cell.source.trim())
    : [...new Set(ids)].flatMap((id) => cells.find(({ cell }) => cell.id === id) ?? []);
  return chosen.map(({ index, cell: { id, source } }) => ({ id, index, source }));
}
