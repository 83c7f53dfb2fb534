import { Failure } from "../../common/failure.ts";
import type { Rewound } from "../../common/rewound.ts";
import * as States from "../../history/saved_states.ts";
import { type Key, kindOf } from "../../staleness/keys.ts";
import type { Restored } from "../../staleness/report.ts";
import { momentOf, outcomeOf } from "./outcome.ts";
import type { Saved } from "./saved_variables.ts";
import { savableKernel, type Sleeper } from "./sleeper.ts";
import { matters } from "./state_record.ts";

/** Gives saved variables to the notebook's present kernel. */
export async function loadSaved(notebook: Sleeper, { record, time }: Saved): Promise<Rewound> {
  const { path, sync, slot, freshness } = notebook;
  const tracker = savableKernel(notebook);
  // Whatever goes wrong from here on, a crash included, is not tried again unasked.
  States.onlyOfferState(path);
  if (typeof record === "string") {
    throw new Failure("not_found", `The saved variables ${record}, and were not loaded.`);
  }
  if (!tracker) {
    throw new Failure(
      "kernel_unavailable",
      "The saved variables were not loaded, since this kernel is of another kind.",
    );
  }
  const wasUnused = slot.isUnused;
  slot.isUnused = false;
  tracker.kernel.takeSaved(record.values);
  const count = Math.max(0, ...sync.known?.cells.map(({ executionCount }) => executionCount ?? 0) ?? []);
  const loaded = await tracker.log.call((observer, kernel) =>
    observer.wake(kernel, States.stateFolderFor(path), count)
  );
  tracker.log.lastRestoration = loaded.number;
  const isLoaded = new Set([...loaded.restored, ...Object.keys(loaded.lost)]);
  const unread = record.saved.filter((key) => !isLoaded.has(key)).map((key) => [key, "its saved copy is damaged"]);
  const refused: Restored["lost"] = { ...Object.fromEntries(unread), ...loaded.lost };
  const undo = wasUnused ? undefined : tracker.log.timeline.add("rewind", { number: loaded.number }).id;
  freshness.origins.adopt(record.cells, sync.known);
  await tracker.noteRestoration();
  const lost = Object.entries({ ...refused, ...record.lost }).filter(([key]) => matters(key, record));
  // Another kernel may have the packages or the memory that this one lacks.
  if (!Object.keys(loaded.lost).some((key) => kindOf(key) === "variable" && !(key in record.lost))) {
    States.discardState(path);
  }
  const writerOf = (key: Key): string | undefined => record.values.get(key)?.by?.cellId;
  return {
    to: momentOf(record.moment, sync.known),
    saved: { time: time.toISOString(), reason: record.reason },
    ...outcomeOf({ ...loaded, lost: Object.fromEntries(lost) }, tracker, sync.known, writerOf),
    undo,
  };
}
