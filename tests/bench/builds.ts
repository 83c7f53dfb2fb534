/** `deno task bench --beside DIST`: this build and another take turns at notebench's side of each row. */
import { type Environment, makeEnvironment } from "./environment.ts";
import { measure, type Side } from "./measure.ts";
import { figure, table } from "./report.ts";
import { ROWS } from "./rows.ts";
import { quantile } from "./timing.ts";

/** Hosts of one build differ by a tenth, so the samples come from several. */
const HOSTS = 5;

export async function compareBuilds(
  environment: Environment,
  { only, beside, samples }: { only: string[]; beside?: string; samples?: number },
): Promise<string[]> {
  using elsewhere = await makeEnvironment(beside);
  const lines = [];
  for (const row of ROWS.filter(({ key }) => only.includes(key))) {
    console.error(`Measuring: ${row.title}`);
    const other: Side = { name: "other", prepare: (_, cleanUp) => row.own.prepare(elsewhere, cleanUp) };
    const runs = [];
    for (let host = 0; host < HOSTS; host++) {
      const sides = host % 2 === 0 ? [other, row.own] : [row.own, other];
      runs.push(await measure(environment, { ...row, samples: samples ?? row.samples }, sides));
    }
    const [theirs, ours] = [other, row.own].map((side) => quantile(runs.flatMap((run) => run.get(side)!), 0.5));
    lines.push([row.key, ...[theirs, ours].map((value) => `${figure(value)} ${row.unit}`), (ours / theirs).toFixed(2)]);
  }
  return [table(["Row", "The other build", "This build", "Ratio"], lines)];
}
