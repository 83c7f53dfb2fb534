import { isRecord, listOf, recordOf } from "../../is_record.ts";
import { countOf } from "../../quantities.ts";
import { chartLine, dig, joinPresent, textOf } from "./describe.ts";

export function summarizeVega(spec: unknown, isLite: boolean): string {
  const parts = isLite ? liteViews(spec, {}) : vegaMarks(spec);
  const title = dig(spec, "title") ?? listOf(dig(spec, "layer")).map((layer) => dig(layer, "title")).find(Boolean);
  const tables = [
    ...[dig(spec, "data")].flat().map((data) => dig(data, "values")),
    ...Object.values(recordOf(dig(spec, "datasets"))),
  ];
  const rows = tables.reduce((sum: number, table) => sum + listOf(table).length, 0);
  const line = chartLine(isLite ? "Vega-Lite" : "Vega", title, parts, String);
  return joinPresent("; ", line, rows > 0 && countOf(rows, "row"));
}

/** Each mark with its encodings, through layers, concatenations and facets. */
function liteViews(spec: unknown, inherited: Record<string, unknown>): string[] {
  if (!isRecord(spec)) return [];
  const encoding = { ...inherited, ...recordOf(spec.encoding) };
  if (spec.mark === undefined) {
    const inner = [spec.layer, spec.hconcat, spec.vconcat, spec.concat, spec.spec].flat();
    return inner.flatMap((view) => liteViews(view, encoding));
  }
  const channels = Object.entries(encoding).map(([channel, definition]) => {
    const field = textOf(dig(definition, "field"));
    const operation = textOf(dig(definition, "aggregate")) || textOf(dig(definition, "timeUnit")) ||
      (dig(definition, "bin") ? "bin" : "");
    return operation ? `${channel}=${operation}(${field})` : field && `${channel}=${field}`;
  });
  return [joinPresent(" ", textOf(dig(spec.mark, "type") ?? spec.mark), ...channels)];
}

function vegaMarks(group: unknown): string[] {
  return listOf(dig(group, "marks")).flatMap((mark) =>
    dig(mark, "type") === "group" ? vegaMarks(mark) : [textOf(dig(mark, "type"))]
  );
}
