/** `deno task bench --scale`: every tool and command, on small and large inputs and on a tenth of each large one. */
import { type Environment, runToEnd } from "../environment.ts";
import { startJupyter } from "../jupyter_mcp_server.ts";
import { panel } from "../panel_scale.ts";
import { quantile } from "../timing.ts";
import { cli, type Door, type Figures, http, stdio } from "./doors.ts";
import { type Input, INPUTS, SMALL } from "./inputs.ts";
import { type Column, GROWTH_TARGET, report } from "./report.ts";

const BY_NAME: Record<string, Door> = { stdio, http, cli, panel };
export const DOORS: readonly string[] = Object.keys(BY_NAME);

export const SAMPLES = 3;

export interface SweepOptions {
  readonly only: readonly string[];
  readonly doors: readonly string[];
  /** How many visits each figure is the median of. Each has a new host and a new root. */
  readonly samples?: number;
  readonly cpu: boolean;
  readonly full?: boolean;
}

function medians(visits: readonly Figures[]): Figures {
  return new Map(visits[0].keys().map((step) => [step, quantile(visits.map((one) => one.get(step)!), 0.5)]));
}

export async function sweep(environment: Environment, options: SweepOptions): Promise<string[]> {
  const { only, doors, samples = SAMPLES, cpu, full = false } = options;
  await using cleanUp = new AsyncDisposableStack();
  // Only for the tools that connect one. No notebook of the sweep is under its root.
  const jupyter = cleanUp.adopt(startJupyter(environment, environment.newFolder(), false), ({ stop }) => stop());
  await jupyter.listening;

  async function visit(door: string, input: Input, share: number): Promise<Figures> {
    const root = environment.newFolder();
    const cells = input.write(root, share);
    // Otherwise the first save's fsync would wait for the input, and for the last visit's files, to reach the disk.
    await runToEnd(environment, ["sync", "--file-system", root]);
    const figures = await BY_NAME[door]({ environment, root, cells, jupyter, cpu });
    Deno.removeSync(root, { recursive: true });
    return figures;
  }

  /** The sizes take turns, so that a change in the machine's load does not show as growth. */
  async function measure(door: string, input: Input): Promise<Column> {
    console.error(`Measuring: ${input.title}, through ${door}`);
    const [tenths, wholes]: Figures[][] = [[], []];
    for (let sample = 0; sample < samples; sample++) {
      if (input !== SMALL) tenths.push(await visit(door, input, 1 / GROWTH_TARGET));
      wholes.push(await visit(door, input, 1));
    }
    return { title: input.title, tenth: input === SMALL ? undefined : medians(tenths), full: medians(wholes) };
  }

  // Compiles the code and unpacks the kernel, as the first use after an installation does.
  await visit("stdio", SMALL, 1);
  const inputs = INPUTS.filter(({ key }) => only.includes(key));
  const results = new Map<string, Column[]>();
  for (const door of doors) results.set(door, await Array.fromAsync(inputs, (input) => measure(door, input)));
  return report(results, full);
}
