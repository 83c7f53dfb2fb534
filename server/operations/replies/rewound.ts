/** Words what a rewind, a discard or a resume did to the variables, and what checkpoints there are. */
import { joinLines } from "../../common/outputs/clip.ts";
import { abridge, countOf } from "../../common/quantities.ts";
import type { Checkpoint, CheckpointLimit, Moment, Rewound, WayBack } from "../../common/rewound.ts";
import { suggestCall } from "./reply.ts";

const MAX_NAMES = 20;
const MAX_LOST = 100;
const MAX_CHECKPOINTS = 12;

const list = (names: readonly string[]): string => abridge(names, MAX_NAMES, (name) => name.slice(0, 100));

function before({ kind, cellId, index, code }: Moment): string {
  if (cellId !== undefined) return `before cell ${index === undefined ? "" : `[${index}] `}id=${cellId}`;
  if (code !== undefined) return `before the scratch code ${JSON.stringify(joinLines(code, 50))}`;
  if (kind === "crash" || kind === "sleep") return `before the last kernel ${kind === "crash" ? "died" : "slept"}`;
  if (kind === "scratch") return "before scratch code";
  return kind === "rewind" ? "before a rewind" : "before a stale run";
}

function ago(time: string): string {
  const minutes = (Date.now() - Date.parse(time)) / 60_000;
  if (minutes < 1) return `${Math.round(minutes * 60)} s ago`;
  return minutes < 120 ? `${Math.round(minutes)} min ago` : `${Math.round(minutes / 60)} h ago`;
}

function losses({ lost, files }: Rewound): string[] {
  const named = abridge(
    lost,
    MAX_LOST,
    ({ name, reason, cell }) => `${name} (${reason}${cell ? `; cell [${cell.index}] id=${cell.id} makes it` : ""})`,
  );
  return [
    ...lost.length > 0 ? [`Not restored: ${named}.`] : [],
    ...files.length > 0 ? [`Files are not rewound. Written since: ${list(files)}.`] : [],
  ];
}

export function describeRewound(path: string, rewound: Rewound): string {
  const { to, restored, removed, lost, undo } = rewound;
  if (to.kind === "discarded") {
    const headline = lost.length > 0 ? "Discarded, except as follows." : "Discarded: the variables are as they were.";
    return [headline, ...losses(rewound)].join("\n");
  }
  return [
    [
      `Rewound to ${before(to)}.`,
      restored.length > 0 && `Restored: ${list(restored)}.`,
      removed.length > 0 && `Removed: ${list(removed)}.`,
      restored.length + removed.length + lost.length === 0 && "No variable had changed since.",
    ].filter(Boolean).join(" "),
    ...losses(rewound),
    ...undo === undefined ? [] : [`${suggestCall("rewind_kernel", { path, checkpoint: undo })} undoes this.`],
  ].join("\n");
}

export function describeResumed(resumed: Rewound): string {
  const { saved, restored } = resumed;
  const back = restored.length > 0 ? `Variables restored: ${list(restored)}.` : "Nothing came back.";
  return [`Resumed: the last kernel ${saved!.reason} (${ago(saved!.time)}). ${back}`, ...losses(resumed)].join("\n");
}

/** For saved variables that are loaded only on request. */
export function describeOffered(path: string, { id }: Checkpoint): string {
  return `${suggestCall("rewind_kernel", { path, checkpoint: id })} brings back its last kernel's variables.`;
}

/** For the undo of a run. */
export function describeWayBack(path: string, way: WayBack | undefined): string {
  if (!way) return "An undo does not restore variables. rewind_kernel does, where a checkpoint is kept.";
  const later = way.laterRuns > 0 ? `, and takes back ${countOf(way.laterRuns, "later run")} too` : "";
  const call = suggestCall("rewind_kernel", { path, checkpoint: way.checkpoint });
  return `An undo does not restore variables. ${call} does${later}.`;
}

const LIMITS: Record<CheckpointLimit, string> = {
  "none kept": "This kernel keeps no checkpoints: rewind and discard are off.",
  "no forks":
    "This kernel cannot fork: checkpoints leave out values that are slow to copy, and a crash loses the variables.",
};

export function describeCheckpoints(checkpoints: readonly Checkpoint[], limit?: CheckpointLimit): string[] {
  const shown = checkpoints.length > MAX_CHECKPOINTS
    ? [...checkpoints.slice(0, MAX_CHECKPOINTS - 1), checkpoints.at(-1)!]
    : checkpoints;
  const lines = shown.map((one) =>
    `  checkpoint ${one.id}: ${before(one)}, ${ago(one.time)}${one.lacks ? `, without ${list(one.lacks)}` : ""}`
  );
  const more = checkpoints.length - shown.length;
  if (more > 0) lines.splice(-1, 0, `  [… ${countOf(more, "other")}; responseFormat: "json" has all …]`);
  return limit ? [`  ${LIMITS[limit]}`, ...lines] : lines;
}
