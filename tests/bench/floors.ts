/** Costs that no product of this design can avoid. */
import { join } from "node:path";
import { type Environment, runToEnd } from "./environment.ts";
import type { Rounds, Row, Side } from "./measure.ts";
import { pssMebibytes } from "./processes.ts";
import { timed } from "./timing.ts";

interface Floors extends Rounds, Pick<Row, "unit"> {
  readonly sides: readonly Side[];
}

function program(name: string, command: (environment: Environment) => string[]): Side {
  return {
    name,
    prepare(environment) {
      const words = command(environment);
      return () => timed(() => runToEnd(environment, words));
    },
  };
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

/** Each program prints a line once it is ready, and ends when its input does. */
function idleMemory(name: string, commands: (environment: Environment) => string[][]): Side {
  return {
    name,
    prepare: (environment) => async () => {
      const children = commands(environment).map(([program, ...args]) =>
        new Deno.Command(program, { args, env: environment.env, clearEnv: true, stdin: "piped", stdout: "piped" })
          .spawn()
      );
      for (const { stdout } of children) await stdout.values().next();
      const size = pssMebibytes(children.map(({ pid }) => pid));
      await Promise.all(children.flatMap(({ stdin, status }) => [stdin.close(), status]));
      return size;
    },
  };
}

function denoCommand(environment: Environment, code: string): string[] {
  const script = join(environment.newFolder(), "floor.js");
  Deno.writeTextFileSync(script, code);
  return [environment.deno, "run", "-A", script];
}

const IMPORT_SHELL = "import IPython.core.interactiveshell";
const IDLE_DENO = "console.log(); await Deno.stdin.read(new Uint8Array(1));";

export const FLOORS: readonly Floors[] = [{
  unit: "ms",
  samples: 15,
  warmUps: 2,
  sides: [
    program("Start Deno on an empty script", (environment) => denoCommand(environment, "")),
    program("Start Python", ({ python }) => [python, "-c", "pass"]),
    // Leaving at once keeps Python's tidying up out of the figure.
    program(
      "Start Python and import IPython's shell",
      ({ python }) => [python, "-c", `${IMPORT_SHELL}, os; os._exit(0)`],
    ),
    save,
  ],
}, {
  unit: "MiB",
  samples: 3,
  warmUps: 0,
  sides: [
    idleMemory("Two idle Deno processes", (environment) => [1, 2].map(() => denoCommand(environment, IDLE_DENO))),
    idleMemory("Python with IPython's shell imported", ({ python }) => [
      [python, "-uc", `${IMPORT_SHELL}, sys; print(); sys.stdin.read()`],
    ]),
  ],
}];
