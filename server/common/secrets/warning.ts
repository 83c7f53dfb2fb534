import type { CellSecrets } from "./outputs.ts";

const LISTED = 5;

/** Such as `cell [2] id=ab12 (OPENAI_API_KEY)`. */
function listSecrets(found: readonly CellSecrets[]): string {
  const listed = found.slice(0, LISTED)
    .map(({ index, cellId, names }) => `cell [${index}] id=${cellId} (${names.slice(0, LISTED).join(", ")})`);
  return listed.join(", ") + (found.length > LISTED ? ` and ${found.length - LISTED} more` : "");
}

/** What an agent or a terminal is told when a file takes a secret. */
export function secretsWarning(file: string, found: readonly CellSecrets[]): string {
  return `A secret is stored in ${file}, unmasked: ${listSecrets(found)}. ` +
    "Before the file is shared, take it out of the cell's source or clear the cell's output.";
}
