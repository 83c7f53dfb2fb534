/** Keeps the results of a run that its notebook's file could not take. */
import { Failure } from "../../common/failure.ts";
import { dataPath } from "../../system/home.ts";
import type { CellChange } from "../../common/notebook/changes.ts";
import { concat } from "../../common/bytes.ts";
import { parseNotebook } from "../../common/notebook/parse.ts";
import { keepDeleted } from "../../history/retention.ts";
import type { OutputSaver } from "./output_saver.ts";
import type { Run, Step } from "./run.ts";

/** For a run that has ended, after the saver has tried. It never fails, since the reply has the outputs too. */
export async function rescueOutputs(run: Run, saver: OutputSaver): Promise<void> {
  const shown = run.steps.filter((step) => step.source !== undefined && (step.isOrphaned || isHeld(step, saver)));
  if (shown.length === 0) return;
  try {
    const path = dataPath("history", "deleted", await keepDeleted(notebookOf(shown), 0o600));
    run.rescue = `The unsaved cells and their outputs are also kept, for 30 days, in ${path}`;
  } catch {
    // The same disk may be full.
  }
  const orphans = shown.filter((step) => step.isOrphaned).map(({ cellId }) => `id=${cellId}`);
  if (orphans.length === 0) return;
  const which = `${orphans.slice(0, 5).join(", ")}${orphans.length > 5 ? " and more" : ""}`;
  run.failure ??= new Failure(
    "save_failed",
    `Another program took cells out of the notebook during their run (${which}), so the file lacks their outputs. ` +
      "Read the notebook again; notebook_history can undo that change.",
  );
}

function notebookOf(steps: readonly Step[]): Uint8Array {
  const empty = parseNotebook(new Uint8Array());
  const changes = steps.toReversed().map(({ source, collector }): CellChange => {
    const results = { execution_count: collector.executionCount, outputs: collector.outputs() };
    return { kind: "insert", cell: empty.revise(empty.newCell("code", source!), results), after: null };
  });
  return concat(empty.apply(changes).chunks());
}

function isHeld(step: Step, saver: OutputSaver): boolean {
  return saver.failure !== undefined && saver.unsaved(step.cellId!) === step.collector;
}
