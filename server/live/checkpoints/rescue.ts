import { delay } from "../../common/delay.ts";
import type { Moment } from "../../common/rewound.ts";
import { attempt } from "../../files/lenient.ts";
import * as States from "../../history/saved_states.ts";
import type { Tracker } from "../../staleness/tracker.ts";
import { isRunning } from "../../system/processes.ts";
import type { CellRuns } from "../origins.ts";
import { prepareSeal } from "./sealing.ts";
import type { Sleeper } from "./sleeper.ts";

/** How long a fork that has outlived its kernel may take to show itself. */
const RESCUER_PATIENCE_MS = 2_000;
const RESCUE_POLL_MS = 10;

export interface Rescue {
  /** Whether the kernel has left a fork behind. */
  readonly hasRescuer: Promise<boolean>;
  /** Waits for what that saves, and seals it unless it `isVoid`. */
  finish(isVoid: () => boolean): Promise<void>;
}

/** For a kernel that has just died. Its newest fork saves what it had, once the folder is there. */
export function beginRescue(notebook: Sleeper, tracker: Tracker, runs: readonly CellRuns[]): Rescue | undefined {
  const { log } = tracker;
  const folder = log.rescueFolder;
  const running = log.timeline.marks.at(-1);
  const isAtWork = notebook.queue.runningStep !== undefined;
  const mayHaveVariables = log.state.values.size > 0 || log.awaited.size > Number(isAtWork);
  if (log.keeps !== "forks" || !mayHaveVariables || !attempt(() => States.makeStateFolder(folder))) return undefined;
  const reason = notebook.slot.lastExit ?? "died";
  const deadline = performance.now() + RESCUER_PATIENCE_MS;
  const writer = until(() => States.writerIn(folder) ?? (performance.now() > deadline ? 0 : undefined));
  const finish = async (isVoid: () => boolean): Promise<void> => {
    try {
      const pid = await writer;
      await until(() => !pid || !isRunning(pid) || States.isWritten(folder) || isVoid() || undefined);
      if (!States.isWritten(folder)) return;
      await log.absorbed();
      log.giveUp();
      const { seal } = await prepareSeal(folder, tracker, runs, reason);
      const { cellId, code } = isAtWork ? running ?? {} : {} as Moment;
      if (!isVoid()) seal(notebook.path, { kind: "crash", cellId, code });
    } catch (error) {
      console.error("Failed to save a dead kernel's variables:", error);
    } finally {
      States.removeFolder(folder);
    }
  };
  return { hasRescuer: writer.then(Boolean), finish };
}

async function until<Found>(look: () => Found | undefined): Promise<Found> {
  for (;; await delay(RESCUE_POLL_MS)) {
    const found = look();
    if (found !== undefined) return found;
  }
}
