/** Merges JSON objects member by member, on their bytes, so that numbers and layout stay as they were written. */
import { decode } from "../bytes.ts";
import { areIdentical } from "../notebook/delta.ts";
import { OPEN_OBJECT, readJson } from "../notebook/json_spans.ts";
import { memberBytes, type MemberValue, type MemberWriter, setMembers } from "../notebook/json_splice.ts";

type Json = Uint8Array | undefined;

/** The version that is built on is `kept`. */
export type Three<Value> = { readonly base: Value; readonly kept: Value; readonly other: Value };

/** Hears of a member that the sides changed in different ways, with both values as JSON. The kept one stays. */
export type ClashListener = (path: readonly string[], kept?: string, other?: string) => void;

const valueOf = (json: Json): unknown => json && readJson(json);
const areSame = (a: Json, b: Json): boolean => areIdentical(valueOf(a), valueOf(b));
const isObject = (json: Json): boolean => json?.[0] === OPEN_OBJECT;

export const membersOf = (json: Json): Map<string, Uint8Array> => isObject(json) ? memberBytes(json!) : new Map();

function mergeTags({ base, kept, other }: Three<Json>): unknown[] {
  const [old, own, others] = [base, kept, other].map((json) => new Set([valueOf(json) ?? []].flat()));
  return [...own.union(others).difference(old.difference(own.intersection(others)))];
}

/** The members to set on the kept object, so that it also has the other's changes. */
export function mergeMembers(
  objects: Three<ReadonlyMap<string, Uint8Array>>,
  onClash: ClashListener,
  path: readonly string[] = [],
): Record<string, MemberValue> {
  const values: [string, MemberValue][] = [];
  for (const key of new Set([...objects.other.keys(), ...objects.base.keys()])) {
    const [base, kept, other] = [objects.base.get(key), objects.kept.get(key), objects.other.get(key)];
    if (areSame(other, base) || areSame(other, kept)) continue;
    if (isObject(kept) && isObject(other)) {
      const inner = { base: membersOf(base), kept: membersOf(kept), other: membersOf(other) };
      const members = mergeMembers(inner, onClash, [...path, key]);
      values.push([key, ((_old, layout) => setMembers(kept!, members, layout)) satisfies MemberWriter]);
    } else if (areSame(kept, base)) values.push([key, other]);
    else if ([...path, key].join() === "metadata,tags") values.push([key, mergeTags({ base, kept, other })]);
    else onClash([...path, key], kept && decode(kept), other && decode(other));
  }
  return Object.fromEntries(values);
}
