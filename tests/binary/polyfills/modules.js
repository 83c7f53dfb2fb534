/** Lets the bundle unpack and import its packed modules. */
import { Buffer } from "node:buffer";
import { brotliDecompressSync } from "node:zlib";

const { Blob: RealBlob, DecompressionStream: RealDecompressionStream } = globalThis;

globalThis.DecompressionStream = function (format) {
  if (format !== "brotli") return new RealDecompressionStream(format);
  const chunks = [];
  return new TransformStream({
    transform: (chunk) => void chunks.push(chunk),
    flush: (controller) => controller.enqueue(new Uint8Array(brotliDecompressSync(Buffer.concat(chunks)))),
  });
};

// An executable of this version imports data: addresses, but not blob: ones.
const partsOf = new WeakMap();
globalThis.Blob = class extends RealBlob {
  constructor(parts, options) {
    super(parts, options);
    partsOf.set(this, parts);
  }
};
URL.createObjectURL = (blob) =>
  `data:${blob.type};base64,${Buffer.concat(partsOf.get(blob).map((part) => Buffer.from(part))).toString("base64")}`;
