/** Shows cells in full, a page at a time. */
import { safeCut } from "../../common/notebook/stream_text.ts";
import { clipWithNote } from "../../common/outputs/budget.ts";
import type { SeenOutputs } from "../../common/outputs/likeness.ts";
import { type OutputText, outputTexts } from "../../common/outputs/texts.ts";
import type { ShownCell } from "../../live/shown_cell.ts";
import { cellFacts, cellHeading } from "./cell_text.ts";
import { type Reply, suggestCall } from "./reply.ts";
import { addFigures, figuresIn, noteSeen } from "./step_outputs.ts";

/** The least that the outputs of one cell among many may take. */
const OUTPUT_SHARE = 3_000;
/** More than this are given as one text, or the JSON around them would outweigh them. */
const MAX_LISTED_OUTPUTS = 50;
const TAIL_PREVIEW = 2_000;
/** Figures cost a model more than text, so a page with more than this attaches them only when asked. */
const FEW_FIGURES = 4;

export interface PageRequest {
  readonly path: string;
  readonly cellIds?: string[];
  readonly to?: number;
  readonly includeOutputs?: boolean;
  readonly includeImages?: boolean;
  readonly offset?: number;
}

interface CellPart {
  readonly source: string;
  readonly outputs: readonly OutputText[];
  /** Where the next page takes up this cell. */
  readonly nextOffset?: number;
  readonly afterword?: string;
}

/** Gives the cells whose source it began to show. */
export async function presentPage(
  reply: Reply,
  cells: readonly ShownCell[],
  request: PageRequest,
  seen: SeenOutputs,
): Promise<ShownCell[]> {
  const { path, cellIds, to, includeOutputs = true, includeImages, offset } = request;
  // The call for the next page repeats the ids that are left.
  const reserved = JSON.stringify(cellIds ?? []).length;
  const room = (): number => reply.room - reserved;
  const share = Math.max(OUTPUT_SHARE, Math.floor(room() / (cells.length + 1)));
  const page: unknown[] = [];
  let figures = 0;
  let nextOffset: number | undefined;
  let done = 0;
  for (const shown of cells) {
    const { id, source } = shown.cell;
    const outputs = includeOutputs && shown.outputs.length > 0 ? await outputTexts(shown.outputs) : [];
    const isPaged = done === 0 && (cells.length === 1 || offset !== undefined || source.length > room() - share);
    const part = isPaged ? window(source, outputs, offset, room()) : abridged(path, shown, outputs, share);
    const text = format(shown, part, isPaged ? offset : undefined);
    const json = reply.format === "json" ? jsonOf(shown, part, includeOutputs) : undefined;
    if (done > 0 && reply.costOf(text, json) > room()) break;
    reply.addSource(text, json);
    page.push(json);
    const isWhole = outputs.length > 0 &&
      (isPaged ? !offset && part.nextOffset === undefined : part.outputs === outputs);
    const attached = figuresIn(isPaged ? part.outputs : outputs);
    addFigures(reply, id, attached, isWhole ? () => noteSeen(seen, shown, outputs) : undefined);
    figures += attached.length;
    if ((nextOffset = part.nextOffset) !== undefined) break;
    done++;
  }

  const rest = cellIds ? { cellIds: cells.slice(done).map(({ cell }) => cell.id) } : { from: cells[done]?.index, to };
  const next = done < cells.length
    ? { path, ...rest, offset: nextOffset, includeOutputs: request.includeOutputs, includeImages }
    : undefined;
  if (next) reply.add(`\nNext: ${suggestCall("read_notebook", next)}`);
  reply.includeImages = includeImages ?? (figures <= FEW_FIGURES || cellIds !== undefined || cells.length === 1);
  reply.json = { ...reply.json, cells: page, next };
  reply.card?.addRead(cells.slice(0, page.length));
  return cells.slice(offset ? 1 : 0, page.length);
}

function jsonOf(shown: ShownCell, { source, outputs }: CellPart, includeOutputs: boolean): unknown {
  const listed = outputs.length > MAX_LISTED_OUTPUTS
    ? [{ type: "mixed", text: outputs.map(({ text }) => text).join("") }]
    : outputs.map(({ type, text }) => ({ type, text }));
  return { ...cellFacts(shown), source, ...includeOutputs && shown.state && { outputs: listed } };
}

function format(shown: ShownCell, { source, outputs, afterword }: CellPart, offset?: number): string {
  const outputText = outputs.map(({ text }) => text).join("").replace(/\n$/, "");
  return `\n${cellHeading(shown)}${offset ? `, from offset ${offset}` : ""}` + (source ? `\n${source}` : "") +
    (outputs.length > 0 ? `\n--- output\n${outputText}` : "") + (afterword ? `\n${afterword}` : "");
}

function abridged(path: string, { cell }: ShownCell, outputs: OutputText[], limit: number): CellPart {
  const { id, source } = cell;
  const whole = outputs.map(({ text }) => text).join("");
  if (whole.length <= limit) return { source, outputs };
  const howToGet = (head: number): string =>
    `${suggestCall("read_notebook", { path, cellIds: [id], offset: source.length + head })} gives them`;
  return {
    source,
    outputs: [{ type: outputs.length === 1 ? outputs[0].type : "mixed", text: clipWithNote(whole, limit, howToGet) }],
  };
}

/** A stretch of the source and outputs, taken as one text. The first page also shows how that text ends. */
function window(source: string, outputs: OutputText[], offset: number | undefined, room: number): CellPart {
  const whole = source + outputs.map(({ text }) => text).join("");
  const start = safeCut(whole, offset ?? 0);
  const fits = whole.length - start <= room;
  const length = offset === undefined ? room - TAIL_PREVIEW : room;
  const lineEnd = whole.lastIndexOf("\n", start + length - 1) + 1;
  const stop = fits ? whole.length : lineEnd > start + length / 2 ? lineEnd : safeCut(whole, start + length);
  let position = source.length;
  const parts = outputs.flatMap((output) => {
    const at = position;
    position += output.text.length;
    if (position <= start || at >= stop) return [];
    const text = output.text.slice(Math.max(0, start - at), stop - at);
    return [{ type: output.type, text, figure: at >= start ? output.figure : undefined }];
  });
  const part = { source: source.slice(start, stop), outputs: parts };
  if (fits) return part;
  const more = `[… ${whole.length - stop} more characters omitted`;
  const ending = whole.slice(safeCut(whole, Math.max(stop, whole.length - TAIL_PREVIEW)));
  return {
    ...part,
    nextOffset: stop,
    afterword: offset === undefined ? `${more}, ending …]\n${ending}` : `${more} …]`,
  };
}
