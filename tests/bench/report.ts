/** The results as Markdown tables. */
import type { Row, Samples, Side } from "./measure.ts";
import { quantile } from "./timing.ts";

export interface Result {
  readonly row: Row;
  readonly samples: Samples;
}

export function table(header: string[], lines: string[][]): string {
  const widths = header.map((title, column) => Math.max(title.length, ...lines.map((line) => line[column].length)));
  return [header, widths.map((width) => "-".repeat(width)), ...lines]
    .map((line) => `| ${line.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`).join("\n");
}

export function figure(value: number): string {
  const digits = value < 10 ? 2 : value < 100 ? 1 : 0;
  return value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

/** Rounded down, so that a ratio never reads as a target that it missed. */
function times(ratio: number): string {
  return `${(Math.floor(ratio * 10) / 10).toFixed(1)}x`;
}

export function ratioCell(ratio: number, target?: number): string {
  return target === undefined ? times(ratio) : `${times(ratio)}, ${target}x ${ratio >= target ? "met" : "missed"}`;
}

function median(values: number[]): number {
  return quantile(values, 0.5);
}

function label({ name, mode }: Side): string {
  return mode ? `${name} (${mode})` : name;
}

function comparisonLines({ row, samples }: Result): string[][] {
  const of = (side: Side): number => median(samples.get(side)!);
  return row.comparisons.map(({ sides, target }, index) => {
    const [best] = sides.toSorted((a, b) => of(a) - of(b));
    const ratio = of(best) / of(row.own);
    return [
      index === 0 ? row.title : "",
      `${figure(of(row.own))} ${row.unit}`,
      label(best),
      `${figure(of(best))} ${row.unit}`,
      times(ratio),
      `${target}x`,
      ratio >= target ? "met" : "missed",
    ];
  });
}

export function comparisonTable(results: readonly Result[]): string {
  return table(["", "notebench", "Compared with", "Theirs", "Ratio", "Target", ""], results.flatMap(comparisonLines));
}

function spread(values: number[], unit: string): string[] {
  const middleHalf = [0.25, 0.75].map((fraction) => figure(quantile(values, fraction))).join(" to ");
  return [`${figure(median(values))} ${unit}`, middleHalf, String(values.length)];
}

export function detailTable(results: readonly Result[]): string {
  const lines = results.flatMap(({ row, samples }) =>
    [...samples].map((
      [side, values],
      index,
    ) => [index === 0 ? row.title : "", label(side), ...spread(values, row.unit)])
  );
  return table(["", "Side", "Median", "Middle half", "Samples"], lines);
}

export function floorTable(floors: readonly { unit: string; samples: Samples }[]): string {
  const lines = floors.flatMap(({ unit, samples }) =>
    [...samples].map(([{ name }, values]) => [name, ...spread(values, unit)])
  );
  return table(["Floor", "Median", "Middle half", "Samples"], lines);
}
