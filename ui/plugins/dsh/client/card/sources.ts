/// <reference lib="dom" />
/** A run's reply does not repeat the code that ran, but it gives its `rev`, by which the code can be recognised. */
import { callApi } from "../routes.ts";
import type { CardCell } from "./reply.ts";

async function hashOf(source: string): Promise<string> {
  const digest = await crypto.subtle.digest("SHA-1", new TextEncoder().encode(source));
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** The cell's source at the time of the call: one that the call wrote, or the notebook's if it is still the same. */
export async function findSource(
  { id, rev }: CardCell,
  written: readonly string[],
  { rootKey, path }: { rootKey?: string; path?: string },
): Promise<string | undefined> {
  for (const source of written) if ((await hashOf(source)).startsWith(rev!)) return source;
  if (!rootKey || !path) return;
  type Read = { cells: { cell: { rev: string; source: string } }[] };
  const { cells: [{ cell }] } = await callApi<Read>(rootKey, "read_notebook", { path, cellIds: [id] });
  return cell.rev === rev ? cell.source : undefined;
}
