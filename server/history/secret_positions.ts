/**
 * Lets a later host mask a secret that only this one was told, such as an answer to `getpass()`. What is written down is
 * where a cell's output has it, and the later host reads it from there. Not even a hash of it is kept, since a password
 * can be guessed from one.
 */
import { dirname } from "node:path";
import { digest } from "../common/notebook/digest.ts";
import type { Output } from "../common/notebook/format.ts";
import type { Notebook } from "../common/notebook/notebook.ts";
import { knownSecrets } from "../common/secrets/known_secrets.ts";
import { textsIn } from "../common/secrets/outputs.ts";
import type { Span } from "../common/secrets/span.ts";
import { attempt, readText, writeWhole } from "../files/lenient.ts";
import { ifExists, signature } from "../files/stat.ts";
import { dataPath, makePrivateFolder } from "../system/home.ts";

const KEPT_LINES = 2_000;
const SPANS_IN_A_TEXT = 20;

interface CellOutputs {
  readonly id: string;
  /** Without it, any run of the cell counts. */
  readonly executionCount?: number | null;
  readonly outputs: readonly Output[];
}

/** A line of the file. All but its spans serve to tell one text from those that the cell shows at other times. */
interface Positions {
  readonly cellId: string;
  readonly executionCount?: number | null;
  readonly length: number;
  readonly leadDigest: string;
  readonly spans: readonly Span[];
}

interface Loaded {
  readonly signature?: string;
  readonly lines: readonly string[];
  readonly byCell: ReadonlyMap<string, Positions[]>;
  readonly recalled: WeakSet<CellOutputs>;
}

const filePath = (): string => dataPath("secret_positions.jsonl");
let loaded: Loaded | undefined;

function load(): Loaded {
  const info = ifExists(() => Deno.statSync(filePath()));
  const now = info && signature(info);
  if (loaded && loaded.signature === now) return loaded;
  const lines = readText(filePath())?.split("\n").filter(Boolean) ?? [];
  // A crash may have cut a line off.
  const all = lines.flatMap((line) => attempt(() => JSON.parse(line) as Positions) ?? []);
  return loaded = { signature: now, lines, byCell: Map.groupBy(all, ({ cellId }) => cellId), recalled: new WeakSet() };
}

/** Of what comes just before the first secret, which therefore holds none. */
function leadDigestOf(text: string, [{ start }]: readonly Span[]): string {
  return digest(text.slice(Math.max(0, start - 100), start), 6);
}

/** It does its best: a full disk must not fail the run whose outputs these are. */
export function noteSecretPositions({ id, executionCount, outputs }: CellOutputs): void {
  const found = textsIn(outputs).flatMap((text) => {
    const all = knownSecrets.find(text, false).sort((a, b) => a.start - b.start);
    const spans = [...Map.groupBy(all, ({ start, end }) => text.slice(start, end)).values()]
      .slice(0, SPANS_IN_A_TEXT).map(([first]) => first);
    if (spans.length === 0) return [];
    const { length } = text;
    const positions: Positions = { cellId: id, executionCount, length, leadDigest: leadDigestOf(text, spans), spans };
    return JSON.stringify(positions);
  });
  attempt(() => {
    const { lines } = load();
    const added = [...new Set(found)].filter((line) => !lines.includes(line)).map((line) => `\n${line}`).join("");
    if (added === "") return;
    makePrivateFolder(dirname(filePath()));
    if (lines.length > 2 * KEPT_LINES) writeWhole(filePath(), lines.slice(-KEPT_LINES).join("\n"));
    Deno.writeTextFileSync(filePath(), added, { append: true, mode: 0o600 });
  });
}

/** Makes known the secrets that any host has noted in these outputs. */
export function recallSecretsInCell({ id, executionCount, outputs }: CellOutputs): void {
  const noted = load().byCell.get(id)
    ?.filter((one) => executionCount === undefined || one.executionCount === executionCount);
  if (!noted?.length) return;
  for (const text of textsIn(outputs)) {
    for (const { length, leadDigest, spans } of noted) {
      if (length !== text.length || leadDigest !== leadDigestOf(text, spans)) continue;
      for (const { start, end, name } of spans) knownSecrets.add(text.slice(start, end), name);
    }
  }
}

export function recallSecrets(notebook: Notebook): void {
  const { byCell, recalled } = load();
  for (const id of byCell.keys()) {
    const cell = notebook.cell(id);
    if (!cell || recalled.has(cell)) continue;
    recalled.add(cell);
    recallSecretsInCell(cell);
  }
}
