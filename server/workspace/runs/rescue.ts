/** Keeps the results of a run that its notebook's file could not take. */
import { Failure } from "../../failure.ts";
import { dataPath } from "../../home.ts";
import { splitLines } from "../../notebook/format.ts";
import { encode } from "../../notebook/json_spans.ts";
import { keepDeleted } from "../history/retention.ts";
import type { OutputSaver } from "./output_saver.ts";
import type { Run, Step } from "./run.ts";

/** For a run that has ended, after the saver has tried. It never fails, since the reply has the outputs too. */
export async function rescueOutputs(run: Run, saver: OutputSaver): Promise<void> {
  const shown = run.steps.filter((step) => step.source !== undefined && (step.isOrphaned || isHeld(step, saver)));
  if (shown.length === 0) return;
  const cells = shown.map(({ source, collector }, index) => ({
    cell_type: "code",
    execution_count: collector.executionCount,
    id: `cell-${index}`,
    metadata: {},
    outputs: collector.outputs(),
    source: splitLines(source!),
  }));
  try {
    const text = JSON.stringify({ cells, metadata: {}, nbformat: 4, nbformat_minor: 5 }, null, 1);
    const path = dataPath("history", "deleted", await keepDeleted(encode(text), 0o600));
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

function isHeld(step: Step, saver: OutputSaver): boolean {
  return saver.failure !== undefined && saver.unsaved(step.cellId!) === step.collector;
}
