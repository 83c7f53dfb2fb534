/** Keeps the results of a run that its notebook's file could not take. */
import { Failure } from "../../common/failure.ts";
import type { CellChange } from "../../common/notebook/changes.ts";
import { concat } from "../../common/bytes.ts";
import type { Notebook } from "../../common/notebook/notebook.ts";
import { parseNotebook } from "../../common/notebook/parse.ts";
import type { History } from "../../history/history.ts";
import { deletedPath, keepDeleted } from "../../history/retention.ts";
import type { OutputSaver } from "./output_saver.ts";
import type { Run, Step } from "./run.ts";

/** For a run that has ended, after the saver has tried. It never fails, since the reply has the outputs too. */
export async function rescueOutputs(run: Run, saver: OutputSaver): Promise<void> {
  const ran = run.steps.filter(({ source }) => source !== undefined);
  const orphans = ran.filter((step) => step.isOrphaned);
  const { replacedIds } = run.executed;
  // Outputs that lost their code are kept with all the code that led to them.
  const kept = orphans.length > 0 ? ran : ran.filter((step) => isHeld(step, saver));
  const path = kept.length > 0 &&
    await keepAside(notebookOf(kept), saver.history).catch(() => {/* The same disk may be full. */});
  const rescue = path ? `The unsaved cells and their outputs are also kept, for 30 days, in ${path}` : undefined;
  const wasCutShort = replacedIds.size > 0 && run.steps.some(({ state }) => state === "queued");
  if (run.failure || (orphans.length === 0 && !wasCutShort)) return void (run.rescue = rescue);
  const ids = replacedIds.size > 0 ? [...replacedIds] : orphans.map(({ cellId }) => cellId);
  const which = ids.slice(0, 5).map((id) => `id=${id}`).join(", ") + (ids.length > 5 ? " and more" : "");
  const effects = [orphans.length > 0 && "the file lacks this run's outputs", wasCutShort && "the rest was not run"];
  run.failure = new Failure(
    "save_failed",
    `Another program took cells out of the notebook, or changed their code, during their run (${which}), so ` +
      `${effects.filter(Boolean).join(" and ")}. Read the notebook again; notebook_history can undo that change.` +
      (rescue ? `\n${rescue}` : ""),
    {
      forPerson: {
        en:
          "Another program changed cells while they ran, so the run was not saved whole. History can undo its change.",
        zh: "单元格运行期间被其他程序修改，本次运行未能完整保存。可在历史记录中撤销该修改。",
        quote: path || undefined,
      },
    },
  );
}

/** Keeps a notebook for as long as a deleted one, and gives its path. */
export async function keepAside(notebook: Notebook, history: History): Promise<string> {
  const path = deletedPath(await keepDeleted(concat(notebook.chunks()), 0o600));
  history.noteCopies([path]);
  return path;
}

function notebookOf(steps: readonly Step[]): Notebook {
  const empty = parseNotebook(new Uint8Array());
  const changes = steps.toReversed().map(({ source, collector }): CellChange => {
    const results = { execution_count: collector.executionCount, outputs: collector.outputs() };
    return { kind: "insert", cell: empty.revise(empty.newCell("code", source!), results), after: null };
  });
  return empty.apply(changes);
}

function isHeld(step: Step, saver: OutputSaver): boolean {
  return saver.failure !== undefined && saver.unsaved(step.cellId!) === step.collector;
}
