/** Whole jobs as scripted calls, and what they cost an agent. */
import { ensureVenv } from "../../../scripts/python_env.ts";
import { type Environment, runToEnd } from "../environment.ts";
import { notebenchCommand, startNotebench } from "../notebench.ts";
import { NOTEBOOK } from "../product.ts";
import { table } from "../report.ts";
import { exploration } from "./exploration.ts";
import { type Exchange, type Job, ScriptedAgent } from "./job.ts";
import { repair } from "./repair.ts";

export const JOBS: readonly Job[] = [repair, exploration];

export async function performJob(environment: Environment, job: Job): Promise<Exchange[]> {
  const root = environment.newFolder();
  const command = notebenchCommand(environment, "run", NOTEBOOK, "--python", environment.python);
  await job.prepare(root, () => runToEnd(environment, command, root));
  await using session = await startNotebench(environment, root);
  const agent = new ScriptedAgent(session, await session.parametersOf("edit_notebook"));
  await job.perform(agent);
  return agent.exchanges;
}

export async function jobsTable(environment: Environment): Promise<string> {
  const python = await ensureVenv("bench-jobs", ["ipython", "pandas", "matplotlib", "tqdm"]);
  const lines = await Array.fromAsync(JOBS, async (job) => {
    const replies = (await performJob({ ...environment, python }, job)).map(({ reply }) => reply);
    const text = replies.join("");
    const counts = [replies.length, text.length, text.match(/^Figure from \S+ \(image/gm)?.length ?? 0];
    return [job.title, ...counts.map((count) => count.toLocaleString("en"))];
  });
  return table(["Job", "Calls", "Characters read", "Images"], lines);
}
