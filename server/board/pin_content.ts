/** Turns a cell, or one of its outputs, into the part of a note that a refresh replaces. */
import { Failure } from "../common/failure.ts";
import { versionOf } from "../files/version.ts";
import type { Cell } from "../common/notebook/cell.ts";
import { fingerprint } from "../common/notebook/fingerprint.ts";
import { type CellContent, joinText, type MimeBundle, type Output } from "../common/notebook/format.ts";
import { mergeStreams } from "../common/notebook/merge_streams.ts";
import { clipWithNote, fairShare } from "../common/outputs/budget.ts";
import { oneLine } from "../common/outputs/clip.ts";
import { figureFile } from "../common/outputs/figure_file.ts";
import { bundleOf, figureOf, SVG } from "../common/outputs/mime.ts";
import { countOf } from "../common/quantities.ts";
import { maskOutputs } from "../common/secrets/outputs.ts";
import { NAMED_PATH } from "../common/named_path.ts";
import { withoutRandomIds } from "../verify/noise.ts";
import { ASSETS } from "./folder.ts";
import type { CellSource } from "../common/board/types.ts";

const [START, END] = ["<!-- pinned cell -->", "<!-- end of pinned cell -->"];
const TEXT_LIMIT = 20_000;
const MOST_OUTPUTS = 20;
const PYTHON_WARNING = /^.*:\d+: \w*Warning: /;
/** What a plotting call returns, such as `<Axes: >`, `[<matplotlib.lines.Line2D at 0x7f…>]` or `Text(0.5, 1.0, 'A')`. */
const PLOT_HANDLE =
  /^(?:array\()?\[*(?:<(?:Axes|matplotlib\.|mpl_toolkits\.|seaborn\.|\w+Container object)|Text\(-?\d)/;
const ADDRESS = / at 0x[\da-f]{6,16}>/gi;
const DATA_URI = /data:(image\/[\w+]+);base64,([A-Za-z\d+/]+=*)/g;

/**
 * The outputs that a pin shows. A pin of a cell without any shows its source. A stream is one output, since each run
 * cuts it into other chunks. Warnings beside a figure or a value are not what was meant, and come only on some runs.
 */
export function pinnedOutputs(cell: Pick<Cell, "outputs">, output?: number): readonly Output[] {
  const outputs = mergeStreams(cell.outputs);
  if (output !== undefined) return outputs.slice(output, output + 1);
  if (!outputs.some((one) => "data" in one)) return outputs;
  const hasFigure = outputs.some((one) => figureOf(bundleOf(one)));
  return outputs.filter((one) => !isWarning(one) && !(hasFigure && isPlotHandle(one)));
}

function isWarning(output: Output): boolean {
  return output.output_type === "stream" && output.name === "stderr" && PYTHON_WARNING.test(joinText(output.text));
}

function isPlotHandle(output: Output): boolean {
  const bundle = bundleOf(output);
  return Object.keys(bundle).join() === "text/plain" && PLOT_HANDLE.test(joinText(bundle["text/plain"]));
}

/** Each run gives objects other addresses, and the elements of a styled table or an SVG other ids. */
function withoutChance(bundle: MimeBundle): MimeBundle {
  return Object.fromEntries(
    Object.entries(bundle).map(([mime, value]) => {
      if (mime === "text/plain") return [mime, joinText(value).replace(ADDRESS, ">")];
      return [mime, mime === "text/html" || mime === SVG ? withoutRandomIds(joinText(value)) : value];
    }),
  );
}

/** The same after a run that gives the same results. */
export function fingerprintOf(outputs: readonly Output[]): string {
  return fingerprint(
    outputs.map((output) =>
      output.output_type === "stream"
        ? { ...output, text: joinText(output.text) }
        : { ...output, data: withoutChance(bundleOf(output)), execution_count: null, metadata: null }
    ),
  );
}

/** A heading or comment at the cell's start, or else the last statement, which is what made the output. */
export function titleFor({ id, source, outputs }: Cell): string {
  const statements = outputs.length === 0 || /^\s*#/.test(source) ? [] : source.match(/^[\p{L}_].*/gmu) ?? [];
  const last = statements.findLast((line) => !/\.(?:show|tight_layout)\(\)/.test(line));
  return oneLine(last ?? /[^\s#].*/.exec(source)?.[0] ?? `Cell ${id}`, 60);
}

/** Markdown for each thing that is pinned, with figures as data: URIs. `render` gives that of one cell. */
export async function renderCell(
  cell: Cell,
  output: number | undefined,
  render: (content: CellContent) => Promise<string>,
): Promise<string[]> {
  // All are masked together, since a secret may lie across several.
  const outputs = pinnedOutputs({ outputs: await maskOutputs(mergeStreams(cell.outputs)) }, output);
  if (output !== undefined && outputs.length === 0) {
    const { length } = mergeStreams(cell.outputs);
    const advice = length === 0 ? ". Run it" : ", numbered from 0. Give one of those";
    throw new Failure("not_found", `Cell ${cell.id} has ${countOf(length, "output")}${advice}, or leave output out.`);
  }
  const { type, source, metadata, attachments, executionCount } = cell;
  const bare = { type, source, metadata, attachments, executionCount, outputs: [] };
  if (outputs.length === 0) return [await render(bare)];
  const blocks = await Promise.all(
    outputs.slice(0, MOST_OUTPUTS).map((one) => render({ ...bare, source: "", outputs: [one] })),
  );
  const rest = outputs.length - MOST_OUTPUTS;
  return rest > 0 ? [...blocks, `*The notebook has ${countOf(rest, "more output")}.*`] : blocks;
}

/** JupyterLab's form of a link to a cell, from the notes' folder. It can name only a cell that has a stored id. */
export function linkTo({ notebook, cellId, index }: CellSource): string {
  const label = notebook.replace(/[\\[\]*_`<>$]/g, "\\$&");
  if (NAMED_PATH.test(notebook) || /^(?:[/\\]|\w:)/.test(notebook)) return `From ${label}`;
  const encoded = (text: string): string =>
    encodeURIComponent(text).replace(/[()]/g, (bracket) => bracket === "(" ? "%28" : "%29");
  const fragment = index === undefined ? `#cell-id=${encoded(cellId)}` : "";
  return `From [${label}](../../${notebook.split("/").map(encoded).join("/")}${fragment})`;
}

/** The pinned part of a note. Each figure is given to `keep`, under a key that follows the note's id and its content. */
export function pinnedPart(
  blocks: readonly string[],
  noteId: string,
  source: CellSource,
  keep: (key: string, bytes: Uint8Array) => void,
): string {
  const asFile = (uri: string, mime: string, data: string): string => {
    try {
      const { bytes, extension } = figureFile({ mime, data });
      if (extension === ".bin") return uri;
      const name = `${noteId.replace(/[^\w-]/g, "")}-${versionOf(bytes).slice(0, 8)}${extension}`;
      keep(`${ASSETS}/${name}`, bytes);
      return `../assets/${name}`;
    } catch {
      return "";
    }
  };
  const texts = blocks.map((block) =>
    block.replace(DATA_URI, asFile).replace(/<!--(?= (?:end of )?pinned cell -->)/g, "<! --").trim()
  );
  const share = fairShare(texts.map(({ length }) => length), TEXT_LIMIT);
  const clipped = texts.filter(Boolean).map((text) => clipWithNote(text, share, () => "see the notebook"));
  return [START, ...clipped, linkTo(source), END].join("\n\n");
}

/** What the person wrote before and after the pinned part stays. */
export function withPinnedPart(body: string, part: string): string {
  const end = body.lastIndexOf(END);
  const start = body.lastIndexOf(START, end);
  if (start >= 0 && end > start) return body.slice(0, start) + part + body.slice(end + END.length);
  return `${[body.trimEnd(), part].filter(Boolean).join("\n\n")}\n`;
}
