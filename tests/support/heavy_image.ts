import { Buffer } from "node:buffer";
import { crc32, deflateSync } from "node:zlib";

export function pngChunk(type: string, data: Buffer): Buffer {
  const chunk = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  chunk.writeUInt32BE(data.length);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
  return chunk;
}

/** An output with a black PNG, padded to about 0.9 MB of base64. `settings` is its metadata. */
export function heavyImage(width: number, height: number, settings?: object): object {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  const png = Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    pngChunk("IHDR", header),
    pngChunk("paDd", Buffer.alloc(675_000)),
    pngChunk("IDAT", deflateSync(Buffer.alloc((1 + Math.ceil(width / 8)) * height))),
    pngChunk("IEND", Buffer.alloc(0)),
  ]);
  const metadata = settings ? { "image/png": settings } : {};
  return { output_type: "display_data", data: { "image/png": png.toString("base64") }, metadata };
}
