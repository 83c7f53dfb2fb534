import { percentDecoded } from "../percent_decoded.ts";
import type { CellContent } from "../notebook/format.ts";
import { isRecord } from "../is_record.ts";
import { figureFile } from "../outputs/figure_file.ts";
import { rasterFormatOf } from "../outputs/image_header.ts";
import { asSvgDocument, type Figure, figureOf, SVG } from "../outputs/mime.ts";

export interface AssetReader {
  /** Reads a file named relative to the notebook. The name comes from the notebook, so this has to confine it. */
  readAsset(relativePath: string): Promise<Uint8Array | undefined>;
}

/** Gives the data: URI for an image's address, or nothing if it is missing or on another host. */
export type ImageResolver = (address: string) => Promise<string | undefined>;

const SVG_START = /^\s*(?:<[?!][^]{0,2000}?)?<svg[\s>]/;

/** Finds images among the cell's attachments and beside the notebook. */
export function imageResolver(
  { attachments }: Pick<CellContent, "attachments">,
  { readAsset }: AssetReader,
): ImageResolver {
  return async (address) => {
    if (address.startsWith("attachment:")) {
      const name = address.slice("attachment:".length);
      const bundle = attachments[name] ?? attachments[percentDecoded(name)];
      const figure = isRecord(bundle) ? figureOf(bundle) : undefined;
      return figure && figureUri(figure);
    }
    const path = percentDecoded(address.replace(/[?#].*/s, ""));
    if (path === "" || /^(?:[a-z][\w+.-]*:|[/\\])/i.test(path)) return undefined;
    // A refused or unreadable image costs the export that image and no more.
    const bytes = await readAsset(path).catch(() => undefined);
    return bytes && imageUri(bytes);
  };
}

/** Nothing if the figure is not an image after all. */
export function figureUri(figure: Figure): string | undefined {
  try {
    const { bytes } = figureFile(figure);
    // Plain base64 is used as it stands, so that an export holds no second copy of each image.
    const stored = figure.data.trimEnd();
    return imageUri(bytes, stored.length === Math.ceil(bytes.length / 3) * 4 ? stored : undefined);
  } catch {
    return undefined;
  }
}

/** Goes by content, so that `![](.env)` cannot carry a private file out in an export. */
function imageUri(bytes: Uint8Array, base64?: string): string | undefined {
  const raster = rasterFormatOf(bytes);
  if (raster) return `data:${raster.mime};base64,${base64 ?? bytes.toBase64()}`;
  const text = new TextDecoder().decode(bytes);
  if (!SVG_START.test(text)) return undefined;
  return `data:${SVG};base64,${new TextEncoder().encode(asSvgDocument(text)).toBase64()}`;
}
