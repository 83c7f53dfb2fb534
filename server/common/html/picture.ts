import { type DisplayOutput, joinText, type Output } from "../notebook/format.ts";
import { isRecord } from "../is_record.ts";
import { bundleOf, figureOf, isPlaceholder } from "../outputs/mime.ts";
import { figureUri } from "./images.ts";

export interface Picture {
  /** A data: URI. In an `<img>`, an SVG runs no script and fetches nothing. */
  uri: string;
  /** Empty if the output's text only names an object. */
  description: string;
  width?: number;
  height?: number;
}

/** An output's image, at the size that its metadata asks for. */
export function pictureOf(output: Output): Picture | undefined {
  const bundle = bundleOf(output);
  const figure = figureOf(bundle);
  const uri = figure && figureUri(figure);
  if (!uri) return undefined;
  const { metadata } = output as DisplayOutput;
  const settings = isRecord(metadata) ? metadata[figure.mime] : undefined;
  const [width, height] = ["width", "height"].map((side) =>
    isRecord(settings) && Number.isFinite(settings[side]) ? settings[side] as number : undefined
  );
  const plain = joinText(bundle["text/plain"]);
  return { uri, description: isPlaceholder(plain) ? "" : plain, width, height };
}
