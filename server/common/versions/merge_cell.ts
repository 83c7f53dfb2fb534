/** Merges the versions of one cell. */
import { diffComm } from "node-diff3";
import { mergeLines } from "../merge_lines.ts";
import type { Cell } from "../notebook/cell.ts";
import { areIdentical } from "../notebook/delta.ts";
import { setMembers } from "../notebook/json_splice.ts";
import type { CellFields, Notebook } from "../notebook/notebook.ts";
import { oneLine } from "../outputs/clip.ts";
import { sameBytes } from "../bytes.ts";
import { CELL_INCIDENTALS, haveSameOutputs, RUN_RECORDS, without } from "./incidental.ts";
import { markConflict } from "./markers.ts";
import { membersOf, mergeMembers } from "./merge_members.ts";

const MERGED_APART = ["id", "cell_type", "source", "outputs", "execution_count", "attachments"];
const LONGEST_VALUE = 200;

/** A side that lacks a cell of the base has deleted it. */
export interface CellVersions {
  base?: Cell;
  ours?: Cell;
  theirs?: Cell;
}

export interface MergedCell {
  readonly cell: Cell;
  /** Each is a sentence without its subject, the cell. */
  readonly conflicts: readonly string[];
  /** It had outputs, and neither side's source is the merged one. */
  readonly isCleared?: boolean;
}

export function describeClash(path: readonly string[], ours?: string, theirs?: string): string {
  const show = (json?: string): string => json === undefined ? "nothing" : oneLine(json, LONGEST_VALUE);
  return `both sides set ${path.join(".")}: ours to ${show(ours)}, which it has now, and theirs to ${show(theirs)}`;
}

function mergeSource(base: string | undefined, ours: string, theirs: string): { source: string; overlaps: boolean } {
  if (ours === theirs || theirs === base) return { source: ours, overlaps: false };
  if (ours === base) return { source: theirs, overlaps: false };
  const [a, b] = [ours.split("\n"), theirs.split("\n")];
  // With no base, nothing tells a line that one side added from one that the other removed.
  const regions = base === undefined
    ? diffComm(a, b).map((part) => part.common ?? { a: part.buffer1, b: part.buffer2 })
    : mergeLines({ a, o: base.split("\n"), b }, (line) => line);
  const lines = regions.flatMap((region) => Array.isArray(region) ? region : markConflict(region.a, region.b));
  return { source: lines.join("\n"), overlaps: !regions.every(Array.isArray) };
}

function isEdited(base: Cell, cell: Cell): boolean {
  const authored = ({ type, source, attachments, metadata, tags }: Cell): unknown[] => [
    [type, source, attachments, tags],
    without(metadata, [...CELL_INCIDENTALS, "tags"]),
  ];
  return !areIdentical(authored(base), authored(cell));
}

/** How much a side's outputs have to say: new ones most, then a clearing, then a run that gave the same again. */
function newsIn(cell: Cell, base?: Cell): number {
  if (!haveSameOutputs(cell, base)) return cell.outputs.length > 0 ? 3 : 2;
  return cell.executionCount === (base?.executionCount ?? null) ? 0 : 1;
}

/** The fields that give a cell the results of `runner`, or none. */
function resultFields(type: string, runner?: Cell): CellFields {
  if (type !== "code") return { outputs: undefined, execution_count: undefined };
  const fields = runner?.fieldBytes();
  return { outputs: fields?.get("outputs") ?? [], execution_count: fields?.get("execution_count") ?? null };
}

function withRunRecords(notebook: Notebook, cell: Cell, runner?: Cell): Cell {
  const keys = RUN_RECORDS.filter((key) => !areIdentical(cell.metadata[key], runner?.metadata[key]));
  if (keys.length === 0) return cell;
  const records = membersOf(runner?.fieldBytes().get("metadata"));
  const values = Object.fromEntries(keys.map((key) => [key, records.get(key)]));
  const old = cell.fieldBytes().get("metadata");
  return old ? notebook.revise(cell, { metadata: (_old: unknown, layout) => setMembers(old, values, layout) }) : cell;
}

/** Of two files that were given one name, theirs gets another, which `onClash` hears. */
function mergeAttachments(versions: CellVersions, onClash: (name: string, theirName: string) => void): CellFields {
  const [old, own, others] = [versions.base, versions.ours, versions.theirs]
    .map((cell) => new Map(Object.entries(cell?.attachments ?? {})));
  const merged = new Map(own);
  for (const [name, file] of old) if (!others.has(name) && areIdentical(own.get(name), file)) merged.delete(name);
  for (const [name, file] of others) {
    if (areIdentical(file, old.get(name)) || areIdentical(file, own.get(name))) continue;
    let free = name;
    if (own.has(name) && !areIdentical(own.get(name), old.get(name))) {
      while (merged.has(free) || others.has(free)) free = `theirs-${free}`;
      onClash(name, free);
    }
    merged.set(free, file);
  }
  if (areIdentical([...merged], [...own])) return {};
  return { attachments: merged.size > 0 ? Object.fromEntries(merged) : undefined };
}

function mergeBoth(notebook: Notebook, base: Cell | undefined, ours: Cell, theirs: Cell): MergedCell {
  const conflicts: string[] = [];
  const { source, overlaps } = mergeSource(base?.source, ours.source, theirs.source);
  if (overlaps) conflicts.push("both sides changed the same lines");
  // A message scrolls away, so the cell shows these clashes too, under its text.
  const shown: string[] = [];
  const clash = (reason: string, own: string, other: string): void => {
    conflicts.push(reason);
    shown.push(...markConflict([own], [other]));
  };
  const link = (name: string): string => `![](attachment:${encodeURIComponent(name)})`;
  const attachments = mergeAttachments({ base, ours, theirs }, (name, theirName) => {
    const reason = `both sides attached ${JSON.stringify(name)}, and theirs is now ${JSON.stringify(theirName)}`;
    clash(reason, link(name), link(theirName));
  });

  const chosen = ours.type === base?.type ? theirs.type : ours.type;
  // A code cell cannot hold what a side has attached.
  const attacher = [ours, theirs].find((side) =>
    Object.keys(side.attachments).length > 0 && !areIdentical(side.attachments, base?.attachments)
  );
  const type = chosen === "code" && attacher ? attacher.type : chosen;
  if ([ours, theirs].some((side) => side.type !== type && side.type !== base?.type)) {
    const reason = `ours needs it as ${ours.type} and theirs as ${theirs.type}, and it is ${type} now`;
    clash(reason, `type: ${ours.type}`, `type: ${theirs.type}`);
  }

  const rest = (cell?: Cell): Map<string, Uint8Array> =>
    new Map([...cell?.fieldBytes() ?? []].filter(([key]) => !MERGED_APART.includes(key)));
  const fields = mergeMembers({ base: rest(base), kept: rest(ours), other: rest(theirs) }, (path, ...values) => {
    if (path[0] === "metadata" && CELL_INCIDENTALS.includes(path[1])) return;
    const [own, other] = values.map((json) => `${path.join(".")}: ${json ?? "nothing"}`);
    clash(describeClash(path, ...values), own, other);
  });
  const [runner] = [ours, theirs].filter((side) => side.source === source && side.type === type)
    .sort((a, b) => newsIn(b, base) - newsIn(a, base));
  const cell = notebook.revise(ours, {
    ...fields,
    ...attachments,
    source: [source, ...shown].join("\n"),
    ...type !== ours.type && { cell_type: type },
    ...runner !== ours && resultFields(type, runner),
    ...type === "code" && { attachments: undefined },
  });
  const isCleared = !runner && ours.outputs.length + theirs.outputs.length > 0;
  return { cell: type === "code" ? withRunRecords(notebook, cell, runner) : cell, conflicts, isCleared };
}

/** Undefined if the cell goes. `notebook` gives the layout of whatever has to be written anew. */
export function mergeCell(notebook: Notebook, { base, ours, theirs }: CellVersions): MergedCell | undefined {
  if (ours && theirs) {
    if (sameBytes(theirs.bytes, (base ?? ours).bytes)) return { cell: ours, conflicts: [] };
    if (base && sameBytes(ours.bytes, base.bytes)) return { cell: theirs, conflicts: [] };
    return mergeBoth(notebook, base, ours, theirs);
  }
  const cell = ours ?? theirs;
  if (!base) return cell && { cell, conflicts: [] };
  if (!cell || !isEdited(base, cell)) return undefined;
  const lines = cell.source.split("\n");
  const marked = ours ? markConflict(lines, [], "theirs") : markConflict([], lines, "ours");
  return {
    // Its outputs stay, since the only text in it is the one that made them.
    cell: notebook.revise(cell, { source: marked.join("\n") }),
    conflicts: [ours ? "ours changed it, and theirs deleted it" : "ours deleted it, and theirs changed it"],
  };
}
