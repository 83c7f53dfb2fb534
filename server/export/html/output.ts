import { type DisplayOutput, joinText, type Output } from "../../common/notebook/format.ts";
import { isRecord } from "../../common/is_record.ts";
import { chartOf } from "../../common/outputs/charts/spec.ts";
import { bundleOf, shownBundleOf } from "../../common/outputs/mime.ts";
import { renderOutput } from "../../common/outputs/render.ts";
import { fullTraceback } from "../../common/outputs/traceback.ts";
import { codeHtml } from "../../common/html/highlight.ts";
import { figureUri } from "../../common/html/images.ts";
import { type CellContext, showBundle } from "../../common/html/markup.ts";
import { type Picture, pictureOf } from "../../common/html/picture.ts";
import { escapeHtml, terminalHtml } from "../../common/html/text.ts";
import type { RenderOptions } from "../formats.ts";
import { lossOf, type OmissionKind, omissionNote, onlyLoadsLibrary } from "../omissions.ts";
import type { Contents } from "./contents.ts";
import type { Frames } from "./frames.ts";

export interface OutputContext extends CellContext, Pick<RenderOptions, "pictures"> {
  readonly frames: Pick<Frames, "html">;
  readonly contents: Contents;
  omit(kind: OmissionKind, reason?: string): void;
}

const NO_FRAMES = { html: () => Promise.resolve(undefined) };

export async function outputHtml(output: Output, context: OutputContext): Promise<string> {
  const bundle = bundleOf(output);
  if (onlyLoadsLibrary(bundle)) return "";
  const still = (): Promise<string> => stillHtml(output, context);
  const leaving = (kind?: OmissionKind, reason?: string): string => {
    if (kind) context.omit(kind, reason);
    return kind ? note(omissionNote(kind, reason)) : "";
  };
  const picture = context.pictures.get(output);
  // The reader's browser would fail in the same way.
  if (picture && !picture.figure && picture.isChartAtFault) return await still() + leaving("chart", picture.failure);
  // A frame holds no other, so a chart inside a widget follows it. The rest also shows where scripts are off.
  let [inside, after] = ["", ""];
  const frame = await context.frames.html(bundle, async () => await still() + inside, async (inner, isLabel) => {
    const isChart = chartOf(bundleOf(inner)) !== undefined;
    const html = await outputHtml(inner, isChart ? context : { ...context, frames: NO_FRAMES });
    if (isChart) after += html;
    else if (!isLabel) inside += html;
    return isChart ? "" : html;
  });
  if (frame) return frame + after + leaving(lossOf(bundle, 1));
  if (pictureOf(output)) return await still();
  const loss = lossOf(bundle, 0);
  const html = await stillHtml(output, context, () => loss ?? context.omit("unknown"));
  return html + leaving(loss);
}

/** The output with no script. `onNote` is called if all that can be given is its name. */
async function stillHtml(output: Output, context: OutputContext, onNote?: () => void): Promise<string> {
  if (output?.output_type === "stream") {
    return terminalBlock(joinText(output.text), output.name === "stderr" ? "stderr" : "text");
  }
  if (output?.output_type === "error") return terminalBlock(fullTraceback(output), "error");
  const picture = pictureOf(output);
  if (picture) return pictureHtml(picture);
  const { form, text } = isRecord((output as DisplayOutput)?.data)
    ? await showBundle(shownBundleOf(output), context)
    : { form: "note", text: (await renderOutput(output)).text };
  const drawn = context.pictures.get(output);
  if (drawn?.figure) return pictureHtml({ uri: figureUri(drawn.figure)!, description: text, width: drawn.width });
  switch (form) {
    case "html":
      return text.startsWith('<div class="prose">') ? context.contents.collect(text) : text;
    case "plain":
      return terminalBlock(text, "text");
    case "note":
      onNote?.();
      return note(text);
    default:
      return `<div class="text">${codeHtml(text, form)}</div>`;
  }
}

function pictureHtml({ uri, description, width, height }: Picture): string {
  const size = `${width ? ` width="${width}"` : ""}${height ? ` height="${height}"` : ""}`;
  return `<img class="figure" alt="${escapeHtml(description || "Output")}"${size} src="${uri}">`;
}

function terminalBlock(text: string, kind: "text" | "stderr" | "error"): string {
  return text.trim() && `<div class="${kind}"><pre><samp>${terminalHtml(text)}</samp></pre></div>`;
}

function note(text: string): string {
  return `<p class="note">${escapeHtml(text)}</p>`;
}
