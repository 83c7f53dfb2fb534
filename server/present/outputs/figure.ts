import { formatSize, oneLine } from "./clip.ts";
import { type ImageHeader, rasterFormatOf, readImageHeader } from "./image_header.ts";
import { type Figure, SVG } from "./mime.ts";
import { shrink } from "./shrink.ts";

/** Models scale anything larger down themselves, and some refuse it. */
export const MOST_SIDE = 1568;
export const MOST_BYTES = 1_000_000;
const MOST_SOURCE_PIXELS = 64_000_000;
const MOST_STORED_LENGTH = 64_000_000;
const MOST_SECONDS = 10;

export interface PreparedImage extends ImageHeader {
  base64: string;
}

/**
 * The figure as a PNG, JPEG, GIF or WebP within {@link MOST_SIDE} and {@link MOST_BYTES}. One that fits already is not
 * decoded. Throws an Error whose message is a short reason if the figure is broken, is too large to scale, or
 * takes longer than `seconds` to draw or scale.
 */
export async function prepareImage(figure: Figure, seconds: number = MOST_SECONDS): Promise<PreparedImage> {
  if (figure.data.length > MOST_STORED_LENGTH) {
    throw new Error(`the image is too large (${formatSize(figure.data.length)} stored)`);
  }
  const file = figureFile(figure);
  const raster = file.extension === ".svg" ? await drawSvg(file.bytes, seconds) : file.bytes;
  const bytes = await withinLimits(raster, seconds);
  return { ...readImageHeader(bytes), base64: bytes.toBase64() };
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

async function drawSvg(bytes: Uint8Array, seconds: number): Promise<Uint8Array> {
  const { rasterise } = await import("./svg.ts");
  return await rasterise(new TextDecoder().decode(bytes), MOST_SIDE, seconds).catch(failure("the SVG cannot be drawn"));
}

async function withinLimits(bytes: Uint8Array, seconds: number): Promise<Uint8Array> {
  const { mime, width, height } = readImageHeader(bytes);
  if (Math.max(width, height) <= MOST_SIDE && bytes.length <= MOST_BYTES && mime !== "image/bmp") return bytes;
  if (width * height > MOST_SOURCE_PIXELS) throw new Error(`the image is too large (${width} × ${height} px)`);
  return await shrink({ bytes, mime, mostSide: MOST_SIDE, mostBytes: MOST_BYTES }, seconds)
    .catch(failure("the image cannot be scaled"));
}

function failure(attempt: string): (cause: Error) => never {
  return (cause) => {
    throw new Error(`${attempt}: ${oneLine(cause.message, 120)}`, { cause });
  };
}
