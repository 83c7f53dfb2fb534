import { rasterFormatOf } from "./image_header.ts";
import { type Figure, SVG } from "./mime.ts";

/** The figure's original bytes, with the extension that its content calls for. Throws if its base64 is broken. */
export function figureFile({ mime, data }: Figure): { bytes: Uint8Array; extension: string } {
  if (/^\s*</.test(data)) return { bytes: new TextEncoder().encode(data), extension: ".svg" };
  const bytes = decodeBase64(data);
  const namedExtension = mime === SVG ? ".svg" : `.${/^image\/([a-z]+)$/.exec(mime)?.[1] ?? "bin"}`;
  return { bytes, extension: rasterFormatOf(bytes)?.extension ?? namedExtension };
}

function decodeBase64(data: string): Uint8Array {
  try {
    return Uint8Array.fromBase64(data.replace(/^\s*data:[^,]{0,100},/, ""));
  } catch (cause) {
    throw new Error("the image's base64 is broken", { cause });
  }
}
