/** Folds the regular stretches of a long log, and keeps each line that stands out. */

/** A log of no more lines is shown whole, as a table of as many rows is. */
const SHORT_LOG = 60;
/** A form of line is regular once it comes this often. */
const REGULAR = 20;
const KEPT_AT_EACH_END = 3;
/** A shorter gap would save less than its note takes. */
const LEAST_GAP = 5;
/** Past these, folding and the search for outliers would hold up the reply. */
const MOST_CHARACTERS = 4_000_000;
const MOST_LINES_FOR_OUTLIERS = 20_000;
/** An outlier lies this many times the usual range beyond it. The usual range leaves out this share at each end. */
const OUTLIER = { distance: 3, share: 0.02 };

const NUMBER = /[-+]?\d+(?:\.\d+)?(?:e[-+]?\d+)?/g;
/** Padding, and what bars are drawn with. */
const FILLER = /[ =>.#\u2500-\u259f]+/g;

/** The lines, all of one form, that have a number far from those in its place on the others. */
function outliers(lines: readonly string[], positions: readonly number[]): number[] {
  const rows = positions.map((at) => lines[at].match(NUMBER)?.map(Number) ?? []);
  const margin = Math.ceil(rows.length * OUTLIER.share);
  return rows[0].flatMap((_, column) => {
    const sorted = Float64Array.from(rows, (row) => row[column]).sort();
    const [low, high] = [sorted[margin], sorted.at(-1 - margin)!];
    const reach = (high - low) * OUTLIER.distance;
    return positions.filter((_, row) => rows[row][column] < low - reach || rows[row][column] > high + reach);
  });
}

/** Lines have one form if they differ only in numbers. Of a regular form, the ends and the outliers stay. */
export function foldLog(text: string): string {
  if (text.length > MOST_CHARACTERS) return text;
  const lines = text.split("\n");
  if (lines.length - 1 <= SHORT_LOG) return text;
  const forms = text.replace(NUMBER, "0").replace(FILLER, "").split("\n");
  // What follows the last line end is no line.
  if (lines.at(-1) === "") forms.pop();
  const isFolded = new Uint8Array(lines.length);
  for (const positions of Map.groupBy(forms.keys(), (at) => forms[at]).values()) {
    if (positions.length < REGULAR) continue;
    for (const at of positions.slice(KEPT_AT_EACH_END, -KEPT_AT_EACH_END)) isFolded[at] = 1;
    if (lines.length > MOST_LINES_FOR_OUTLIERS) continue;
    for (const at of outliers(lines, positions)) isFolded[at] = 0;
  }

  const kept: string[] = [];
  for (let at = 0; at < lines.length;) {
    const gap = isFolded.indexOf(0, at) - at;
    if (gap < LEAST_GAP) kept.push(lines[at++]);
    else {
      kept.push(`[… ${gap} similar lines …]`);
      at += gap;
    }
  }
  return kept.join("\n");
}
