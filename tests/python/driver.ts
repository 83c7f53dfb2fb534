/**
 * Makes one call to server/kernels/python and prints the outcome. It is a process of its own, so that each test has
 * its own NOTEBENCH_HOME, and so that two can race or one can be killed.
 */
import { asFailure } from "../../server/common/failure.ts";
import { choosePython } from "../../server/kernels/python/launch.ts";
import * as python from "../../server/kernels/python/mod.ts";

export interface Call {
  readonly action: keyof typeof actions;
  readonly request: python.PythonRequest;
  /** The cells to run, or the path to move to. */
  readonly args: string[];
}

export interface Outcome<T> {
  value: T;
  failure?: string;
  readonly progress: string[];
  /** Every program that was started. */
  readonly started: string[];
}

const outcome: Outcome<unknown> = { value: undefined, progress: [], started: [] };

async function run(request: python.PythonRequest, cells: string[]): Promise<string[]> {
  const kernel = await python.launchPython(request, (message) => outcome.progress.push(message));
  const printed = [];
  for (const code of cells) {
    let text = "";
    await kernel.execute(code, {
      storeHistory: true,
      allowStdin: false,
      onMessage: ({ content }) => text += content.text ?? content.evalue ?? "",
    });
    printed.push(text.trim());
  }
  await kernel.shutdown();
  return printed;
}

const actions = {
  run,
  async choose(request: python.PythonRequest) {
    const { program, interpreter } = await choosePython(request);
    return program ? `as written: ${program}` : interpreter?.executable ?? "managed";
  },
  known: python.knownPython,
  list: python.listKernels,
  remember: python.rememberKernel,
  move: (request: python.PythonRequest, [to]: string[]) => python.moveRememberedKernel(request.notebookPath, to),
  doctor: async (request: python.PythonRequest) => (await import("../../server/doors/cli/doctor.ts")).doctor(request),
};

export type Actions = typeof actions;

if (import.meta.main) {
  Deno.Command = class extends Deno.Command {
    constructor(program: string | URL, options?: Deno.CommandOptions) {
      super(program, options);
      outcome.started.push(String(program));
    }
  };
  const { action, request, args }: Call = await new Response(Deno.stdin.readable).json();
  try {
    outcome.value = await actions[action](request, args);
  } catch (error) {
    outcome.failure = String(asFailure(error));
  }
  console.log(JSON.stringify(outcome));
}
