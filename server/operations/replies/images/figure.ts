import { formatSize } from "../../../common/quantities.ts";
import { oneLine } from "../../../common/outputs/clip.ts";
import { figureFile } from "../../../common/outputs/figure_file.ts";
import { type ImageHeader, readImageHeader } from "../../../common/outputs/image_header.ts";
import type { Figure } from "../../../common/outputs/mime.ts";
import { MOST_SIDE } from "../../../pictures/painter.ts";
import { shrink } from "./shrink.ts";

export { figureFile };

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

/** The build sets svg.ts apart, and needs it to be imported in one place. */
export function loadRasteriser(): Promise<typeof import("./svg.ts")> {
  return import("./svg.ts");
}

async function drawSvg(bytes: Uint8Array, seconds: number): Promise<Uint8Array> {
  const { rasterise } = await loadRasteriser();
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
