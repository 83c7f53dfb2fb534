/** `notebench doctor`: what notebench would run on, and what stands in its way. It installs nothing. */
import { join } from "node:path";
import { asFailure } from "../../common/failure.ts";
import { foldersUp, isFile, isFolder } from "../../files/lenient.ts";
import { dataPath, runtimeFolder } from "../../system/home.ts";
import { runningServers } from "../../kernels/remote/server/running_servers.ts";
import { readySupplement } from "../../kernels/python/built.ts";
import { projectEnvironments } from "../../kernels/python/environments.ts";
import { findMakings } from "../../kernels/python/install/managed.ts";
import { planSupply } from "../../kernels/python/install/supplement.ts";
import { type Interpreter, ipythonVersion } from "../../kernels/python/interpreter.ts";
import { choosePython } from "../../kernels/python/launch.ts";
import { interpreterIn } from "../../kernels/python/layout.ts";
import { listKernels } from "../../kernels/python/mod.ts";
import { normalizeEnv } from "../../kernels/python/platform.ts";
import { probe, tryIPython } from "../../kernels/python/probe.ts";
import type { Env } from "../../kernels/python/request.ts";
import { requireRecent } from "../../kernels/python/requirements.ts";
import { countOf } from "../../common/quantities.ts";

export interface DoctorOptions {
  readonly root: string;
  readonly python?: string;
  readonly env: Env;
}

interface Finding {
  /** Only a problem stops notebench from working, and makes the exit status 1. */
  readonly level: "ok" | "note" | "problem";
  readonly text: string;
}

const ok = (text: string): Finding => ({ level: "ok", text });
const note = (text: string): Finding => ({ level: "note", text });
const problem = (text: string): Finding => ({ level: "problem", text });

async function checkIPython(interpreter: Interpreter): Promise<Finding> {
  const version = ipythonVersion(interpreter);
  const supplement = readySupplement(interpreter)?.supplement;
  if (!version && !supplement) return note(`It has no IPython. ${planSupply(interpreter)}`);
  await tryIPython(interpreter, supplement);
  return ok(version ? `IPython ${version}` : `It has no IPython, so one is supplied from ${supplement}`);
}

async function* checkPython(options: DoctorOptions): AsyncGenerator<Finding> {
  const { root, env } = options;
  for (const prefix of projectEnvironments(options).filter((prefix) => !interpreterIn(prefix))) {
    yield note(`${prefix} is passed over, since it has no working interpreter. Make it again to use it.`);
  }
  const newNotebook = { notebookPath: join(root, ".ipynb"), metadata: {}, language: "python" };
  const choice = await choosePython({ ...options, ...newNotebook });
  if (!choice.interpreter) {
    const { uv, python } = await findMakings(env, root);
    yield note(
      `The first run will make an environment with IPython, matplotlib and pandas, because ${choice.reason}.\n` +
        `It will use ${uv ?? python} and needs a package index.`,
    );
    return;
  }
  const interpreter = await probe(choice.interpreter);
  yield ok(`Python ${interpreter.layout!.version} (${interpreter.executable})\nChosen because ${choice.reason}.`);
  requireRecent(interpreter);
  yield await checkIPython(interpreter);
}

async function* checkKernels(options: DoctorOptions): AsyncGenerator<Finding> {
  const kernels = await listKernels(options);
  if (kernels.length === 0) yield note("None found.");
  for (const { name, label, origin } of kernels) yield ok(`${name}: ${label} [${origin}]`);
}

async function* checkServers({ env }: DoctorOptions): AsyncGenerator<Finding> {
  const running = runningServers(env);
  if (running.length === 0) return yield ok("None is running here, and none is needed.");
  const live = await (await import("../../backends/jupyter/handshake.ts")).liveOnes(running);
  for (const server of running) {
    const { url, root, pid } = server;
    yield live.includes(server)
      ? ok(`${url} serves ${root}`)
      : note(`${url} does not answer, though its process ${pid} is there. Look at its terminal.`);
  }
}

/** Tries the nearest folder that exists, since notebench makes the rest when it needs them. */
function whyUnwritable(folder: string): string | undefined {
  const existing = foldersUp(folder).find((path) => isFolder(path) || isFile(path));
  try {
    Deno.removeSync(Deno.makeTempFileSync({ dir: existing, prefix: ".notebench-doctor-" }));
  } catch (error) {
    return (error as Error).message.replace(/: tmpfile.*/, "");
  }
}

function* checkFolders({ root }: DoctorOptions): Generator<Finding> {
  const rootFault = whyUnwritable(root);
  yield rootFault
    ? note(`The root ${root} is not writable, so notebooks there cannot be saved: ${rootFault}`)
    : ok(`The root ${root} is writable.`);
  for (const [purpose, find] of [["data", dataPath], ["runtime", runtimeFolder]] as const) {
    const folder = find();
    const fault = whyUnwritable(folder);
    const subject = `The ${purpose} folder ${folder}`;
    yield fault
      ? problem(`${subject} is not writable: ${fault}\nSet NOTEBENCH_HOME to a folder that is.`)
      : ok(`${subject} is writable.`);
  }
}

/** Prints the report for a new notebook in the root, and gives the exit status. */
export async function doctor(given: DoctorOptions): Promise<number> {
  const options = { ...given, env: normalizeEnv(given.env) };
  const checks = {
    "Python": checkPython,
    "Kernels and environments": checkKernels,
    "Jupyter Servers": checkServers,
    "Folders": checkFolders,
  };
  let problems = 0;
  const print = ({ level, text }: Finding): void => {
    if (level === "problem") problems++;
    console.log(`  ${level.padEnd(8)}${text.replaceAll("\n", `\n${" ".repeat(10)}`)}`);
  };
  for (const [title, check] of Object.entries(checks)) {
    console.log(title);
    try {
      for await (const finding of check(options)) print(finding);
    } catch (error) {
      print(problem(asFailure(error).message));
    }
    console.log();
  }
  console.log(problems === 0 ? "No problems found." : `${countOf(problems, "problem")} found.`);
  return problems === 0 ? 0 : 1;
}
