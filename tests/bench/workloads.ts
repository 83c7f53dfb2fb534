/** The work that each MCP server is given. A sample counts only once its reply and the saved file are right. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { delay } from "../../server/common/delay.ts";
import type { Environment } from "./environment.ts";
import type { Side } from "./measure.ts";
import { ordinaryCells, type SavedCell, savedCells, writeNotebook } from "./notebooks.ts";
import { pssMebibytes } from "./processes.ts";
import { NOTEBOOK, type Product, type Session } from "./product.ts";
import { pollUntil } from "./timing.ts";

export type Workload = (product: Product) => Side["prepare"];

export function sideOf(product: Product, workload: Workload): Side {
  return { name: product.name, mode: product.mode, prepare: workload(product) };
}

const PRINTED_LINES = 100_000;
const REST_MS = 6_000;

/** The moment of the reply, which has just come, or else the moment when the file caught up with it. */
async function savedAt(product: Product, root: string, isRight: (cells: SavedCell[]) => boolean): Promise<number> {
  const repliedAt = performance.now();
  const look = (): boolean => isRight(savedCells(join(root, NOTEBOOK)));
  if (look()) return repliedAt;
  assert.ok(!product.savesBeforeReply, `${product.name} replied, but the file does not hold the result`);
  return await pollUntil(`${product.name} (${product.mode}) to save`, look);
}

async function coldStart<T>(
  product: Product,
  environment: Environment,
  take: (session: Session, elapsed: number) => T | Promise<T>,
): Promise<T> {
  const root = environment.newFolder();
  const start = performance.now();
  await using session = await product.start(environment, root);
  const reply = await session.createAndRun("1234 * 5678");
  const end = await savedAt(product, root, (cells) => cells.at(-1)?.output === "7006652");
  assert.match(reply, /7006652/);
  return await take(session, end - start);
}

export const firstResult: Workload = (product) => (environment) => () =>
  coldStart(product, environment, (_, elapsed) => elapsed);

export const memory: Workload = (product) => (environment) => () =>
  coldStart(product, environment, async (session) => pssMebibytes(await session.processes()));

export const memoryAtRest: Workload = (product) => (environment) => () =>
  coldStart(product, environment, async (session) => {
    await delay(REST_MS);
    return pssMebibytes(await session.processes());
  });

/** A workload on a notebook that is already open. `sample` is told how many samples there have been, its own included. */
export function onOpenNotebook(
  notebook: { sources: string[]; willRun: boolean },
  sample: (
    session: Session,
    count: number,
    saved: (isRight: (cells: SavedCell[]) => boolean) => Promise<number>,
  ) => Promise<number>,
): Workload {
  return (product) => async (environment, cleanUp) => {
    const root = environment.newFolder();
    writeNotebook(join(root, NOTEBOOK), notebook.sources);
    const session = cleanUp.use(await product.start(environment, root));
    await session.open(notebook);
    let count = 0;
    return async () => {
      const start = performance.now();
      return await sample(session, ++count, (isRight) => savedAt(product, root, isRight)) - start;
    };
  };
}

function runCell(source: string, output: string, inReply: RegExp): Workload {
  return onOpenNotebook({ sources: [source], willRun: true }, async (session, count, saved) => {
    const reply = await session.runCell(0);
    const end = await saved(([cell]) => cell?.executionCount === count && cell.output === output);
    assert.match(reply, inReply);
    return end;
  });
}

export const runTrivialCell: Workload = runCell("1234 * 5678", "7006652", /7006652/);

export const printLines: Workload = runCell(
  `for i in range(${PRINTED_LINES}):\n    print(i)`,
  Array.from({ length: PRINTED_LINES }, (_, line) => `${line}\n`).join(""),
  new RegExp(`${PRINTED_LINES - 1}`),
);

export const editCell: Workload = onOpenNotebook(
  { sources: ordinaryCells(20), willRun: false },
  async (session, count, saved) => {
    const source = `edits = ${count}`;
    await session.editCell(10, source);
    return saved((cells) => cells[10]?.source === source);
  },
);

const LONG_NOTEBOOK = ordinaryCells(500);

export const readCells: Workload = onOpenNotebook({ sources: LONG_NOTEBOOK, willRun: false }, async (session) => {
  const text = await session.readAll();
  const end = performance.now();
  assert.deepEqual(LONG_NOTEBOOK.filter((source) => !text.includes(source)), []);
  return end;
});
