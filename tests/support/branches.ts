/** Generated notebooks, each with two branches of edits. Every line is unique, so an edit can be looked for. */
import * as fc from "fast-check";
import { code, notebook } from "./notebooks.ts";

const step = fc.record({
  kind: fc.constantFrom("edit", "edit", "append", "dropLine", "insert", "delete", "move", "run", "run", "tag"),
  at: fc.nat(50),
  to: fc.nat(50),
});

export const branchings = fc.record({
  sizes: fc.array(fc.integer({ min: 1, max: 6 }), { minLength: 1, maxLength: 10 }),
  hasIds: fc.boolean(),
  ours: fc.array(step, { maxLength: 5 }),
  theirs: fc.array(step, { maxLength: 5 }),
});

function branch(base, steps, side) {
  const cells = structuredClone(base);
  for (const [n, { kind, at, to }] of steps.entries()) {
    const [index, line] = [at % cells.length, `${side}_${n} = ${side}_made_${n}()`];
    const cell = cells[index];
    if (kind === "insert") cells.splice(at % (cells.length + 1), 0, { id: `${side}${n}`, lines: [line], tags: [] });
    else if (!cell) continue;
    else if (kind === "edit") cell.lines[to % cell.lines.length] = line;
    else if (kind === "append") cell.lines.push(line);
    else if (kind === "dropLine" && cell.lines.length > 1) cell.lines.splice(to % cell.lines.length, 1);
    else if (kind === "delete") cells.splice(index, 1);
    else if (kind === "move") cells.splice(to % cells.length, 0, ...cells.splice(index, 1));
    else if (kind === "tag") cell.tags.push(`${side}${n}`);
    if (cell && ["edit", "append", "dropLine", "run"].includes(kind)) cell.ranBy = side;
  }
  return cells;
}

/** A cell's output is its source, and who ran it. */
function fileOf(cells, hasIds) {
  const stored = cells.map(({ id, lines, tags, ranBy }) =>
    code(lines.join("\n"), {
      ...hasIds && { id },
      metadata: tags.length > 0 ? { tags } : {},
      ...ranBy && {
        execution_count: ranBy.length,
        outputs: [{ name: "stdout", output_type: "stream", text: [`${lines.join(";")} by ${ranBy}`] }],
      },
    })
  );
  return `${JSON.stringify(notebook(stored, { minor: hasIds ? 5 : 4 }), null, 1)}\n`;
}

/** The base, ours and theirs, as cells and as files. */
export function versionsOf({ sizes, hasIds, ours, theirs }) {
  const base = sizes.map((size, at) => ({
    id: `base${at}`,
    lines: Array.from({ length: size }, (_, line) => `value_${at}_${line} = step_${at}_${line}()`),
    tags: [],
    ranBy: "nobody yet",
  }));
  const cells = [base, branch(base, ours, "ours"), branch(base, theirs, "theirs")];
  return { cells, files: cells.map((one) => fileOf(one, hasIds)) };
}
