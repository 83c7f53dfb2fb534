/** Words what a notebook's source shows will break. */
import { oneLine } from "../../common/outputs/clip.ts";
import { packageFor } from "../../common/outputs/missing_module.ts";
import type { CellPlace, Preflight, Problem } from "../../common/problems.ts";

const MAX_CELLS = 12;
const MAX_IN_CELL = 6;

const place = ({ index }: CellPlace): string => `[${index}]`;

function describe(problem: Problem): string {
  if (problem.kind === "order") {
    const { cell, count, above } = problem;
    return `The stored outputs are not from one run from the top: ${place(cell)} has count=${count}, ` +
      `below ${place(above)} with count=${above.count}.`;
  }
  const name = oneLine(problem.name, 120);
  if (problem.kind === "file") {
    return `no file ${JSON.stringify(name)}${problem.nearby ? `, but there is ${JSON.stringify(problem.nearby)}` : ""}`;
  }
  if (problem.kind === "import") {
    const found = packageFor(name);
    return `${name} is not installed${found && !found.isGuess ? ` (package ${found.name})` : ""}`;
  }
  const { via, definedIn } = problem;
  return `${name}${via ? `, used by ${via}(),` : ""} is ` +
    (definedIn ? `only defined below, in ${place(definedIn)}` : "not defined");
}

export function describeProblems({ problems, python }: Preflight): string {
  const [disorder, faults] = [true, false].map((is) => problems.filter(({ kind }) => (kind === "order") === is));
  const byCell = [...Map.groupBy(faults, ({ cell }) => cell.index).values()];
  const lines = byCell.slice(0, MAX_CELLS).map((group) => {
    const more = group.length > MAX_IN_CELL ? [`${group.length - MAX_IN_CELL} more`] : [];
    return `- ${place(group[0].cell)} ${[...group.slice(0, MAX_IN_CELL).map(describe), ...more].join("; ")}`;
  });
  if (byCell.length > MAX_CELLS) lines.push(`- and more, in ${byCell.length - MAX_CELLS} cells further down`);
  const on = faults.some(({ kind }) => kind === "import") ? ` on ${python}` : "";
  const heading = lines.length > 0 ? [`A run from the top${on} will break:`] : [];
  return [...heading, ...lines, ...disorder.map(describe)].join("\n");
}
