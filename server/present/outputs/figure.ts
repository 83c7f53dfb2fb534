import { formatSize } from "./clip.ts";
import { type ImageHeader, rasterFormatOf, readImageHeader } from "./image_header.ts";
import { type Figure, SVG } from "./mime.ts";

/** Models scale anything larger down themselves, and some refuse it. */
export const MOST_SIDE = 1568;
export const MOST_BYTES = 1_000_000;
const MOST_SOURCE_PIXELS = 64_000_000;
const MOST_STORED_LENGTH = 64_000_000;
const JPEG_QUALITY = 0.85;

export interface PreparedImage extends ImageHeader {
  base64: string;
}

/**
 * The figure as a PNG, JPEG, GIF or WebP within {@link MOST_SIDE} and {@link MOST_BYTES}. One that fits already is not
 * decoded. Throws an Error whose message is a short reason if the figure is broken or too large to scale.
 */
export async function prepareImage(figure: Figure): Promise<PreparedImage> {
  if (figure.data.length > MOST_STORED_LENGTH) {
    throw new Error(`the image is too large (${formatSize(figure.data.length)} stored)`);
  }
  let { bytes, extension } = figureFile(figure);
  if (extension === ".svg") {
    const { rasterise } = await import("./svg.ts");
    bytes = await rasterise(new TextDecoder().decode(bytes), MOST_SIDE);
  }
  const header = readImageHeader(bytes);
  const fits = Math.max(header.width, header.height) <= MOST_SIDE && bytes.length <= MOST_BYTES;
  return fits && header.mime !== "image/bmp" ? { ...header, base64: bytes.toBase64() } : await shrink(bytes, header);
}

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

/** Scales with the runtime's own codecs: as PNG where that fits, else as JPEG, else smaller. */
async function shrink(bytes: Uint8Array, source: ImageHeader): Promise<PreparedImage> {
  if (source.width * source.height > MOST_SOURCE_PIXELS) {
    throw new Error(`the image is too large (${source.width} × ${source.height} px)`);
  }
  const original = await decode(bytes, source.mime);
  const types = source.mime === "image/jpeg" ? ["image/jpeg"] : ["image/png", "image/jpeg"];
  try {
    for (let scale = Math.min(1, MOST_SIDE / Math.max(original.width, original.height));; scale *= 0.7) {
      const [width, height] = [original.width, original.height].map((side) => Math.max(1, Math.round(side * scale)));
      const canvas = new OffscreenCanvas(width, height);
      canvas.getContext("bitmaprenderer")!.transferFromImageBitmap(
        await createImageBitmap(original, { resizeWidth: width, resizeHeight: height, resizeQuality: "high" }),
      );
      for (const type of types) {
        const encoded = await canvas.convertToBlob({ type, quality: JPEG_QUALITY });
        if (encoded.size <= MOST_BYTES) {
          return { mime: type, base64: (await encoded.bytes()).toBase64(), width, height };
        }
      }
    }
  } finally {
    original.close();
  }
}

async function decode(bytes: Uint8Array, type: string): Promise<ImageBitmap> {
  try {
    return await createImageBitmap(new Blob([bytes as Uint8Array<ArrayBuffer>], { type }));
  } catch (cause) {
    throw new Error("the image cannot be decoded", { cause });
  }
}
