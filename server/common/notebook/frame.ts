import type { Metadata } from "./format.ts";
import { OPEN_OBJECT, readJson, scan, spaceBefore, type Span } from "./json_spans.ts";
import { concat } from "../bytes.ts";
import { type Layout, marginOf, type MemberValue, type MemberWriter, serialise, setMembers } from "./json_splice.ts";

/** Everything in a notebook's file but the cells. */
export interface Frame {
  /** The top-level fields other than `cells`. */
  readonly fields: Readonly<Record<string, unknown>>;
  /** Up to the first cell, and from the end of the last. */
  readonly head: Uint8Array;
  readonly tail: Uint8Array;
  /** The whole file when it has no cells. */
  readonly empty: readonly Uint8Array[];
  /** What stands between two cells, and where something else stands before a cell, that, by the cell's id. */
  readonly separator: Uint8Array;
  readonly oddSeparators: ReadonlyMap<string, Uint8Array>;
  readonly cellLayout: Layout;
}

function fieldIn(file: Uint8Array, name: string): Span {
  return scan(file, file.indexOf(OPEN_OBJECT)).items.findLast(({ key }) => key === name)!;
}

function setMetadata(file: Uint8Array, values: Metadata): Uint8Array {
  const metadata: MemberWriter = (old, layout) =>
    old?.[0] === OPEN_OBJECT
      ? setMembers(old, values as Record<string, MemberValue>, layout)
      : serialise(values, layout);
  const step = marginOf(spaceBefore(file, fieldIn(file, "cells").keyStart)).replace(/[\r\n]/g, "");
  const start = file.indexOf(OPEN_OBJECT);
  return concat([file.subarray(0, start), setMembers(file.subarray(start), { metadata }, { margin: "", step })]);
}

/** Sets members of the notebook's metadata. All else keeps its bytes. */
export function withMetadata(frame: Frame, values: Metadata): Frame {
  const before = concat([frame.head, frame.tail]);
  const after = setMetadata(before, values);
  const cut = frame.head.length + fieldIn(after, "cells").start - fieldIn(before, "cells").start;
  const { start, end } = fieldIn(after, "metadata");
  return {
    ...frame,
    fields: { ...frame.fields, metadata: readJson(after, start, end) },
    head: after.subarray(0, cut),
    tail: after.subarray(cut),
    empty: [setMetadata(concat(frame.empty), values)],
  };
}
