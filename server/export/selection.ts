/** What of a notebook a report shows. The tags are those of Jupyter Book. */
import { type CellContent, joinText, type Output, stringOf, tagsOf } from "../common/notebook/format.ts";
import { mergeStreams } from "../common/notebook/merge_streams.ts";
import { bundleOf, figureOf } from "../common/outputs/mime.ts";
import { isPlotHandle } from "../common/outputs/plot_handle.ts";
import type { ExportedCell } from "./formats.ts";
import type { NoteOmission } from "./omissions.ts";

/** Python prints where a warning arose, and then that line of code. */
const WARNING = /^.*:\d+: (\w*Warning: .*\n?)((?:(?!.*:\d+: \w*Warning: ).*\n?)*)/gm;
const QUOTED_LINE = /^ {2}\S.*\n?(?![^]*^ {2}\S)/m;

/** A traceback and a warning quote code. Their messages stay. */
export function withoutCode(outputs: readonly Output[]): Output[] {
  const hasFigure = outputs.some((output) => figureOf(bundleOf(output)));
  return mergeStreams(outputs).filter((output) => !(hasFigure && isPlotHandle(output))).map((output) => {
    if (output?.output_type === "error") return { ...output, traceback: [] };
    if (output?.output_type !== "stream" || output.name !== "stderr") return output;
    const text = joinText(output.text).replace(WARNING, (_, first, rest) => first + rest.replace(QUOTED_LINE, ""));
    return { ...output, text };
  });
}

/** One cell for each, so that positions hold. What is removed is gone from it, and so cannot reach the file. */
export function selectCells(cells: readonly CellContent[], hideCode: boolean, omit: NoteOmission): ExportedCell[] {
  return cells.map((cell, index) => {
    const { type, metadata, attachments, executionCount } = cell;
    const tags = new Set(tagsOf(cell).map((tag) => tag.replace("_", "-")));
    const removes = (part: string): boolean => tags.has(`remove-${part}`) || tags.has("remove-cell");
    const folds = (part: string): boolean => tags.has(`hide-${part}`) || tags.has("hide-cell");
    const isCodeHidden = hideCode && type === "code";
    const source = isCodeHidden || removes("input") ? "" : cell.source;
    const outputs = cell.outputs.filter((output) =>
      !removes("output") && !(output?.output_type === "stream" && removes(stringOf(output.name)))
    );
    if ((source !== cell.source && !isCodeHidden) || outputs.length < cell.outputs.length) omit(index, "tagged");
    return {
      type,
      source,
      metadata,
      attachments,
      executionCount,
      outputs: isCodeHidden || removes("input") ? withoutCode(outputs) : outputs,
      foldsInput: folds("input"),
      foldsOutputs: folds("output"),
    };
  });
}
