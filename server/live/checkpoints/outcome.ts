/** Puts what a kernel says of a restoration in the notebook's terms. */
import type { Notebook } from "../../common/notebook/notebook.ts";
import type { LostValue, Moment, Rewound } from "../../common/rewound.ts";
import { type Key, keyOf, kindOf } from "../../staleness/keys.ts";
import type { Restored } from "../../staleness/report.ts";
import type { Tracker } from "../../staleness/tracker.ts";

export function momentOf({ kind, cellId, code }: Moment, notebook: Notebook | undefined): Moment {
  const index = notebook?.indexOf(cellId ?? "") ?? -1;
  return { kind, cellId, code, index: index < 0 ? undefined : index };
}

/** `writerOf` gives the cell that had last changed a value. */
export function outcomeOf(
  { restored, removed, lost, files }: Restored,
  tracker: Tracker,
  notebook: Notebook | undefined,
  writerOf: (key: Key) => string | undefined,
): Omit<Rewound, "to"> {
  const cells = tracker.cells();
  const describe = ([key, reason]: [Key, string]): LostValue => {
    const writer = cells.findIndex(({ id }) => id === writerOf(key));
    const binder = cells.findLast(({ source }, at) =>
      (writer < 0 || at <= writer) && tracker.scanOf(source).binds.has(key)
    );
    const id = (binder ?? cells[writer])?.id;
    return {
      name: tracker.label(key),
      reason,
      cell: id === undefined ? undefined : { id, index: notebook!.indexOf(id) },
    };
  };
  const isShown = (key: Key): boolean => kindOf(key) !== "module" && !key.startsWith("setting import:");
  // Settings may share a name, as a log's level and its handlers do.
  const whole = new Set(restored.filter(isShown).map(tracker.label))
    .difference(new Set(Object.keys(lost).map(tracker.label)));
  return {
    restored: [...whole],
    removed,
    lost: Object.entries(lost).map(describe),
    files: [...new Set(files.map((path) => tracker.label(keyOf("file", path))))],
  };
}
