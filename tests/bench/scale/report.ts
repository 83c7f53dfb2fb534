/** The sweep's figures as Markdown: all of them, or a summary that is short enough for a manual. */
import { table } from "../report.ts";
import { type Figures, FLOOR } from "./doors.ts";

export const GROWTH_TARGET = 10;
/** The summary gives a row to a step that takes this long on some input. */
const NOTABLE_MS = 100;
/** HTTP is shown where it differs from stdio by this factor, and by enough time to matter. */
const DIFFERENCE = { factor: 2, ms: 50 };

export interface Column {
  readonly title: string;
  readonly tenth?: Figures;
  readonly full: Figures;
}

/** By door. */
export type Results = ReadonlyMap<string, readonly Column[]>;

function short(value: number): string {
  return value < 10 ? value.toFixed(1) : Math.round(value).toLocaleString("en");
}

function stepsOf(columns: readonly Column[]): string[] {
  return [...columns[0].full.keys()];
}

function growth(results: Results): string {
  const lines = [...results].flatMap(([door, columns]) =>
    columns.flatMap(({ title, tenth = new Map<string, number>(), full }) =>
      [...tenth].flatMap(([step, small]) => {
        const large = full.get(step)!;
        const line = [step, door, title, short(small), short(large), `${(large / small).toFixed(1)}x`];
        return large > small * GROWTH_TARGET ? [line] : [];
      })
    )
  );
  if (lines.length === 0) return "Nothing grew more than tenfold.";
  return table(["Grew more than tenfold", "Door", "Input", "A tenth", "Full", "Growth"], lines);
}

function wholeTable(door: string, columns: readonly Column[]): string {
  const lines = stepsOf(columns).map((step) => [
    step,
    ...columns.map(({ tenth, full }) =>
      [...tenth ? [tenth] : [], full].map((one) => short(one.get(step)!)).join(" / ")
    ),
  ]);
  return table([door, ...columns.map(({ title }) => title)], lines);
}

/** Full sizes only, with the quick steps in one row. */
function summaryTable(door: string, columns: readonly Column[]): string {
  const line = (name: string, steps: string[]): string[] => [
    name,
    ...columns.map(({ full }) => short(Math.max(...steps.map((step) => full.get(step)!)))),
  ];
  const steps = stepsOf(columns);
  const memory = steps.pop()!;
  const quick = steps.filter((step) => step !== FLOOR && columns.every(({ full }) => full.get(step)! < NOTABLE_MS));
  return table([door, ...columns.map(({ title }) => title)], [
    ...steps.filter((step) => !quick.includes(step)).map((step) => line(step, [step])),
    ...quick.length > 0 ? [line(`The slowest of ${quick.length} more`, quick)] : [],
    line(memory, [memory]),
  ]);
}

function httpBesideStdio(http: readonly Column[], stdio: readonly Column[]): string {
  const { factor, ms } = DIFFERENCE;
  const lines = http.flatMap(({ title, full }, at) =>
    [...full].filter(([step]) => step !== FLOOR).flatMap(([step, own]) => {
      const other = stdio[at].full.get(step) ?? own;
      const differs = Math.max(own / other, other / own) > factor && Math.abs(own - other) > ms;
      return differs ? [[step, title, short(other), short(own)]] : [];
    })
  );
  const verdict = `Over HTTP, each tool is within ${factor}x or ${ms} ms of its time over stdio`;
  return lines.length === 0 ? `${verdict}.` : `${verdict}, except:\n\n${table(["", "Input", "stdio", "http"], lines)}`;
}

export function report(results: Results, isFull: boolean): string[] {
  const stdio = results.get("stdio");
  const tables = [...results].map(([door, columns]) => {
    if (isFull) return wholeTable(door, columns);
    return door === "http" && stdio ? httpBesideStdio(columns, stdio) : summaryTable(door, columns);
  });
  return [growth(results), ...tables];
}
