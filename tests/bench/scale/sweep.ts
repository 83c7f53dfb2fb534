/** `deno task bench --scale`: every tool and command, on small and large inputs and on a tenth of each large one. */
import type { Environment } from "../environment.ts";
import { startJupyter } from "../jupyter_mcp_server.ts";
import { panel } from "../panel_scale.ts";
import { figure, table } from "../report.ts";
import { cli, type Door, type Figures, http, stdio } from "./doors.ts";
import { type Input, INPUTS, SMALL } from "./inputs.ts";

const BY_NAME: Record<string, Door> = { stdio, http, cli, panel };
export const DOORS: readonly string[] = Object.keys(BY_NAME);

const GROWTH_TARGET = 10;

export interface SweepOptions {
  readonly only: readonly string[];
  readonly doors: readonly string[];
  readonly cpu: boolean;
}

interface Column {
  readonly input: Input;
  readonly tenth?: Figures;
  readonly full: Figures;
}

function doorTable(door: string, columns: readonly Column[]): string {
  const short = (value: number): string => value < 10 ? value.toFixed(1) : Math.round(value).toLocaleString("en");
  const lines = [...columns[0].full.keys()].map((step) => [
    step,
    ...columns.map(({ tenth, full }) =>
      [...tenth ? [tenth] : [], full].map((one) => short(one.get(step)!)).join(" / ")
    ),
  ]);
  return table([door, ...columns.map(({ input }) => input.title)], lines);
}

function overgrown(door: string, { input, tenth, full }: Column): string[][] {
  return [...tenth ?? []].filter(([step, small]) => full.get(step)! > small * GROWTH_TARGET).map(([step, small]) => {
    const large = full.get(step)!;
    return [step, door, input.title, figure(small), figure(large), `${(large / small).toFixed(1)}x`];
  });
}

export async function sweep(environment: Environment, { only, doors, cpu }: SweepOptions): Promise<string[]> {
  await using cleanUp = new AsyncDisposableStack();
  // Only for the tools that connect one. No notebook of the sweep is under its root.
  const jupyter = cleanUp.adopt(startJupyter(environment, environment.newFolder(), false), ({ stop }) => stop());
  await jupyter.listening;

  async function visit(door: string, input: Input, share: number): Promise<Figures> {
    const root = environment.newFolder();
    const cells = input.write(root, share);
    const figures = await BY_NAME[door]({ environment, root, cells, jupyter, cpu });
    Deno.removeSync(root, { recursive: true });
    return figures;
  }

  // Compiles the code and unpacks the kernel, as the first use after an installation does.
  await visit("stdio", SMALL, 1);
  const [tables, growth]: [string[], string[][]] = [[], []];
  for (const door of doors) {
    const columns: Column[] = [];
    for (const input of INPUTS.filter(({ key }) => only.includes(key))) {
      console.error(`Measuring: ${input.title}, through ${door}`);
      const tenth = input === SMALL ? undefined : await visit(door, input, 1 / GROWTH_TARGET);
      columns.push({ input, tenth, full: await visit(door, input, 1) });
    }
    tables.push(doorTable(door, columns));
    growth.push(...columns.flatMap((column) => overgrown(door, column)));
  }
  const verdict = growth.length === 0
    ? "Nothing grew more than tenfold."
    : table(["Grew more than tenfold", "Door", "Input", "A tenth", "Full", "Growth"], growth);
  return [verdict, ...tables];
}
