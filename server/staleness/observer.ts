/** The calls that kernel/notebench_observer/ answers. Loaded on first use, since it carries that code as text. */
import admission from "../../kernel/notebench_observer/admission.py" with { type: "text" };
import audit from "../../kernel/notebench_observer/audit.py" with { type: "text" };
import background from "../../kernel/notebench_observer/background.py" with { type: "text" };
import buffers from "../../kernel/notebench_observer/buffers.py" with { type: "text" };
import changes from "../../kernel/notebench_observer/changes.py" with { type: "text" };
import checkpoints from "../../kernel/notebench_observer/checkpoints.py" with { type: "text" };
import discarding from "../../kernel/notebench_observer/discarding.py" with { type: "text" };
import files from "../../kernel/notebench_observer/files.py" with { type: "text" };
import fingerprints from "../../kernel/notebench_observer/fingerprints.py" with { type: "text" };
import holder from "../../kernel/notebench_observer/holder.py" with { type: "text" };
import installed from "../../kernel/notebench_observer/installed.py" with { type: "text" };
import interrupts from "../../kernel/notebench_observer/interrupts.py" with { type: "text" };
import libraryCalls from "../../kernel/notebench_observer/library_calls.py" with { type: "text" };
import libraryState from "../../kernel/notebench_observer/library_state.py" with { type: "text" };
import libraryValues from "../../kernel/notebench_observer/library_values.py" with { type: "text" };
import memory from "../../kernel/notebench_observer/memory.py" with { type: "text" };
import modules from "../../kernel/notebench_observer/modules.py" with { type: "text" };
import names from "../../kernel/notebench_observer/names.py" with { type: "text" };
import observer from "../../kernel/notebench_observer/observer.py" with { type: "text" };
import ownership from "../../kernel/notebench_observer/ownership.py" with { type: "text" };
import packing from "../../kernel/notebench_observer/packing.py" with { type: "text" };
import parcels from "../../kernel/notebench_observer/parcels.py" with { type: "text" };
import pickling from "../../kernel/notebench_observer/pickling.py" with { type: "text" };
import places from "../../kernel/notebench_observer/places.py" with { type: "text" };
import preloading from "../../kernel/notebench_observer/preloading.py" with { type: "text" };
import premises from "../../kernel/notebench_observer/premises.py" with { type: "text" };
import rebuilding from "../../kernel/notebench_observer/rebuilding.py" with { type: "text" };
import recycling from "../../kernel/notebench_observer/recycling.py" with { type: "text" };
import reports from "../../kernel/notebench_observer/reports.py" with { type: "text" };
import restoring from "../../kernel/notebench_observer/restoring.py" with { type: "text" };
import rewinding from "../../kernel/notebench_observer/rewinding.py" with { type: "text" };
import room from "../../kernel/notebench_observer/room.py" with { type: "text" };
import run from "../../kernel/notebench_observer/run.py" with { type: "text" };
import savedState from "../../kernel/notebench_observer/saved_state.py" with { type: "text" };
import settings from "../../kernel/notebench_observer/settings.py" with { type: "text" };
import statementSettings from "../../kernel/notebench_observer/statement_settings.py" with { type: "text" };
import surroundings from "../../kernel/notebench_observer/surroundings.py" with { type: "text" };
import syntax from "../../kernel/notebench_observer/syntax.py" with { type: "text" };
import taps from "../../kernel/notebench_observer/taps.py" with { type: "text" };
import traits from "../../kernel/notebench_observer/traits.py" with { type: "text" };
import unseenState from "../../kernel/notebench_observer/unseen_state.py" with { type: "text" };
import variables from "../../kernel/notebench_observer/variables.py" with { type: "text" };
import warden from "../../kernel/notebench_observer/warden.py" with { type: "text" };
import type { Kernel } from "../kernels/kernel.ts";
import { Probe } from "../kernels/probe.ts";
import type { Collected, Restored, Span, Started } from "./report.ts";

/** Each after those that it imports. */
export const probe = new Probe({
  traits,
  syntax,
  places,
  library_values: libraryValues,
  fingerprints,
  room,
  background,
  variables,
  files,
  settings,
  library_state: libraryState,
  library_calls: libraryCalls,
  installed,
  taps,
  modules,
  audit,
  memory,
  run,
  names,
  statement_settings: statementSettings,
  unseen_state: unseenState,
  changes,
  reports,
  rebuilding,
  buffers,
  pickling,
  interrupts,
  ownership,
  recycling,
  packing,
  parcels,
  saved_state: savedState,
  premises,
  preloading,
  surroundings,
  warden,
  holder,
  admission,
  checkpoints,
  restoring,
  observer,
  rewinding,
  discarding,
});

export interface Question {
  /** The number of the first report that is wanted. */
  readonly since: number;
  /** How many seconds the kernel may wait for one that is not finished. */
  readonly wait?: number;
  readonly files?: readonly string[];
  readonly listings?: readonly string[];
  /** Also looks at small variables that no code has touched, which a thread or a callback may have changed. */
  readonly sweeps?: boolean;
  /** Also lists the checkpoints. */
  readonly lists?: boolean;
}

/** Versions by key. */
export interface Preparation {
  /** Values to keep, though their names will be bound to others. */
  readonly hold: Readonly<Record<string, string>>;
  readonly variables: Readonly<Record<string, string>>;
  /** Values to take from checkpoints, each with the runs that began with it. */
  readonly recalls: Readonly<Record<string, readonly Span[]>>;
  readonly settings: Readonly<Record<string, string>>;
  /** Lets go of all that is held. */
  readonly releases: boolean;
}

/** If the kernel dies, and `rescueFolder` is then made, its variables are saved there. */
export function start(kernel: Kernel, rescueFolder: string): Promise<Started> {
  return probe.call(kernel, "observer.start", { rescue_folder: rescueFolder, host: Deno.pid });
}

export function collect(kernel: Kernel, question: Question): Promise<Collected> {
  return probe.call(kernel, "observer.collect", question);
}

/** The same as one of an execution's `user_expressions`, which saves a round trip. */
export function collectExpression(question: Question): string {
  return probe.expression("observer.collect", question);
}

/** Gives the number of the report on what has come back, if anything was to. */
export function prepare(kernel: Kernel, preparation: Preparation): Promise<number | null> {
  return probe.call(kernel, "observer.prepare", preparation);
}

/** The first number of the first of these runs that changed anything. */
export function latestChange(kernel: Kernel, runs: readonly Span[]): Promise<number | null> {
  return probe.call(kernel, "rewinding.latest_change", { runs });
}

/** Comes before code that is to be discarded. There is no copy of the variables that are `exposed`. */
export function protect(kernel: Kernel, source: string): Promise<{ exposed: string[] }> {
  return probe.call(kernel, "discarding.begin", { source });
}

/** Comes after it. `since` is the number of its report. */
export function putBack(kernel: Kernel): Promise<Restored & { since: number } | null> {
  return probe.call(kernel, "discarding.finish");
}

/** To before the run of this number. Null if no checkpoint has that. */
export function rewind(kernel: Kernel, number: number): Promise<Restored | null> {
  return probe.call(kernel, "rewinding.rewind", { number });
}

export function forgetCheckpoints(kernel: Kernel): Promise<void> {
  return probe.call(kernel, "rewinding.forget");
}

export function sleep(kernel: Kernel, folder: string): Promise<{ hasThreads: boolean }> {
  return probe.call(kernel, "rewinding.sleep", { folder });
}

/** Cells count on from `count`. */
export function wake(kernel: Kernel, folder: string, count: number): Promise<Restored> {
  return probe.call(kernel, "rewinding.wake", { folder, count });
}

/** For a kernel of which only this is to be known. The function that it gives names the files written so far. */
export async function watchWrites(kernel: Kernel): Promise<() => Promise<string[]>> {
  await probe.call(kernel, "observer.start", { only_writes: true });
  return () => probe.call(kernel, "observer.written_files");
}
