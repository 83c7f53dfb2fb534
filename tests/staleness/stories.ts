/** Seeded stories: a notebook, and rounds of changes to its cells, files and kernel. */

export function seeded(seed) {
  let state = Math.imul(seed ^ Math.imul(seed, 0x9e3779b1) >>> 15, 0x85ebca6b) >>> 0;
  const below = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor(state / 2 ** 32 * limit);
  };
  return { below, pick: (items) => items[below(items.length)] };
}

/** Seeds take the kinds of statement in turn, and have few each, since one dependency would often cover another. */
function cellMaker(program, witnesses, random, seed) {
  const { below, pick } = random;
  const kinds = [2 * seed, 2 * seed + 1, ...Array.from({ length: 6 }, () => below(1_000))];
  const statement = () => {
    const all = program.statements(random);
    return all[pick(kinds) % all.length];
  };
  return () => {
    const [first, second, choice] = [statement(), statement(), below(8)];
    if (choice === 0) return pick(witnesses);
    if (choice === 1) return pick(program.disturbances(random));
    return choice > 3 || (first + second).includes("%%") ? first : `${first}\n${second}`;
  };
}

export function story(program, seed, roundCount) {
  const random = seeded(seed);
  const { below, pick } = random;
  // Each prints one value, so that a change which goes unnoticed has no other to hide behind.
  const witnesses = program.values.map((value) => `print(${value})`);
  const cellSource = cellMaker(program, witnesses, random, seed);
  const first = program.prologue.length;
  let count = 6 + below(6);
  const sources = [...program.prologue, ...Array.from({ length: count }, cellSource), ...witnesses];
  const change = () => {
    const [at, to, source, run] = [first + below(count), first + below(count), cellSource(), below(2) === 0];
    const [prologueAt, prologueSource] = program.editedPrologue(random);
    const file = pick(Object.entries(program.files(random)));
    const update = { op: "update", at, source, run };
    const chosen = pick([
      update,
      update,
      { op: "update", at: prologueAt, source: prologueSource, run },
      count > 14 ? update : { op: "insert", to, source, run },
      count > 4 ? { op: "delete", at } : update,
      { op: "move", at, to },
      { op: "run", at: below(2) ? at : below(first) },
      { op: "scratch", source },
      file ? { op: "write", file } : update,
    ]);
    count += Number(chosen.op === "insert") - Number(chosen.op === "delete");
    return chosen;
  };
  const files = program.files(random);
  const rounds = Array.from({ length: roundCount }, () => Array.from({ length: 1 + below(3) }, change));
  return { sources, files, rounds, dump: witnesses.join("\n") };
}

/** NOTEBENCH_SEEDS, such as `1-200`, gives another search. */
export function seeds(usual) {
  const [first, last = first] = (Deno.env.get("NOTEBENCH_SEEDS") ?? `1-${usual}`).split("-").map(Number);
  return Array.from({ length: last - first + 1 }, (_, at) => first + at);
}
