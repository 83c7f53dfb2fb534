/** Turns the folder that a kernel has written into a notebook's saved state. */
import type { Moment } from "../../common/rewound.ts";
import { secretsIn } from "../../common/secrets/mask.ts";
import * as States from "../../history/saved_states.ts";
import { kindOf } from "../../staleness/keys.ts";
import type { Tracker } from "../../staleness/tracker.ts";
import type { CellRuns, SavedCell } from "../origins.ts";
import { encodeRecord, matters, STATE_FORMAT } from "./state_record.ts";

/** Does the slow part, so that whether to `seal` can be decided in the instant that it is done. */
export async function prepareSeal(
  folder: string,
  tracker: Tracker,
  runs: readonly CellRuns[],
  reason: string,
): Promise<{ isWhole: boolean; seal(notebookPath: string, moment: Moment): void }> {
  const { number, parcels, lost } = await States.omitSecrets(folder);
  const values = tracker.kernel.values.allBefore(number);
  const cells: SavedCell[] = [];
  for (const { cellId, latest, traced, outputs } of runs) {
    const { source, trace, outcome } = latest.trace ? latest : traced ?? latest;
    if (!trace || (await secretsIn(source)).length > 0) continue;
    cells.push({ cellId, source, trace, hasFailed: outcome === "failed", outputs: latest.trace && outputs });
  }
  const secrets = Object.keys(lost).filter((key) => lost[key] === States.SECRET_REASON);
  const hidden = new Set(secrets.flatMap((key) => [values.get(key)?.version, values.get(key)?.digest]));
  const saved = parcels.flatMap(({ names }) => names).filter((key) => !(key in lost));
  const record = { format: STATE_FORMAT, reason, saved, lost, values, cells };
  return {
    isWhole: !Object.keys(lost).some((key) => kindOf(key) !== "setting" && matters(key, record)),
    seal: (notebookPath, moment) => {
      if (saved.length + Object.keys(lost).length === 0) return;
      const text = encodeRecord({ ...record, moment }, new Set([...hidden].filter(Boolean) as string[]));
      States.seal(folder, notebookPath, text, moment.kind === "crash");
      States.sweepStates();
    },
  };
}
