/** Turns a cell, or one of its outputs, into the part of a note that a refresh replaces. */
import { Failure } from "../common/failure.ts";
import { versionOf } from "../files/version.ts";
import type { Cell } from "../common/notebook/cell.ts";
import type { CellContent } from "../common/notebook/format.ts";
import { mergeStreams } from "../common/notebook/merge_streams.ts";
import { clipWithNote, fairShare } from "../common/outputs/budget.ts";
import { oneLine } from "../common/outputs/clip.ts";
import { figureFile } from "../common/outputs/figure_file.ts";
import { withoutCellStyles } from "../common/outputs/styled_cells.ts";
import { countOf } from "../common/quantities.ts";
import { maskOutputs } from "../common/secrets/outputs.ts";
import { NAMED_PATH } from "../common/named_path.ts";
import { ASSETS } from "./folder.ts";
import { pinnedOutputs } from "./pin_outputs.ts";
import type { CellSource } from "../common/board/types.ts";

const TEXT_LIMIT = 20_000;
/** For the colours of tables, beside the text. It is enough for about a thousand cells. */
const STYLE_LIMIT = 80_000;
const MOST_OUTPUTS = 20;
const DATA_URI = /data:(image\/[\w+]+);base64,([A-Za-z\d+/]+=*)/g;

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

/** The Markdown that a pin shows. Each figure is given to `keep`, under a key that follows the note's id and its content. */
export function pinnedText(
  blocks: readonly string[],
  noteId: string,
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
  return withinLimits(texts.filter(Boolean)).join("\n\n");
}

/** Colours never cost a table its values. */
function withinLimits(texts: readonly string[]): string[] {
  const plains = texts.map(withoutCellStyles);
  const share = fairShare(plains.map(({ length }) => length), TEXT_LIMIT);
  let room = STYLE_LIMIT;
  return plains.map((plain, at) => {
    const styleLength = texts[at].length - plain.length;
    if (plain.length > share || styleLength > room) {
      const clipped = clipWithNote(plain, share, () => "see the notebook");
      return styleLength > 0 ? `${clipped}\n\n*This table is too large to keep its colours.*` : clipped;
    }
    room -= styleLength;
    return texts[at];
  });
}
