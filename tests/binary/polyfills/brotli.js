/** Lets the bundle unpack its assets. */
import { Buffer } from "node:buffer";
import { brotliDecompressSync } from "node:zlib";

const RealDecompressionStream = DecompressionStream;

globalThis.DecompressionStream = function (format) {
  if (format !== "brotli") return new RealDecompressionStream(format);
  const chunks = [];
  return new TransformStream({
    transform: (chunk) => void chunks.push(chunk),
    flush: (controller) => controller.enqueue(new Uint8Array(brotliDecompressSync(Buffer.concat(chunks)))),
  });
};
