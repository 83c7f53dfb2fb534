/** Costs that no product of this design can avoid. */
import { join } from "node:path";
import { type Environment, runToEnd } from "./environment.ts";
import type { Rounds, Side } from "./measure.ts";
import { timed } from "./timing.ts";

function program(name: string, command: (environment: Environment) => string[]): Side {
  return {
    name,
    prepare(environment) {
      const words = command(environment);
      return () => timed(() => runToEnd(environment, words));
    },
  };
}

function emptyScript(environment: Environment): string {
  const script = join(environment.newFolder(), "empty.js");
  Deno.writeTextFileSync(script, "");
  return script;
}

const save: Side = {
  name: "Write 1 KB, fsync and rename",
  prepare(environment) {
    const path = join(environment.newFolder(), "saved");
    return () =>
      timed(() => {
        using file = Deno.createSync(`${path}.tmp`);
        file.writeSync(new Uint8Array(1024));
        file.syncSync();
        Deno.renameSync(`${path}.tmp`, path);
      });
  },
};

export const FLOORS: readonly Side[] = [
  program("Start Deno on an empty script", (environment) => [environment.deno, "run", "-A", emptyScript(environment)]),
  program("Start Python", ({ python }) => [python, "-c", "pass"]),
  // Leaving at once keeps Python's tidying up out of the figure.
  program("Start Python and import IPython", ({ python }) => [python, "-c", "import IPython, os; os._exit(0)"]),
  save,
];

export const FLOOR_ROUNDS: Rounds = { samples: 15, warmUps: 2 };
