import { imageMeta } from "image-meta";

export interface ImageHeader {
  mime: string;
  width: number;
  height: number;
}

interface RasterFormat {
  mime: string;
  extension: string;
  signature: RegExp;
  /** Whether the file goes on to its end mark, judged without decoding it. */
  isWhole(bytes: Uint8Array): boolean;
}

const FORMATS: RasterFormat[] = [
  { mime: "image/png", extension: ".png", signature: /^\x89PNG\r\n/, isWhole: reachesPngEnd },
  { mime: "image/jpeg", extension: ".jpg", signature: /^\xff\xd8\xff/, isWhole: reachesJpegEnd },
  {
    mime: "image/gif",
    extension: ".gif",
    signature: /^GIF8[79]a/,
    isWhole: (bytes) => bytes.findLast((byte) => byte !== 0 && byte !== 0x0a) === 0x3b,
  },
  {
    mime: "image/webp",
    extension: ".webp",
    signature: /^RIFF.{4}WEBP/s,
    isWhole: (bytes) => viewOf(bytes).getUint32(4, true) + 8 <= bytes.length,
  },
  {
    mime: "image/bmp",
    extension: ".bmp",
    signature: /^BM.{4}\0{4}/s,
    isWhole: (bytes) => viewOf(bytes).getUint32(2, true) <= bytes.length,
  },
];

/** The format that the first bytes show, whatever type the image was stored under. */
export function rasterFormatOf(bytes: Uint8Array): RasterFormat | undefined {
  const start = String.fromCharCode(...bytes.subarray(0, 12));
  return FORMATS.find(({ signature }) => signature.test(start));
}

/** Throws if the bytes are not a whole image in a known format. */
export function readImageHeader(bytes: Uint8Array): ImageHeader {
  const format = rasterFormatOf(bytes);
  if (!format) throw new Error("the data is not a PNG, JPEG, GIF, WebP or BMP image");
  if (!format.isWhole(bytes)) throw new Error("the image is cut short or damaged");
  const { width, height } = sizeOf(bytes);
  if (!(width > 0 && height > 0)) throw new Error("the image's header is damaged");
  return { mime: format.mime, width, height };
}

function sizeOf(bytes: Uint8Array): { width: number; height: number } {
  try {
    return imageMeta(bytes);
  } catch {
    return { width: 0, height: 0 };
  }
}

function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** Each chunk is a length, a name, that much data and a checksum. */
function reachesPngEnd(bytes: Uint8Array): boolean {
  const view = viewOf(bytes);
  let hasPixels = false;
  for (let at = 8; at + 12 <= bytes.length; at += view.getUint32(at) + 12) {
    const name = String.fromCharCode(...bytes.subarray(at + 4, at + 8));
    if (name === "IEND") return hasPixels;
    hasPixels ||= name === "IDAT";
  }
  return false;
}

/** The end mark has to follow the last scan, because an embedded thumbnail has one too. */
function reachesJpegEnd(bytes: Uint8Array): boolean {
  const lastMarker = (code: number): number =>
    bytes.findLastIndex((byte, at) => byte === code && bytes[at - 1] === 0xff);
  const lastScan = lastMarker(0xda);
  return lastScan > 0 && lastMarker(0xd9) > lastScan;
}
