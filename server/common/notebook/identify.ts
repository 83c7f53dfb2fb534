/** Gives every cell of a file an id, whether or not the file has good ones. */
import { Cell } from "./cell.ts";
import { digest } from "./digest.ts";
import { pairUnchanged } from "./successors.ts";
import { commonEnds } from "./text_patch.ts";

export function isValidId(id: unknown): id is string {
  return typeof id === "string" && /^[\w-]{1,64}$/.test(id);
}

/**
 * A cell keeps a good stored id. One without keeps the handle it had in `previous`, if it is plainly the same cell.
 * The rest get handles made from all the sources, so an unchanged file gives the same ones in any process, and a
 * handle for one state of a file names nothing in another.
 */
export function identifyCells(parsed: readonly Cell[], previous: readonly Cell[]): Cell[] {
  const counts = new Map<unknown, number>();
  for (const { json } of parsed) counts.set(json.id, (counts.get(json.id) ?? 0) + 1);
  const ids = parsed.map(({ json: { id } }) => isValidId(id) && counts.get(id) === 1 ? id : undefined);

  if (ids.includes(undefined)) {
    const taken = new Set(ids);
    const claim = (index: number, id: unknown): void => {
      if (ids[index] !== undefined || !isValidId(id) || taken.has(id)) return;
      taken.add(ids[index] = id);
    };
    const free = previous.filter(({ id }) => !taken.has(id));
    matchUnchanged(parsed, ids, free, claim);
    matchEdited(parsed, ids, previous, claim);
    parsed.forEach(({ json }, index) => claim(index, json.id));
    const seed = ids.includes(undefined) ? digest(JSON.stringify(parsed.map(({ source }) => source)), 40) : "";
    parsed.forEach((_, index) => {
      for (let attempt = 0; ids[index] === undefined; attempt++) claim(index, digest(`${seed} ${index} ${attempt}`, 8));
    });
  }
  return parsed.map(({ bytes, json }, index) => new Cell(ids[index]!, bytes, json));
}

type Claim = (index: number, id: string) => void;
type Ids = readonly (string | undefined)[];

function matchUnchanged(parsed: readonly Cell[], ids: Ids, previous: readonly Cell[], claim: Claim): void {
  const open = new Map(parsed.flatMap((cell, index) => ids[index] === undefined ? [[cell, index]] : []));
  for (const [old, cell] of pairUnchanged(previous, [...open.keys()])) claim(open.get(cell)!, old.id);
}

/** Pairs off similar cells in a stretch that has the same neighbours and length as before. */
function matchEdited(parsed: readonly Cell[], ids: Ids, previous: readonly Cell[], claim: Claim): void {
  const oldIndexes = new Map<string | undefined, number>(previous.map(({ id }, index) => [id, index]));
  let [anchor, oldAnchor] = [-1, -1];
  for (let index = 0; index <= parsed.length; index++) {
    const oldIndex = index === parsed.length ? previous.length : oldIndexes.get(ids[index]);
    if (oldIndex === undefined) continue;
    for (let step = 1; oldIndex - oldAnchor === index - anchor && anchor + step < index; step++) {
      const old = previous[oldAnchor + step];
      if (isSimilar(old.source, parsed[anchor + step].source)) claim(anchor + step, old.id);
    }
    [anchor, oldAnchor] = [index, oldIndex];
  }
}

function isSimilar(a: string, b: string): boolean {
  const { prefix, suffix } = commonEnds(a, b);
  return (prefix + suffix) * 2 >= Math.max(a.length, b.length);
}
