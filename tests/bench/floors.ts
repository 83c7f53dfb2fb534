/** Costs that no product of this design can avoid. */
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { join } from "node:path";
import { PROJECT } from "../../scripts/project.ts";
import { type Environment, runToEnd } from "./environment.ts";
import type { Rounds, Row, Side } from "./measure.ts";
import { pssMebibytes } from "./processes.ts";
import { connect } from "./product.ts";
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

function leastServer(name: string, role: string): Side {
  return {
    name,
    async prepare(environment, cleanUp) {
      const args = [...bundled(environment, join(import.meta.dirname!, "least_server.ts")).slice(1), role];
      const options = { command: environment.deno, args, env: environment.env, cwd: environment.newFolder() };
      const client = cleanUp.adopt(await connect(new StdioClientTransport(options)), (client) => client.close());
      return () => timed(() => client.call("save", {}));
    },
  };
}

export const LEAST_SERVERS = [
  leastServer("floor: an MCP server that only saves", "alone"),
  leastServer("floor: the same on the SDK, behind a pipe", "pipe"),
];

/** Each program prints a line once it is ready, and ends when its input does. */
function idleMemory(name: string, commands: (environment: Environment) => string[][]): Side {
  return {
    name,
    prepare(environment) {
      const programs = commands(environment);
      const options = { env: environment.env, clearEnv: true, stdin: "piped", stdout: "piped" } as const;
      return async () => {
        const children = programs.map(([program, ...args]) => new Deno.Command(program, { args, ...options }).spawn());
        for (const { stdout } of children) await stdout.values().next();
        const size = pssMebibytes(children.map(({ pid }) => pid));
        await Promise.all(children.flatMap(({ stdin, status }) => [stdin.close(), status]));
        return size;
      };
    },
  };
}

function denoCommand(environment: Environment, code: string): string[] {
  const script = join(environment.newFolder(), "floor.js");
  Deno.writeTextFileSync(script, code);
  return [environment.deno, "run", "-A", script];
}

/** The least that a host is: the MCP SDK's protocol layer, bundled like the product. */
function sdkCommand(environment: Environment, code: string): string[] {
  const entry = join(environment.newFolder(), "floor.js");
  const sdk = 'import { Protocol } from "@modelcontextprotocol/sdk/shared/protocol.js"; globalThis.kept = Protocol;';
  Deno.writeTextFileSync(entry, `import "node:path"; ${sdk} await new Promise((go) => setTimeout(go)); ${code}`);
  return bundled(environment, entry);
}

function bundled(environment: Environment, entry: string): string[] {
  const args = ["bundle", "--quiet", "--minify", "--config", join(PROJECT, "deno.json"), entry];
  const { stdout } = new Deno.Command(Deno.execPath(), { args, stderr: "inherit" }).outputSync();
  return denoCommand(environment, new TextDecoder().decode(stdout));
}

const RUN_CELL =
  "from IPython.core.interactiveshell import InteractiveShell as S; from traitlets.config import Config; " +
  "S.instance(config=Config(HistoryManager={'enabled': False})).run_cell('1 + 1;')";
/** What both of the product's processes have to do: start a program, use a socket, and wait. */
const IDLE_DENO = `await new Deno.Command("true").output();
await Deno.connect(Deno.listen({ hostname: "127.0.0.1", port: 0 }).addr);
console.log();
await Deno.stdin.read(new Uint8Array(1));
Deno.exit();`;

export const FLOORS: readonly Floors[] = [{
  unit: "ms",
  samples: 15,
  warmUps: 2,
  sides: [
    program("Start Deno on an empty script", (environment) => denoCommand(environment, "")),
    program("Start Deno and load the MCP SDK", (environment) => sdkCommand(environment, "")),
    // Leaving at once keeps Python's tidying up out of the figure.
    program(
      "Start Python and run a cell in bare IPython",
      ({ python }) => [python, "-c", `${RUN_CELL}; import os; os._exit(0)`],
    ),
    save,
  ],
}, {
  unit: "MiB",
  samples: 3,
  warmUps: 1,
  sides: [
    idleMemory("Two Denos, one with the MCP SDK, and bare IPython", (environment) => [
      denoCommand(environment, IDLE_DENO),
      sdkCommand(environment, IDLE_DENO),
      [environment.python, "-uc", `${RUN_CELL}; import sys; print(); sys.stdin.read()`],
    ]),
  ],
}];
