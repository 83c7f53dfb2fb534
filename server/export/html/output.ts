import { type DisplayOutput, joinText, type Output } from "../../common/notebook/format.ts";
import { isRecord } from "../../common/is_record.ts";
import { shownBundleOf } from "../../common/outputs/mime.ts";
import { renderOutput } from "../../common/outputs/render.ts";
import { fullTraceback } from "../../common/outputs/traceback.ts";
import { codeHtml } from "../../common/html/highlight.ts";
import { type CellContext, showBundle } from "../../common/html/markup.ts";
import { type Picture, pictureOf } from "../../common/html/picture.ts";
import { escapeHtml, terminalHtml } from "../../common/html/text.ts";

export async function outputHtml(output: Output, context: CellContext): Promise<string> {
  if (output?.output_type === "stream") {
    return terminalBlock(joinText(output.text), output.name === "stderr" ? "stderr" : "text");
  }
  if (output?.output_type === "error") return terminalBlock(fullTraceback(output), "error");
  if (!isRecord((output as DisplayOutput)?.data)) return note((await renderOutput(output)).text);
  const picture = pictureOf(output);
  if (picture) return pictureHtml(picture);
  const { form, text } = await showBundle(shownBundleOf(output), context);
  switch (form) {
    case "html":
      return text;
    case "plain":
      return terminalBlock(text, "text");
    case "note":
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
